// `nxthooks snapshots diff`.
import { type Catalog, findTurn, worthListing } from "../builtins/snapshots/catalog.ts";
import { isStep, type Snapshot, viewOf } from "../builtins/snapshots/checkout.ts";
import type { GitChange } from "../builtins/snapshots/git_changes.ts";
import type { History } from "../builtins/snapshots/history.ts";
import { netChanges, type SourcedChange } from "../builtins/snapshots/net_changes.ts";
import { lookUp } from "../core/json.ts";
import { maskerFor } from "../secrets/mask.ts";
import { isWithin } from "../workspace/changes/keys.ts";
import type { Step } from "../workspace/changes/steps.ts";
import type { Choice, SnapshotChoice } from "./snapshot_choice.ts";
import {
  describeGit,
  describeSnapshot,
  jsonOf,
  jsonOfChange,
  jsonOfGit,
} from "./snapshot_words.ts";
import { color, counted, print, printableUnmasked, printJson, report } from "./terminal.ts";

export interface DiffOptions extends Choice {
  readonly now?: boolean;
  readonly showSecrets?: boolean;
}

interface Difference {
  readonly changes: readonly SourcedChange[];
  readonly git: readonly GitChange[];
  /** What comes between "2 files changed" and the snapshot. */
  readonly link: string;
}

export async function showDiff(
  { catalog, snapshot: named, paths }: SnapshotChoice,
  options: DiffOptions,
): Promise<void> {
  const turn = options.turn ? findTurn(catalog) : undefined;
  const history = turn?.history ?? catalog.history;
  const snapshot = turn ? turn.calls[0] : named ?? await lastChanging(catalog, paths);
  if (!snapshot && paths && !turn) {
    throw new Error(`"${paths[0]}" is neither a snapshot nor a path that a call has changed`);
  }
  if (!snapshot) {
    const text = turn
      ? "Nothing has changed since your last prompt."
      : "No call has changed a file yet.";
    return report({ snapshot: null, files: [], git: [] }, options, () => [text]);
  }

  const difference = await differenceOf(history, snapshot, {
    calls: turn?.calls,
    now: options.now,
  });
  const changes = difference.changes.filter(({ key }) => isWithin(key, paths));
  const git = paths ? [] : difference.git;
  const { patchesOf } = await import("../builtins/snapshots/patch.ts");
  const mask = options.showSecrets ? undefined : await maskerFor(history.store.machine);
  const patches = patchesOf(history.store, changes, mask);
  if (options.json) {
    const files = await Array.fromAsync(
      patches,
      ([change, patch]) => ({ ...jsonOfChange(change), patch }),
    );
    const data = { snapshot: jsonOf(snapshot), files, git: git.map(jsonOfGit) };
    return printJson(data, { unmasked: options.showSecrets });
  }
  const count = counted(changes.length, "file");
  print(color.bold(`${count} changed ${difference.link} ${describeSnapshot(snapshot)}`));
  for (const [change, text] of describeGit(git, history.store)) {
    print(`git: ${verbOf(change)} ${text}`);
  }
  for await (const [, patch] of patches) {
    print(printableUnmasked(patch).trimEnd().split("\n").map(paint).join("\n"));
  }
}

async function lastChanging(catalog: Catalog, paths?: string[]): Promise<Snapshot | undefined> {
  for await (const { snapshot, changes, git } of worthListing(catalog)) {
    const all = isStep(snapshot) && paths ? await catalog.history.changes(snapshot) : changes;
    if (all.some(({ key }) => isWithin(key, paths)) || (!paths && git.length > 0)) return snapshot;
  }
}

async function differenceOf(
  history: History,
  snapshot: Snapshot,
  { calls, now }: { calls?: readonly Step[]; now?: boolean },
): Promise<Difference> {
  if (isStep(snapshot) && snapshot.start.kind !== "session" && !now) {
    return {
      ...await netChanges(history, calls ?? [snapshot]),
      link: calls ? "in the last turn, from" : "by",
    };
  }
  const source = isStep(snapshot) ? undefined : snapshot.source;
  const changes = await history.since(await viewOf(history, snapshot));
  return { changes: changes.map((change) => ({ ...change, source })), git: [], link: "since" };
}

function verbOf({ kind, from, to }: GitChange): string {
  if (kind === "index" || (from !== null && to !== null)) return "changed";
  return from === null ? "added" : "deleted";
}

function paint(line: string): string {
  if (/^(---|\+\+\+) /.test(line)) return color.bold(line);
  return lookUp({ "+": color.green, "-": color.red, "@": color.cyan }, line.charAt(0))?.(line) ??
    line;
}
