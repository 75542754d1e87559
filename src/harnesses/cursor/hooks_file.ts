// Reads hooks.json as Cursor does. One fault anywhere in it turns off every hook, without a word.
// Known from the hook runtime in @cursor/sdk 1.5.3.
import { isObject, type JsonObject, parseJson } from "../../core/json.ts";
import { attempt } from "../../system/files.ts";

const EVENT_NAMES = `
  sessionStart sessionEnd beforeSubmitPrompt preToolUse postToolUse postToolUseFailure preCompact
  subagentStart subagentStop stop beforeShellExecution afterShellExecution beforeMCPExecution
  afterMCPExecution beforeReadFile afterFileEdit beforeTabFileRead afterTabFileEdit
  afterAgentResponse afterAgentThought workspaceOpen
`.trim().split(/\s+/);

/** What Cursor makes of the text, or undefined. It strips comments even from inside strings. */
export function parseAsCursor(text: string): unknown {
  let rest = text.replaceAll(/\/\/.*/g, "");
  let kept = "";
  for (;;) {
    const start = rest.indexOf("/*");
    const end = start < 0 ? -1 : rest.indexOf("*/", start + 2);
    if (end < 0) return parseJson(kept + rest);
    kept += rest.slice(0, start);
    rest = rest.slice(end + 2);
  }
}

/** The settings that Cursor runs from this text, or undefined where it drops the file. */
export function loadAsCursor(text: string): JsonObject | undefined {
  const value = parseAsCursor(text);
  return isObject(value) && faultsIn(value).length === 0 ? value : undefined;
}

/** Each fault for which Cursor drops the file, as words that complete "because ...". */
export function faultsIn({ version, hooks }: JsonObject): string[] {
  if (!isPositiveInteger(version)) return ["version should be a positive integer"];
  if (!isObject(hooks)) return ["hooks should be a table"];
  return Object.entries(hooks).flatMap(([event, entries]) => {
    if (!EVENT_NAMES.includes(event)) {
      return [`it names the event ${JSON.stringify(event)}, which Cursor is not known to have`];
    }
    if (!Array.isArray(entries)) return [`hooks.${event} should be a list`];
    return entries.flatMap((entry, at) =>
      isObject(entry)
        ? entryFaults(entry).map((fault) => `hooks.${event}.${at}.${fault}`)
        : [`hooks.${event}.${at} should be a table`]
    );
  });
}

function entryFaults(entry: JsonObject): string[] {
  const { type = "command", command, prompt, model = "default", matcher = "*" } = entry;
  const { timeout = 1, loop_limit = null, failClosed = false } = entry;
  const isSound = {
    'type should be "command" or "prompt"': type === "command" || type === "prompt",
    "command should be text": type !== "command" || typeof command === "string",
    "prompt should be text": type !== "prompt" || hasText(prompt),
    "model should be text": type !== "prompt" || hasText(model),
    "matcher should be a regular expression": isMatcher(matcher),
    "timeout should be a positive number": typeof timeout === "number" && timeout > 0,
    "loop_limit should be a positive integer or null": isPositiveInteger(loop_limit ?? 1),
    "failClosed should be true or false": typeof failClosed === "boolean",
  };
  return Object.entries(isSound).filter(([, sound]) => !sound).map(([fault]) => fault);
}

function isPositiveInteger(value: unknown): boolean {
  return Number.isInteger(value) && Number(value) > 0;
}

function hasText(value: unknown): boolean {
  return typeof value === "string" && value.trim() !== "";
}

function isMatcher(value: unknown): boolean {
  if (typeof value !== "string") return false;
  return value === "*" || attempt(() => new RegExp(value)) !== undefined;
}
