// What hooks should see of the calls that the fixtures make.
import { FILE, type Model } from "../model.ts";

export const bash = (command: string) => ({ tool_name: "Bash", tool_input: { command } });
export const READ = {
  tool_name: "Read",
  tool_input: { file_path: FILE },
  files: [{ path: FILE, action: "read" }],
};
export const WRITE = {
  tool_name: "Write",
  tool_input: { file_path: FILE, content: "hello\n" },
  files: [{ path: FILE, action: "write" }],
};
export const EDIT = {
  tool_name: "Edit",
  tool_input: { file_path: FILE, old_string: "hello", new_string: "bye" },
  files: [{ path: FILE, action: "edit" }],
};
export const DELETE = { tool_name: "Edit", files: [{ path: FILE, action: "delete" }] };
export const ECHO = { tool_name: "mcp__demo__echo", tool_input: { text: "hi" } };
export const PROMPT = { prompt: "Do the task." };
export const FAILED = { event: "after_tool_failure", success: false };
export const IGNORED = { ignore: true };

/** The fixtures that harnesses with Claude Code's event names have alike. */
export const TURN: Model["fixtures"] = {
  "SessionStart": ["session_start", { source: "startup" }],
  "SessionEnd": ["session_end", { reason: "other" }],
  "UserPromptSubmit": ["prompt_submit", PROMPT],
  "Stop": ["stop", { stop_hook_active: false }],
  "Notification": ["notification", { notification_type: "permission_prompt" }],
};
