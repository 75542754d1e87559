// Reads Claude Code's handlers, from a settings file or a plugin, as manifest keys.
import { canonicalJson, type JsonObject, textOf } from "../../core/json.ts";
import { quoteForShell } from "../../core/quote.ts";
import type { Handler } from "../shared/handlers.ts";
import { type HandlerRules, readHandler } from "../shared/import_handlers.ts";
import type { NativeHook } from "../shared/native_hook.ts";
import { namesOrPattern } from "../shared/matcher.ts";

/** The variables that Claude Code fills in itself where no POSIX shell does it. */
const FILLED_VARIABLE = /(\$\{CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT|PLUGIN_DATA)\})/;

const RULES: HandlerRules = {
  keys: ["async", "onFailure", "args", "shell"],
  approvesOn: ["before_tool", "permission_request"],
  commandsOf({ command, args, shell }): JsonObject {
    if (typeof command !== "string") return { command };
    if (Array.isArray(args)) return { command: [command, ...args].map(shellWordFor).join(" ") };
    if (shell !== "powershell") return { command };
    const parts = command.split(FILLED_VARIABLE)
      .map((part) => FILLED_VARIABLE.test(part) ? part.replace("{", "{env:") : part);
    return { command_windows: parts.join("") };
  },
};

/** Reads one of `all`, the handlers that Claude Code loads together. */
export function readClaudeHandler(file: string, one: Handler, all: readonly Handler[]): NativeHook {
  const hook = readHandler(file, one, RULES);
  const matcher = joinedMatcher(one, all) ?? hook.keys.matcher;
  const lacksShell = hook.keys.command_windows !== undefined && Deno.build.os !== "windows";
  const stays = lacksShell ? "we run PowerShell commands only on Windows" : hook.stays;
  return { ...hook, stays, keys: { ...hook.keys, matcher } };
}

/** Claude Code runs a handler once however many of its groups match, so they become one matcher. */
function joinedMatcher(one: Handler, all: readonly Handler[]): string | undefined {
  const text = canonicalJson(one.handler);
  const equal = all.filter(({ event, handler }) =>
    event === one.event && canonicalJson(handler) === text
  );
  const matchers = [...new Set(equal.map(({ group }) => textOf(group.matcher)))];
  if (matchers.length < 2) return undefined;
  if (matchers.includes("") || matchers.includes("*")) return "*";
  return `^(?:${matchers.map(namesOrPattern).join("|")})$`;
}

function shellWordFor(argument: unknown): string {
  const parts = String(argument).split(FILLED_VARIABLE).filter(Boolean);
  const quoted = parts.map((part) =>
    FILLED_VARIABLE.test(part) ? `"$${part.slice(2, -1)}"` : quoteForShell(part)
  );
  return quoted.join("") || "''";
}
