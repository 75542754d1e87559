// Reads the handlers of a settings file as manifest keys.
import { type EventName, isGate, parseEvent } from "../../core/events.ts";
import { type JsonObject, listOf, textOf } from "../../core/json.ts";
import type { Settings } from "../../system/settings/mod.ts";
import { type Handler, handlersIn, type Placed } from "./handlers.ts";
import { isOurCommand } from "./marker.ts";
import type { NativeHook } from "./native_hook.ts";

/** What differs between the harnesses that have handlers in matcher groups. */
export interface HandlerRules {
  /** Further keys of a handler that are carried over, or that the harness itself ignores. */
  readonly keys: readonly string[];
  /** The events on which a handler's "allow" skips the harness's prompt. */
  readonly approvesOn: readonly EventName[];
  /** The `command` and `command_windows` that run what the handler runs. */
  commandsOf(handler: JsonObject): JsonObject;
}

const HANDLER_KEYS = ["type", "command", "timeout", "statusMessage", "name", "description"];
const GROUP_KEYS = ["matcher", "description", "name"];

/** The handlers of a settings file that are not our own. */
export function usersHandlersIn(settings: Pick<Settings, "value">): Placed[] {
  return handlersIn(settings).filter(({ handler }) => !isOurCommand(handler.command));
}

export function readHandler(file: string, entry: Handler, rules: HandlerRules): NativeHook {
  const { event, group, handler } = entry;
  const portable = portableEventOf(event);
  const approves = portable !== undefined && rules.approvesOn.includes(portable);
  const { timeout } = handler;
  return {
    file,
    event,
    handler: { event, group, handler },
    runs: [textOf(handler.command, handler.url, handler.prompt), ...listOf(handler.args)].join(" "),
    stays: whyNotPortable(entry, rules),
    keys: {
      events: [portable],
      matcher: group.matcher === "" ? undefined : group.matcher,
      ...rules.commandsOf(handler),
      timeout_ms: typeof timeout === "number" ? Math.ceil(timeout * 1000) : undefined,
      fail: handler.onFailure === "block" ? "closed" : undefined,
      async: handler.async,
      approve: approves ? true : undefined,
    },
  };
}

function portableEventOf(native: string): EventName | undefined {
  const event = parseEvent(native);
  return event === native ? undefined : event;
}

function whyNotPortable(
  { event, group, handler }: Handler,
  rules: HandlerRules,
): string | undefined {
  const { type, timeout, onFailure } = handler;
  if (type !== "command") {
    return `only commands can be moved, and its type is ${JSON.stringify(type)}`;
  }
  const portable = portableEventOf(event);
  if (!portable) return `${event} is not one of the events that every harness has`;

  const known = [...HANDLER_KEYS, ...rules.keys];
  const unknownKey = Object.keys(handler).find((key) => !known.includes(key)) ??
    Object.keys(group).find((key) => !GROUP_KEYS.includes(key));
  if (unknownKey) return `"${unknownKey}" cannot be carried over`;
  if (timeout !== undefined && !(typeof timeout === "number" && timeout > 0)) {
    return "its timeout is not a positive number";
  }
  if (onFailure === "block" && !isGate(portable)) {
    return '"onFailure" cannot be carried over on this event';
  }
}
