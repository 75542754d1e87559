// How harnesses read answers and settings, where they do it alike.
import { parse as parseToml } from "smol-toml";
import type { EventName } from "../../../../src/core/events.ts";
import type { Effect, Json, Model, Registered } from "../model.ts";

/** Undefined for text that is not JSON. */
export function parsed(text: string | undefined): Json {
  try {
    return JSON.parse(text ?? "");
  } catch {
    return undefined;
  }
}

/** Keeps what happened: `{ block: denied && reason }` has no block unless `denied`. */
export function effect(parts: Record<string, unknown>): Effect {
  return Object.fromEntries(
    Object.entries(parts).filter(([, value]) => value !== undefined && value !== false),
  );
}

export function on(event: EventName, ...events: EventName[]): boolean {
  return events.includes(event);
}

export function hasOnly(object: Json, ...keys: string[]): boolean {
  return Object.keys(object).every((key) => keys.includes(key));
}

/** The handlers of the matcher groups that apply to every tool. */
export function handlers(groups: Json): Json[] {
  return (groups ?? []).filter((group: Json) => !group.matcher).flatMap((group: Json) =>
    group.hooks
  );
}

export function inSeconds(handlers: Json[], usual: number): Registered[] {
  return handlers.map(({ command, timeout }) => ({ command, seconds: timeout ?? usual }));
}

/** Claude Code's answer to a permission request, which others took over. */
export function permissionEffect(decision: Json): Effect {
  return effect({
    block: decision?.behavior === "deny" && decision.message,
    approve: decision?.behavior === "allow",
  });
}

/**
 * Claude Code's refusals: a denial or an ask before a tool and, where the event `blocks`, a
 * `decision`.
 */
export function refusal(answer: Json, event: EventName, blocks: boolean): Effect {
  const { permissionDecision, permissionDecisionReason } =
    event === "before_tool" && answer.hookSpecificOutput || {};
  return effect({
    block: permissionDecision === "deny" && permissionDecisionReason ||
      blocks && answer.decision === "block" && answer.reason || undefined,
    ask: permissionDecision === "ask" && permissionDecisionReason,
  });
}

/** Matcher groups under `hooks` in a JSON file, with timeouts in seconds. */
export function groupsIn(path: string, usualSeconds: number): Model["registered"] {
  return (native, file) => inSeconds(handlers(parsed(file(path))?.hooks?.[native]), usualSeconds);
}

/** The same as Gemini CLI and its forks have it: with comments, and in milliseconds. */
export function geminiGroupsIn(path: string): Model["registered"] {
  return (native, file) =>
    handlers(parsed(file(path)?.replace(/^\s*\/\/.*$/gm, ""))?.hooks?.[native])
      .map(({ command, timeout = 60_000 }) => ({ command, seconds: timeout / 1000 }));
}

/** The `[[hooks]]` of a TOML file, each of which names its event under `key`. */
export function tomlEntriesIn(
  path: string,
  key: string,
  usualSeconds: number,
): Model["registered"] {
  return (native, file) => {
    const { hooks = [] }: Json = parseToml(file(path) ?? "");
    return inSeconds(hooks.filter((entry: Json) => entry[key] === native), usualSeconds);
  };
}
