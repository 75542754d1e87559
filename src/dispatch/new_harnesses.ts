// A harness that is installed after nxthooks is unguarded, so the next session elsewhere says so.
// `install` lists the signs of those that were absent, which saves loading every harness here.
import type { Notice } from "../core/verdict.ts";
import type { Presence } from "../harnesses/setup.ts";
import { attempt, lstat } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { readStore } from "../system/store.ts";
import { which } from "../system/which.ts";

export interface WatchedHarness extends Presence {
  readonly title: string;
}

export function watchListFile(machine: Machine): string {
  return `${machine.folder("state")}/absent-harnesses.json`;
}

export function newHarnessNotices(machine: Machine): Notice[] {
  const { harnesses = [] } = readStore<{ harnesses: WatchedHarness[] }>(watchListFile(machine));
  // A damaged list must not fail the dispatch. The next install writes it again.
  const arrived = attempt(() => harnesses.filter((harness) => hasArrived(harness, machine))) ?? [];
  return arrived.map(({ title }) => ({
    text: `[nxthooks] ${title} is on this machine now, and not guarded. Run \`nxthooks install\`.`,
    once: "ever",
  }));
}

function hasArrived({ files, programs, ambiguousWithout }: Presence, machine: Machine): boolean {
  if (files.some((file) => attempt(() => lstat(file)))) return true;
  if (ambiguousWithout && machine.namesIn(ambiguousWithout).length === 0) return false;
  return programs.some((program) => which(program, machine));
}
