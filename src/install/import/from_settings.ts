// Reads the handlers of a settings file as manifest keys.
import { type EventName, parseEvent } from "../../core/events.ts";
import { canonicalJson, type JsonObject, listOf, textOf } from "../../core/json.ts";
import { claudeMatcher } from "../../harnesses/claude_code/dialect.ts";
import { isOurCommand } from "../../harnesses/shared/marker.ts";
import { quoteForShell } from "../../core/shell.ts";
import { Settings } from "../../system/settings/mod.ts";
import type { CodexTrust } from "../../harnesses/codex/trust.ts";
import type { Found, Source } from "./found.ts";
import type { Handler } from "../../harnesses/shared/handlers.ts";
import { handlersIn } from "../../harnesses/shared/handlers.ts";

const EVERYWHERE = ["type", "command", "timeout", "statusMessage", "name", "description"];
/** The keys of a handler that are carried over, or that the harness itself ignores. */
const UNDERSTOOD: Readonly<Record<string, readonly string[]>> = {
  "claude-code": [...EVERYWHERE, "async", "onFailure", "args", "shell"],
  "codex": [
    ...EVERYWHERE,
    "async",
    "onFailure",
    "args",
    "if",
    "commandWindows",
    "additionalContextLimit",
  ],
  "neox": EVERYWHERE,
};

export async function findInSettings(source: Source, trust?: CodexTrust): Promise<Found[]> {
  const settings = await Settings.read(source.path, "json");
  const theirs = handlersIn(settings).filter(({ handler }) => !isOurCommand(handler.command));
  return await Promise.all(theirs.map(async (placed): Promise<Found> => {
    const { event, group, handler } = placed;
    const portable = event.includes(":") ? undefined : parseEvent(event);
    const stays = settings.get(["disableAllHooks"]) === true
      ? "disableAllHooks has switched it off"
      : whyNot(placed, portable, source) ?? await trust?.whySkipped(placed);
    return {
      ...{ source, event, stays, file: source.path, handler: { event, group, handler } },
      runs: [textOf(handler.command, handler.url, handler.prompt), ...listOf(handler.args)].join(
        " ",
      ),
      keys: keysOf(
        source.harness === "claude-code" ? joined(placed, theirs) : placed,
        portable,
        source,
      ),
    };
  }));
}

/** Claude Code runs a handler once, however many of its groups match. So they become one matcher. */
function joined(one: Handler, all: readonly Handler[]): Handler {
  const same = all.filter(({ event, handler }) =>
    event === one.event && canonicalJson(handler) === canonicalJson(one.handler)
  );
  const matchers = [...new Set(same.map(({ group }) => textOf(group.matcher)))];
  if (matchers.length < 2) return one;
  const always = matchers.includes("") || matchers.includes("*");
  return {
    ...one,
    group: { matcher: always ? "" : `^(?:${matchers.map(claudeMatcher).join("|")})$` },
  };
}

function whyNot(
  { event, group, handler }: Handler,
  portable: unknown,
  { harness }: Source,
): string | undefined {
  if (handler.type !== "command") {
    return `only commands can be moved, and its type is ${JSON.stringify(handler.type)}`;
  }
  if (!portable || portable === event) {
    return `${event} is not one of the events that every harness has`;
  }
  const stranger = Object.keys(handler).find((key) => !UNDERSTOOD[harness]!.includes(key)) ??
    Object.keys(group).find((key) => !["matcher", "description", "name"].includes(key));
  if (stranger) return `"${stranger}" cannot be carried over`;
  if (harness === "neox" && group.matcher === "*") return 'its matcher "*" matches nothing in Neox';
  if (
    handler.timeout !== undefined && !(typeof handler.timeout === "number" && handler.timeout > 0)
  ) {
    return "its timeout is not a positive number";
  }
  if (
    handler.onFailure === "block" &&
    !/^(before_tool|permission_request|prompt_submit)$/.test(`${portable}`)
  ) {
    return '"onFailure" cannot be carried over on this event';
  }
}

function keysOf(
  { group, handler }: Handler,
  event: EventName | undefined,
  { harness }: Source,
): JsonObject {
  const approves = event === "permission_request" ||
    (event === "before_tool" && harness === "claude-code");
  return {
    events: [event],
    matcher: group.matcher === "" ? undefined : group.matcher,
    ...commandsOf(handler, harness),
    timeout_ms: typeof handler.timeout === "number" ? Math.ceil(handler.timeout * 1000) : undefined,
    fail: handler.onFailure === "block" ? "closed" : undefined,
    async: handler.async,
    approve: approves || undefined,
  };
}

function commandsOf(
  { command, commandWindows, args, shell }: JsonObject,
  harness: string,
): JsonObject {
  if (typeof command !== "string") return { command };
  const windows = Deno.build.os === "windows";
  if (harness === "codex") {
    // Codex uses the account's own shell, which on Windows is PowerShell.
    if (windows) return { command_windows: commandWindows ?? command };
    return { command, command_windows: commandWindows };
  }
  if (Array.isArray(args)) {
    return { command: [command, ...args].map((word) => execWord(String(word))).join(" ") };
  }
  return shell === "powershell" ? { command_windows: command } : { command };
}

/** A word of Claude Code's exec form, in which that one variable is filled in. */
function execWord(word: string): string {
  return word.split("${CLAUDE_PROJECT_DIR}").map((part) => part && quoteForShell(part)).join(
    '"$CLAUDE_PROJECT_DIR"',
  ) ||
    "''";
}
