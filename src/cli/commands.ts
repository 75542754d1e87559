// Every command, in the groups and the order of the help page.
import type { Register } from "./command.ts";

type Load = () => Promise<{ register: Register }>;

export interface ListedCommand {
  readonly name: string;
  readonly group: string;
  /** The command's line on the help page. Its own help has the full description. */
  readonly summary: string;
  readonly load: Load;
}

const GROUPS: Record<string, Record<string, [summary: string, load: Load]>> = {
  "Set up": {
    install: ["wire every agent on this machine", () => import("./install.ts")],
    verify: ["check that every guard is on", () => import("./verify.ts")],
    doctor: ["verify, and prove that a call is blocked", () => import("./doctor.ts")],
    import: ["bring in the hooks from an agent's own settings", () => import("./import.ts")],
    uninstall: [
      "unwire every agent; your hooks and snapshots stay",
      () => import("./uninstall.ts"),
    ],
  },
  "After an agent has worked": {
    undo: ["take back what it did to files and to git", () => import("./undo.ts")],
    snapshots: ["list what can be undone, and show the changes", () => import("./snapshots.ts")],
    allow: ["let its last refused call through once", () => import("./allow.ts")],
    log: ["show recent events, and what each hook said", () => import("./log.ts")],
    stats: ["count the stops and the time, by hook and by tool", () => import("./stats.ts")],
  },
  "Write hooks": {
    new: ["start a hook from a working example", () => import("./new.ts")],
    try: ["show what each hook says of a made-up call", () => import("./try.ts")],
    test: ["run the examples of your hooks", () => import("./test.ts")],
    check: ["find mistakes, and what a harness cannot do", () => import("./check.ts")],
    replay: ["show which past calls your rules would have stopped", () => import("./replay.ts")],
    build: ["bundle typed hooks with their npm dependencies", () => import("./build.ts")],
  },
  "Manage and share hooks": {
    list: ["show every hook, and the rules of safety", () => import("./list.ts")],
    enable: ["switch a hook back on", () => import("./switch.ts")],
    disable: ["switch a hook off, for good or for a while", () => import("./switch.ts")],
    trust: ["review this project's hooks, and let them run", () => import("./trust.ts")],
    add: ["add a collection of hooks, or a plugin", () => import("./add.ts")],
    update: ["review what changed in a collection, and take it", () => import("./update.ts")],
    remove: ["take a collection out", () => import("./remove.ts")],
  },
  "Check files": {
    scan: ["look for credentials", () => import("./scan.ts")],
    nxtlint: ["run the linters", () => import("./nxtlint.ts")],
  },
  "For shells, editors and hosts": {
    completions: ["print a completion script", () => import("./completions.ts")],
    schema: ["print the JSON Schema of a manifest or of config.toml", () => import("./schema.ts")],
    pack: ["describe or validate a config", () => import("./pack.ts")],
    dispatch: ["run the hooks for one event", () => import("./dispatch.ts")],
    serve: ["answer events on stdio, for a plugin", () => import("./dispatch.ts")],
  },
};

export const COMMANDS: readonly ListedCommand[] = Object.entries(GROUPS).flatMap((
  [group, commands],
) => Object.entries(commands).map(([name, [summary, load]]) => ({ name, group, summary, load })));
