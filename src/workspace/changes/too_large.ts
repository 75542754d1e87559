// Chooses what to leave out of a project that does not fit its store, so that the rest is stored.
import { SnapshotLimitError } from "./deadline.ts";
import { parentsOf } from "./keys.ts";
import { maxBytesAtOnce, type SnapshotSettings } from "./settings.ts";

/** Each one becomes an ignore rule, which git tries on every file. */
const MAX_LEFT_OUT = 1000;
/** A folder is not left out whole when one folder in it holds this share of its weight. */
const DOMINANT_SHARE = 0.8;

interface Load {
  bytes: number;
  files: number;
}

/**
 * The heaviest untracked folders and files, without which the rest fits. `sizes` holds the files
 * that are about to be stored. Where tracked files alone are too many, it gives all that it can.
 */
export function chooseLeftOut(
  sizes: ReadonlyMap<string, number>,
  tracked: ReadonlySet<string>,
  settings: SnapshotSettings,
): string[] {
  const weigh = ({ bytes, files }: Load): number =>
    Math.max(bytes / maxBytesAtOnce(settings), files / settings.max_files);
  const untracked = [...sizes].filter(([key]) => !tracked.has(key));
  const loads = loadsOf(untracked);

  const mustSplit = new Set([...tracked].flatMap(parentsOf));
  for (const [key, load] of loads) {
    const parent = parentsOf(key).at(-1);
    if (parent === undefined || sizes.has(key)) continue;
    if (weigh(load) >= DOMINANT_SHARE * weigh(loads.get(parent)!)) mustSplit.add(parent);
  }
  const unitOf = (key: string): string =>
    parentsOf(key).find((each) => !mustSplit.has(each)) ?? key;
  const units = [...new Set(untracked.map(([key]) => unitOf(key)))]
    .sort((a, b) => weigh(loads.get(b)!) - weigh(loads.get(a)!));

  const rest = { bytes: sumOf(sizes.values()), files: sizes.size };
  const chosen: string[] = [];
  for (const unit of units) {
    const load = loads.get(unit)!;
    // Tracked files may be what is too heavy, and then small untracked ones are worth their room.
    if (weigh(rest) <= 1 || (weigh(load) < 1 / MAX_LEFT_OUT && tracked.size > 0)) break;
    chosen.push(unit);
    rest.bytes -= load.bytes;
    rest.files -= load.files;
  }
  if (chosen.length > MAX_LEFT_OUT) throw new SnapshotLimitError("the project is too large");
  return chosen;
}

export function fitsAtOnce(
  sizes: ReadonlyMap<string, number>,
  settings: SnapshotSettings,
): boolean {
  return sizes.size <= settings.max_files && sumOf(sizes.values()) <= maxBytesAtOnce(settings);
}

function sumOf(numbers: Iterable<number>): number {
  return [...numbers].reduce((sum, number) => sum + number, 0);
}

/** The load of each file, and of each folder above one. */
function loadsOf(files: readonly [key: string, bytes: number][]): Map<string, Load> {
  const loads = new Map<string, Load>();
  for (const [file, bytes] of files) {
    for (const key of [...parentsOf(file), file]) {
      const load = loads.get(key) ?? { bytes: 0, files: 0 };
      loads.set(key, { bytes: load.bytes + bytes, files: load.files + 1 });
    }
  }
  return loads;
}
