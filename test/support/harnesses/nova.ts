import { parse } from "yaml";
import { type Model, toolUse } from "./model.ts";
import { usualEvents } from "./shared/events.ts";
import { effect, parsed } from "./shared/reading.ts";
import * as seen from "./shared/seen.ts";

export default {
  events: usualEvents("session_start", "prompt_submit", "before_tool", "after_tool"),
  fixtures: {
    "SessionStart": ["session_start", { session_id: "s1" }],
    "UserPromptSubmit": ["prompt_submit", seen.PROMPT],
    "PreToolUse-write_file": ["before_tool", seen.WRITE],
    "PostToolUse": ["after_tool", { ...seen.WRITE, tool_output: "Written" }],
  },
  // No source names Nova's shell tool. This name is made up, as the real one is new to us.
  shell: (command) => toolUse("do_in_terminal", { command }),
  write: (path, content) => toolUse("write_file", { path, content }),
  edit: (path, old_string, new_string) => toolUse("edit_file", { path, old_string, new_string }),

  read: ({ code, stdout, stderr }, event) =>
    effect({
      block: event === "before_tool" && code !== 0 && (stderr || stdout).trim(),
      context: event === "prompt_submit" && parsed(stdout)?.hookSpecificOutput?.additionalContext,
    }),

  registered(native, file) {
    const [, head, command = ""] =
      /^---\n(.*?)\n---\n(.*)$/s.exec(file(`.compass/hooks/${native}/nxthooks.yaml`) ?? "") ?? [];
    return head && parse(head).enabled
      ? [{ command: command.trim(), seconds: parse(head).timeout / 1000 }]
      : [];
  },
} satisfies Model;
