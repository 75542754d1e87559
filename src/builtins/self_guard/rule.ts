import type { JsonObject } from "../../core/json.ts";
import { escapeGlob } from "../../core/paths.ts";
import { VERSION } from "../../core/version.ts";
import type { Harness } from "../../harnesses/harness.ts";
import type { Machine } from "../../system/machine.ts";
import { harnessGlobs } from "./harness_files.ts";

// V8's linear engine must take this pattern, so it has no lookaround, back-reference or counted repeat. A long command
// goes to the usual engine, so no repeat runs over a character that can start a command.
const START = String.raw`(?:^|[\n;&|(\x60]|sh -\w*c ["'])[ \t]*`;
const WRAPPERS = String
  .raw`(?:(?:sudo|env|exec|command|xargs|npx|bunx|then|else|do|python3?|\w*[-=][^\s;&|(\x60]*) +)*`;
const SWITCHES_OFF = String
  .raw`["']?[\w~$:./\\{}-]*nxthooks[\w.@]*["']? +["']?(?:disable|trust|uninstall|new|import)\b`;
const HARNESS_SWITCHES_OFF = String
  .raw`\w+ (?:plugins|hooks|features) (?:disable|remove) (?:nxt)?hooks\b`;
/** Changes that a call's `files` does not list, or lists only when the path is literal. */
const CHANGES = String
  .raw`(?:rm|mv|ln|chmod|truncate|unlink|dd|perl -\w*i\w*|git (?:rm|mv)|\w+-Item|(?:Set|Add)-Content) `;
const OUR_FILES = String
  .raw`[^\n;&|(\x60]*(?:\.nxt|nxt[/\\](?:hooks|grep)|\.(?:claude|codex|gemini|qwen|factory|cursor)/(?:settings|hooks)\.json)(?:$|[/\\\s"';)])`;

/** An installed program runs from `<root>/versions/<version>-<hash>/`, wherever the config has put the root. */
function runningRoot(): string | undefined {
  const [root, rest] = Deno.execPath().replaceAll("\\", "/").split(`/versions/${VERSION}-`);
  return rest && root;
}

/** A rule with no script: changing the hooks, their config or their records takes the user's consent. */
export function selfGuard(machine: Machine, harnesses: readonly Harness[]): JsonObject {
  const guarded = new Set([
    ...(["config", "data", "state", "cache"] as const).map((role) => machine.folder(role)),
    machine.folder("config", "grep"),
    machine.pathFrom("NXTGREP_CONFIG"),
    machine.pathFrom("NXTHOOKS_ROOT"),
    runningRoot(),
  ]);
  return {
    name: "self-guard",
    description:
      "Asks before an agent changes the hooks, their config, their allow-lists or their wiring",
    events: ["before_tool"],
    policy: "enforce",
    actions: ["write", "edit", "delete"],
    paths: [
      ...[...guarded].filter((path) => path !== undefined).map(escapeGlob),
      ".nxt",
      ...harnessGlobs(harnesses, machine),
    ],
    commands: [
      `${START}${WRAPPERS}(?:${SWITCHES_OFF}|${HARNESS_SWITCHES_OFF}|${CHANGES}${OUR_FILES})`,
    ],
    ask:
      "This changes the hooks that guard this agent, or their settings. That is for the user to decide.",
  };
}
