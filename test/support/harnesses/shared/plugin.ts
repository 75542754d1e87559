// What the models of the plugin harnesses share. Their fixtures were captured from the same
// scripted turn.
import type { EventName } from "../../../../src/core/events.ts";
import type { Reply } from "../../../../src/harnesses/harness.ts";
import { type Effect, type Model, PROJECT } from "../model.ts";
import { effect } from "./reading.ts";
import { bash, FAILED } from "./seen.ts";

const NOTES = `${PROJECT}/notes.txt`;

export const SEEN = {
  write: { tool_name: "Write", tool_input: { file_path: `${PROJECT}/app.env`, content: "text\n" } },
  read: { tool_name: "Read", tool_input: { file_path: NOTES } },
  edit: {
    tool_name: "Edit",
    tool_input: { file_path: NOTES, old_string: "first", new_string: "second" },
  },
  shell: bash("tr a-z A-Z < notes.txt"),
  failedShell: { ...FAILED, ...bash("ls no-such-folder") },
  failedRead: { ...FAILED, tool_name: "Read" },
  stop: { last_assistant_message: "All-steps-played" },
};

/** The fixtures that all four have alike. */
export const SCRIPTED_TURN: Model["fixtures"] = {
  "session_start": ["session_start", { source: "startup" }],
  "session_end": ["session_end", { reason: "other" }],
  "prompt_submit": ["prompt_submit", { prompt: "Do-the-scripted-task" }],
  "stop": ["stop", SEEN.stop],
};

/** The keys of an answer that a shim carries out, on each event. It shows a message on all. */
export function carriedOut(
  reply: Reply,
  keys: Partial<Record<EventName, (keyof Effect)[]>>,
  event: EventName,
): Effect {
  const answer = JSON.parse(reply.stdout);
  return effect(
    Object.fromEntries([...keys[event] ?? [], "message"].map((key) => [key, answer[key]])),
  );
}

/** The calls of the scripted turn, where a harness reports a failure as a result like any other. */
export const SCRIPTED_CALLS: Model["fixtures"] = {
  "before_tool-write": ["before_tool", SEEN.write],
  "before_tool-read": ["before_tool", SEEN.read],
  "before_tool-edit": ["before_tool", SEEN.edit],
  "before_tool-shell": ["before_tool", SEEN.shell],
  "after_tool-read": ["after_tool", { ...SEEN.read, success: true }],
  "after_tool-shell": ["after_tool", { ...SEEN.shell, success: true }],
  "after_tool_failure-shell": ["after_tool", SEEN.failedShell],
  "after_tool_failure-read": ["after_tool", SEEN.failedRead],
};
