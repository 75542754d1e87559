import { escapeGlob } from "../../core/paths.ts";
import { VERSION } from "../../core/version.ts";
import { allHarnesses } from "../../harnesses/mod.ts";
import type { Machine } from "../../system/machine.ts";
import type { Declaration } from "../builtin.ts";
import { SWITCHING_COMMANDS } from "./commands.ts";
import { harnessGlobs } from "./harness_files.ts";

const harnesses = await allHarnesses();

/** An installed program runs from `<root>/versions/<version>-<hash>/`, wherever the root is. */
function runningRoot(): string | undefined {
  const [root, rest] = Deno.execPath().replaceAll("\\", "/").split(`/versions/${VERSION}-`);
  return rest && root;
}

function ownFolders(machine: Machine): string[] {
  const folders = new Set([
    ...(["config", "data", "state", "cache"] as const).map((role) => machine.folder(role)),
    machine.folder("config", "grep"),
    machine.pathFrom("NXTGREP_CONFIG"),
    machine.pathFrom("NXTHOOKS_ROOT"),
    runningRoot(),
  ]);
  return [...folders].filter((path) => path !== undefined);
}

export default {
  hooks: (machine) => [{
    name: "self-guard",
    description: "Asks before an agent changes the hooks, their config or their wiring",
    events: ["before_tool"],
    policy: "enforce",
    actions: ["write", "edit", "delete"],
    paths: [
      ...ownFolders(machine).map(escapeGlob),
      ".nxt",
      "**/.nxt/**",
      ...harnessGlobs(harnesses, machine),
    ],
    runs: SWITCHING_COMMANDS,
    // A path that starts with an unknown variable, or matches nothing yet, is in no call's files.
    commands: [String.raw`\.nxt|nxt[/\\]|[\w}"]/\.\w`],
  }],
} satisfies Declaration;
