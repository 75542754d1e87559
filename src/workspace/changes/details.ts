// What built-ins and the dispatcher can ask about the changes of a call.
import type { Call, ChangeDetails } from "../../core/call.ts";
import { quoteForShell } from "../../core/quote.ts";
import { toText } from "../../system/files.ts";
import { findProject } from "../../system/project.ts";
import { readBlob } from "./blobs.ts";
import type { Change } from "./compare.ts";
import { Disk, type Entries, isSame, isStored } from "./disk.ts";
import { keyOf } from "./keys.ts";
import { append } from "./log.ts";
import { commandsOf } from "./reach.ts";
import type { Store } from "./store.ts";
import { repositoryGit, rowsOf } from "./store_git.ts";

/** A changed file, and for each store that saw it, the last call that changed it. */
export interface SeenChange {
  readonly path: string;
  readonly change: Change;
  readonly sightings: readonly { store: Store; id: string; change: Change }[];
}

interface Observed {
  readonly call: Call;
  readonly own: Store;
}

const MAX_PATHS_IN_A_COMMAND = 10;

export function detailsOf(findings: readonly SeenChange[], observed: Observed): ChangeDetails {
  const byPath = new Map(findings.map((finding) => [finding.path, finding]));
  let fromGit: Promise<Set<string>> | undefined;
  return {
    fromGit() {
      fromGit ??= broughtByGit(findings, observed);
      return fromGit;
    },
    async earlierText(path) {
      const { store, change } = byPath.get(path)?.sightings[0] ?? {};
      const content = store && isStored(change?.from) && await readBlob(store, change.from.blob);
      return content ? toText(content) : undefined;
    },
    undoCommand: (paths) => undoCommand(paths.flatMap((path) => byPath.get(path) ?? []), observed),
    amend: () => amend(findings),
  };
}

/** The paths are named, since undo restores an ignored file only then. */
function undoCommand(findings: readonly SeenChange[], { call, own }: Observed): string {
  const { id, store = own } = findings[0]?.sightings[0] ?? {};
  const isInOneStore = findings.every(({ sightings }) => sightings[0]?.store === store);
  const words = ["nxthooks", "undo", ...id ? [id] : []];
  if (!isInOneStore || findings.length > MAX_PATHS_IN_A_COMMAND) return words.join(" ");
  if (store !== own) words.push("--project", store.project);
  const isAtRoot = store === own && call.cwd === own.project;
  const paths = findings.map(({ path }) => isAtRoot ? keyOf(own, path).replace(/^-/, "./-") : path);
  return [...words, ...paths].map(quoteForShell).join(" ");
}

/** Where other programs ran beside git, its files are those that are now as its index has them. */
async function broughtByGit(
  findings: readonly SeenChange[],
  { call, own }: Observed,
): Promise<Set<string>> {
  const commands = call.tool ? commandsOf(call.tool) : [];
  if (!commands.some(({ git }) => git === "files")) return new Set();
  const onlyGitWrites = commands.every(({ git, reach }) => git || reach === "nothing");
  if (onlyGitWrites) return new Set(findings.map(({ path }) => path));

  const brought = new Set<string>();
  for (
    const [tree, inTree] of Map.groupBy(findings, ({ path }) => findProject(path, own.machine))
  ) {
    const rows = await repositoryGit(own, { root: tree }, ["ls-files", "-z", "--stage"])
      .then(rowsOf, () => []);
    const staged = new Map(rows.map(([key, [, id]]) => [key, id]));
    for (const { path, change: { to } } of inTree) {
      const blob = isStored(to) ? to.blob : undefined;
      if (staged.get(keyOf({ project: tree }, path)) === blob && rows.length > 0) brought.add(path);
    }
  }
  return brought;
}

/** Counts what hooks such as formatters have just done to the changed files as the calls' own. */
async function amend(findings: readonly SeenChange[]): Promise<void> {
  const sightings = findings.flatMap(({ change, sightings }) =>
    sightings.filter((each) => isStored(change.to) && isSame(each.change.to, change.to))
  );
  for (const [store, inStore] of Map.groupBy(sightings, (each) => each.store)) {
    const disk = new Disk(store);
    for (const [id, ofCall] of Map.groupBy(inStore, (each) => each.id)) {
      const named: Entries = [];
      for (const { change: { key, to } } of ofCall) {
        const entry = await disk.entry(key);
        if (isStored(entry) && !isSame(entry, to)) {
          named.push([key, { ...entry, ignored: to?.ignored }]);
        }
      }
      if (named.length > 0) append(store, { kind: "amended", time: store.now(), of: id, named });
    }
  }
}
