import { FILE, type Model, PROJECT } from "./model.ts";
import { carriedOut, SCRIPTED_CALLS, SCRIPTED_TURN, SEEN } from "./shared/plugin.ts";
import { effect, on, parsed } from "./shared/reading.ts";
import * as seen from "./shared/seen.ts";

const call = (tool: string, args: unknown) => ({ session_id: "s1", cwd: PROJECT, tool, args });

export default {
  events: {
    session_start: "TaskStart",
    session_end: "SessionShutdown",
    prompt_submit: "UserPromptSubmit",
    before_tool: "PreToolUse",
    after_tool: "PostToolUse",
    after_tool_failure: "PostToolUse",
    subagent_start: "TaskStart",
    subagent_stop: "TaskComplete",
    stop: "TaskComplete",
  },
  fixtures: {
    // What our plugin sends from the CLI.
    ...SCRIPTED_TURN,
    ...SCRIPTED_CALLS,
    "before_tool-subagent": ["before_tool", { tool_name: "Agent" }],
    "before_tool-in-subagent": ["before_tool", seen.bash("touch made-by-subagent")],
    "after_tool-shell": ["after_tool", { ...SEEN.shell, tool_output: "SECOND\n" }],
    "subagent_start": ["subagent_start", {}],
    "subagent_stop": ["subagent_stop", { last_assistant_message: "Finished." }],
    // What a hook file gets.
    "cli-PreToolUse": ["before_tool", { ...seen.bash("touch C_ok"), tool_call_id: "call_6" }],
    "editor-TaskStart": ["session_start", { session_id: "t1" }],
    "editor-UserPromptSubmit": ["prompt_submit", seen.PROMPT],
    "editor-PreToolUse-shell": ["before_tool", seen.bash("echo hi")],
    "editor-PreToolUse-write": ["before_tool", {
      tool_name: "Write",
      tool_input: { file_path: FILE, content: '{"a":1}' },
    }],
    "editor-PostToolUse": ["after_tool", { ...seen.READ, tool_output: "hello" }],
  },
  shell: (command) => call("run_commands", { commands: [command] }),
  write: (path, new_text) => call("editor", { path, new_text }),
  edit: (path, old_text, new_text) => call("editor", { path, old_text, new_text }),

  read(reply, event, payload) {
    if (payload.hookName === undefined) {
      return carriedOut(reply, {
        session_start: ["context"],
        prompt_submit: ["block", "context"],
        before_tool: ["block", "args", "context", "halt"],
        after_tool: ["output", "context", "halt"],
        after_tool_failure: ["output", "context", "halt"],
        subagent_start: ["context"],
      }, event);
    }
    // No exit code blocks. A cancel ends the run, before the call where there is one.
    const { cancel, errorMessage, contextModification } = parsed(reply.stdout) ?? {};
    const isAfter = on(event, "after_tool", "after_tool_failure");
    if (cancel) return isAfter ? { halt: errorMessage } : { block: errorMessage };
    return effect({ context: (isAfter || event === "before_tool") && contextModification });
  },
} satisfies Model;
