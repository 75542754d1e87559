import { parse } from "yaml";
import { type Json, type Model, toolUse } from "./model.ts";
import { usualEvents } from "./shared/events.ts";
import { effect, inSeconds, on, parsed } from "./shared/reading.ts";
import * as seen from "./shared/seen.ts";

const within32KiB = (text?: string) =>
  text !== undefined && new Blob([text]).size <= 32 * 1024 && text;

export default {
  events: usualEvents(
    "session_start",
    "prompt_submit",
    "before_tool",
    "after_tool",
    "before_compact",
    "stop",
  ),
  fixtures: {
    "SessionStart": ["session_start", { session_id: "s1" }],
    "UserPromptSubmit": ["prompt_submit", seen.PROMPT],
    "PreToolUse-shell": ["before_tool", { ...seen.bash("echo hi"), tool_call_id: "t1" }],
    "PreToolUse-read": ["before_tool", seen.READ],
    "PreToolUse-remove": ["before_tool", seen.DELETE],
    "PreToolUse-demo__echo": ["before_tool", seen.ECHO],
    "PreToolUse-exit": ["before_tool", seen.IGNORED],
    "PreToolUse-todo_action": ["before_tool", seen.IGNORED],
    "PostToolUse": ["after_tool", { tool_output: "hi" }],
    "PreCompact": ["before_compact", { trigger: "auto" }],
    "Stop": ["stop", { transcript_path: "/home/user/s1.ndjson" }],
  },
  shell: (cmd) => toolUse("shell", { cmd, description: "Run it" }),
  write: (path, content) => toolUse("write", { path, content }),
  edit: (path, old_string, new_string) => toolUse("edit", { path, old_string, new_string }),

  read({ code, stdout }, event) {
    const answer = code === 0 && parsed(stdout) || {};
    const own = answer.hook_specific_output ?? {};
    return effect({
      block: event === "before_tool" && own.permission_decision === "deny" &&
          own.permission_decision_reason ||
        event === "prompt_submit" && answer.decision === "block" && answer.reason ||
        event === "stop" && answer.continue === true && "keep working",
      output: event === "after_tool" && within32KiB(own.updated_tool_output),
      context: on(event, "session_start", "prompt_submit", "before_compact") &&
        within32KiB(own.additional_context),
    });
  },

  registered(native, file) {
    const entries = parse(file(".config/poolside/settings.yaml") ?? "")?.hooks?.[native] ?? [];
    return inSeconds(entries.filter((entry: Json) => entry.matcher === "*"), 60);
  },
} satisfies Model;
