import { HOOK_EVENTS } from "./hooks.ts";
import type { HookCallback, HookMatcher, HookMatchers } from "./types.ts";

export function onEveryEvent(matcher: HookMatcher): HookMatchers {
  return Object.fromEntries(HOOK_EVENTS.map((event) => [event, [matcher]]));
}

/** Logs each event as a line of JSON, to stderr by default. It holds no prompt, input or output. */
export function loggingHooks(write: (line: string) => void = console.error): HookMatchers {
  const log: HookCallback = ({ session_id, tool_name, tool_use_id }, { event }) => {
    write(
      JSON.stringify({ time: new Date().toISOString(), event, session_id, tool_name, tool_use_id }),
    );
  };
  return onEveryEvent({ hooks: [log] });
}

/** Adds one to `counts[tool_name]` before each tool call. */
export function countingHooks(counts: Record<string, number>): HookMatchers {
  const count: HookCallback = ({ tool_name = "" }) => {
    counts[tool_name] = (Object.hasOwn(counts, tool_name) ? counts[tool_name]! : 0) + 1;
  };
  return { PreToolUse: [{ hooks: [count] }] };
}
