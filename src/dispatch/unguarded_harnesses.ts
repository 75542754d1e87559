// A harness that is installed after nxthooks, or whose settings lose our entries, cannot tell the
// user that it is unguarded. The next session in another harness does. `install` lists what to look
// for, which saves loading every harness here.
import { dirname } from "../core/paths.ts";
import type { Notice } from "../core/verdict.ts";
import type { Presence } from "../harnesses/setup.ts";
import { attempt, lstat, readText } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { readStore } from "../system/store.ts";
import { which } from "../system/which.ts";

export interface WatchList {
  readonly version: 1;
  /** The harnesses that were not on this machine, with the signs of each. */
  readonly absent: readonly (Presence & { readonly title: string })[];
  /** The harnesses that were wired, each with a file that then held our marker. */
  readonly wired: readonly { readonly title: string; readonly file: string }[];
}

const MARKER = /(NXT=|nxt:)hooks\//;

export function watchListFile(machine: Machine): string {
  return `${machine.folder("state")}/watched-harnesses.json`;
}

export function unguardedHarnessNotices(machine: Machine): Notice[] {
  const { absent = [], wired = [] } = readStore<WatchList>(watchListFile(machine));
  // A damaged list must not fail the dispatch. The next install writes it again.
  const findings = attempt(() => [
    ...absent.filter((harness) => hasArrived(harness, machine))
      .map(({ title }) => `${title} is on this machine now, and not guarded`),
    ...wired.filter(({ file }) => hasLostMarker(file))
      .map(({ title, file }) =>
        `${title} is not guarded any more: our hooks are gone from ${file}`
      ),
  ]);
  return (findings ?? []).map((finding) => (
    { text: `[nxthooks] ${finding}. Run \`nxthooks install\`.`, once: "ever" }
  ));
}

/** A harness whose whole folder is gone has probably been removed. */
function hasLostMarker(file: string): boolean {
  return attempt(() => lstat(dirname(file)) && !MARKER.test(readText(file) ?? "")) === true;
}

function hasArrived({ files, programs, ambiguousWithout }: Presence, machine: Machine): boolean {
  if (files.some((file) => attempt(() => lstat(file)))) return true;
  if (ambiguousWithout && machine.namesIn(ambiguousWithout).length === 0) return false;
  return programs.some((program) => which(program, machine));
}
