import { tend } from "../builtins/snapshots/background.ts";
import {
  type Catalog,
  changesSince,
  leftOutOf,
  SHORT_ID,
  worthListing,
} from "../builtins/snapshots/catalog.ts";
import type { Change } from "../builtins/snapshots/history.ts";
import { isStep, type Snapshot } from "../builtins/snapshots/plan.ts";
import { isWithin } from "../workspace/changes/store.ts";
import { lookUp } from "../core/json.ts";
import { examples, type Register } from "./command.ts";
import { type Choice, chooseCatalog, chooseTarget, withChoice } from "./snapshot_choice.ts";
import { ago, describeSnapshot, files, jsonOf, oneLine } from "./snapshot_words.ts";
import { color, print, printable, report, shortenHome, table } from "./terminal.ts";

const MAX_CALL_LENGTH = 50;
const MAX_LEFT_OUT = 10;

export const register: Register = (program, machine) => {
  const snapshots = withChoice(program.command("snapshots"))
    .description("list the project's snapshots, newest first")
    .option("-n, --limit <count>", "how many to show", "20")
    .allowExcessArguments(false)
    .addHelpText(
      "after",
      examples(
        "nxthooks snapshots",
        "nxthooks snapshots diff",
        "nxthooks snapshots diff 3fa9 --now src",
      ),
    )
    .action(async (options: Choice & { limit: string }) => {
      if (!/^[1-9]\d*$/.test(options.limit)) {
        throw new Error(`--limit takes a whole number above 0, not "${options.limit}"`);
      }
      await list(await chooseCatalog(options, machine), options);
    });

  withChoice(snapshots.command("diff"))
    .description("show what the call after a snapshot changed")
    .argument("[snapshot]", "an id, or its start (default: the last call that changed files)")
    .argument("[paths...]", "only these files and folders")
    .option("--now", "compare the snapshot with the project as it is now")
    .action(async (first: string | undefined, rest: string[], _, command) => {
      const options: Choice & { now?: boolean } = command.optsWithGlobals();
      await diff(
        await chooseCatalog(options, machine),
        first === undefined ? [] : [first, ...rest],
        options,
      );
    });

  snapshots.command("tend", { hidden: true }).argument("<job>").action((job: string) =>
    tend(JSON.parse(job), machine)
  );
};

function jsonOfChange({ key, from, to, doubt }: Change) {
  return { path: key, change: !from ? "added" : !to ? "deleted" : "modified", doubt };
}

async function list(catalog: Catalog, options: Choice & { limit: string }): Promise<void> {
  const { history } = catalog;
  const snapshots = [];
  for await (const [snapshot, changes] of worthListing(catalog)) {
    const step = isStep(snapshot) ? snapshot : undefined;
    snapshots.push({
      ...jsonOf(snapshot),
      files: changes.map(jsonOfChange),
      undone: step?.undoneBy.some(({ paths }) => !paths) ?? false,
      partial: step?.start.partial ?? null,
      left_out: step ? await leftOutOf(history, step) : [],
    });
    if (snapshots.length === Number(options.limit)) break;
  }
  const { project, machine } = history.store;
  if (options.json) return print(JSON.stringify({ project, snapshots }));
  if (snapshots.length === 0) {
    return print(`No snapshots of ${oneLine(shortenHome(project, machine.home))} yet.`);
  }

  print(...table([
    ["SNAPSHOT", "WHEN", "HARNESS", "SESSION", "BEFORE", "CHANGED"],
    ...snapshots.map((
      { id, time, kind, harness, session, call, files: changed, undone, partial },
    ) => [
      id.slice(0, SHORT_ID),
      ago(Date.parse(time)),
      kind === "python" ? "(Python)" : harness,
      session.slice(0, 13),
      call.length > MAX_CALL_LENGTH ? `${call.slice(0, MAX_CALL_LENGTH - 3)}...` : call,
      [
        changed.length === 1 ? changed[0]!.path : changed.length && files(changed.length),
        undone && "(undone)",
        partial && "(partial)",
      ]
        .filter(Boolean).join(" ") || "-",
    ]),
  ]));
  const partial = snapshots.find(({ partial }) => partial)?.partial;
  if (partial) {
    print("", oneLine(`A partial snapshot holds only the files that its call named: ${partial}.`));
  }
  const leftOut = snapshots[0]!.left_out;
  if (leftOut.length > 0) print("", `Left out of the latest snapshot:`);
  print(
    ...leftOut.slice(0, MAX_LEFT_OUT).map(({ path, reason }) => oneLine(`  ${path}: ${reason}`)),
  );
  if (leftOut.length > MAX_LEFT_OUT) {
    print(`  and ${leftOut.length - MAX_LEFT_OUT} more, which --json lists`);
  }
}

async function lastChanging(
  catalog: Catalog,
  wanted: (change: Change) => boolean,
): Promise<Snapshot | undefined> {
  for await (const [snapshot, changes] of worthListing(catalog)) {
    if (changes.some(wanted)) return snapshot;
  }
}

async function diff(
  catalog: Catalog,
  words: string[],
  options: Choice & { now?: boolean },
): Promise<void> {
  const { history } = catalog;
  const { snapshot: named, paths } = chooseTarget(catalog, words);
  const wanted = ({ key }: Change): boolean => isWithin(key, paths);
  const snapshot = named ?? await lastChanging(catalog, wanted);
  if (!snapshot && paths) {
    throw new Error(`"${words[0]}" is neither a snapshot nor a path that a call has changed`);
  }
  if (!snapshot) {
    return report(
      { snapshot: null, files: [] },
      options,
      () => ["No call has changed a file yet."],
    );
  }

  const followed = isStep(snapshot) && snapshot.start.kind !== "session" && !options.now;
  const changes =
    (followed ? await history.changes(snapshot) : await changesSince(history, snapshot)).filter(
      wanted,
    );
  const { patchesOf } = await import("../builtins/snapshots/patch.ts");
  const patches = patchesOf(history.store, changes, isStep(snapshot) ? undefined : snapshot.source);
  if (options.json) {
    const files = await Array.fromAsync(
      patches,
      ([change, patch]) => ({ ...jsonOfChange(change), patch }),
    );
    return print(JSON.stringify({ snapshot: jsonOf(snapshot), files }));
  }
  print(
    color.bold(
      `${files(changes.length)} changed ${followed ? "by" : "since"} ${describeSnapshot(snapshot)}`,
    ),
  );
  for await (const [, patch] of patches) {
    print(printable(patch).trimEnd().split("\n").map(paint).join("\n"));
  }
}

function paint(line: string): string {
  if (/^(---|\+\+\+) /.test(line)) return color.bold(line);
  return lookUp({ "+": color.green, "-": color.red, "@": color.cyan }, line.charAt(0))?.(line) ??
    line;
}
