// How `snapshots` and `undo` name things to the user.
import { factsOf, SHORT_ID } from "../builtins/snapshots/catalog.ts";
import type { Snapshot } from "../builtins/snapshots/checkout.ts";
import type { GitItem } from "../builtins/snapshots/git_changes.ts";
import type { JsonObject } from "../core/json.ts";
import type { Change } from "../workspace/changes/compare.ts";
import { keyOf } from "../workspace/changes/keys.ts";
import type { Store } from "../workspace/changes/store.ts";
import { counted, printable } from "./terminal.ts";

/** Some part of git's state, and its values at two times. */
export type GitDifference = GitItem & {
  readonly from?: string | null;
  readonly to?: string | null;
};

const MAX_NAMED = 5;

export function oneLine(text: string): string {
  return printable(text).replaceAll("\n", "\\n");
}

export function listOf(keys: readonly string[]): string {
  const more = keys.length > MAX_NAMED ? ` and ${keys.length - MAX_NAMED} more` : "";
  return oneLine(keys.slice(0, MAX_NAMED).join(", ")) + more;
}

export function ago(time: number): string {
  const seconds = Math.max(0, (Date.now() - time) / 1000);
  const units = [[86400, "d"], [3600, "h"], [60, "min"]] as const;
  const [size, unit] = units.find(([size]) => seconds >= size) ?? [1, "s"];
  return `${Math.floor(seconds / size)} ${unit} ago`;
}

export function describeSnapshot(snapshot: Snapshot): string {
  const { id, time, harness, session, call } = factsOf(snapshot);
  const details = [id.slice(0, SHORT_ID), ago(time), harness, session && `session ${session}`];
  return oneLine(`${call} (${details.filter(Boolean).join(", ")})`);
}

export function jsonOf(snapshot: Snapshot): JsonObject {
  const facts = factsOf(snapshot);
  return { ...facts, time: new Date(facts.time).toISOString() };
}

export function jsonOfChange({ key, from, to, doubt }: Change): JsonObject {
  const kind = to ? "modified" : "deleted";
  return { path: key, change: from ? kind : "added", doubt };
}

/** A branch or a tag by its short name, and a commit by its short id. */
export function shortName(value: string): string {
  return value.startsWith("refs/") ? value.replace(/^refs\/\w+\//, "") : value.slice(0, 7);
}

export function kindOf({ kind, name }: GitItem): string {
  if (kind !== "ref") return kind;
  return name.startsWith("refs/tags/") ? "tag" : "branch";
}

export function jsonOfGit(difference: GitDifference): JsonObject {
  const { repository, kind, name, from, to } = difference;
  const plainName = kind === "ref" ? shortName(name) : name;
  return { repository: repository.root, kind: kindOf(difference), name: plainName, from, to };
}

/** One text for each difference. The paths of one index that `belongTogether` share a text. */
export function describeGit<T extends GitDifference>(
  differences: readonly T[],
  store: Store,
  belongTogether: (difference: T) => string = () => "",
): [first: T, text: string][] {
  const groups = Map.groupBy(
    differences,
    (each) => each.kind === "index" ? `${each.repository.own} ${belongTogether(each)}` : each.id,
  );
  return [...groups.values()].map((group) => {
    const first = group[0]!;
    const tree = keyOf(store, first.repository.root);
    return [first, oneLine(`${subjectOf(first, group.length)}${tree ? ` in ${tree}` : ""}`)];
  });
}

function subjectOf(difference: GitDifference, count: number): string {
  const { kind, name, from, to } = difference;
  if (kind === "index") return `the index (${count === 1 ? name : counted(count, "file")})`;
  if (kind === "stash") return `stash ${shortName(name)} ${from ?? to ?? ""}`.trimEnd();
  const subject = kind === "head" ? "HEAD" : `${kindOf(difference)} ${shortName(name)}`;
  if (from && to) return `${subject}, from ${shortName(from)} to ${shortName(to)}`;
  const value = from ?? to;
  return value ? `${subject} (${shortName(value)})` : subject;
}
