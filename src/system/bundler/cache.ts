// Users' JavaScript and TypeScript, bundled once for each change.
import { dirname } from "../../core/paths.ts";
import { attempt, listDirectory, openPrivate, remove, stat, writeAtomic } from "../files.ts";
import { fingerprint, sha256 } from "../hash.ts";
import type { Machine } from "../machine.ts";
import { readStore } from "../store.ts";
import type { Bundling } from "./bundle.ts";

/** The last version of a source that worked. */
export interface Bundled<Facts> {
  readonly version: 1;
  readonly source: string;
  /** Names the build of this program that made the bundle. */
  readonly maker: string;
  readonly stamps: Readonly<Record<string, string>>;
  readonly module: string;
  readonly facts: Facts;
}

export interface Recipe<Facts> extends Pick<Bundling, "wrapper" | "main"> {
  readonly machine: Machine;
  /**
   * A value that changes when the file does. It is asked for every file that the result depends on.
   */
  stamp(path: string): string;
  /** What to remember about a new module. A throw rejects the module. */
  examine(module: string): Promise<Facts>;
}

/** A replaced module stays this long, for dispatches that are about to start it. */
const KEPT_MS = 60 * 60 * 1000;

function recordFile(
  source: string,
  { machine, main }: Pick<Recipe<unknown>, "machine" | "main">,
): string {
  return `${machine.folder("cache")}/bundles/${fingerprint(`${main ?? false} ${source}`)}.json`;
}

export function lastBundled<Facts>(
  source: string,
  recipe: Recipe<Facts>,
): Bundled<Facts> | undefined {
  const record = readStore<Bundled<Facts>>(recordFile(source, recipe));
  const sound = record.version === 1 && record.source === source && record.stamps &&
    stat(record.module ?? "");
  return sound ? record as Bundled<Facts> : undefined;
}

/** Throws where the source as it is now does not work. */
export async function bundled<Facts>(
  source: string,
  recipe: Recipe<Facts>,
): Promise<Bundled<Facts>> {
  const maker = fingerprint(recipe.wrapper ?? "");
  const current = (): Bundled<Facts> | undefined => {
    const last = lastBundled(source, recipe);
    const same = last?.maker === maker &&
      Object.entries(last.stamps).every(([path, was]) => recipe.stamp(path) === was);
    return same ? last : undefined;
  };
  const known = current();
  if (known) return known;
  // Of many dispatches at once, one does the work.
  const file = recordFile(source, recipe);
  const lock = openPrivate(`${file}.lock`, { write: true });
  try {
    await lock.lock(true);
    return current() ?? await remake(source, { ...recipe, maker, file });
  } finally {
    lock.close();
  }
}

async function remake<Facts>(
  source: string,
  recipe: Recipe<Facts> & { maker: string; file: string },
): Promise<Bundled<Facts>> {
  const { maker, file, stamp } = recipe;
  const stamps = { [source]: stamp(source) };
  const { bundle } = await import("./bundle.ts");
  const { code } = await bundle(source, {
    ...recipe,
    onRead(path) {
      stamps[path] ??= stamp(path);
    },
  });
  const module = file.replace(/\.json$/, `.${(await sha256(code)).slice(0, 16)}.mjs`);
  if (!stat(module)) writeAtomic(module, code);
  const record = {
    version: 1,
    source,
    maker,
    stamps,
    module,
    facts: await recipe.examine(module),
  } as const;
  const replaced = lastBundled(source, recipe)?.module;
  if (replaced && replaced !== module) {
    attempt(() => Deno.utimeSync(replaced, new Date(), new Date()));
  }
  writeAtomic(file, JSON.stringify(record));
  attempt(() => sweep(dirname(file)));
  return record;
}

/** Removes what belongs to no source any more. */
function sweep(folder: string): void {
  const paths = listDirectory(folder).map(({ name }) => `${folder}/${name}`);
  const needed = new Set(
    paths.filter((path) => path.endsWith(".json")).flatMap((path) => {
      const { source = "", module } = readStore<Bundled<unknown>>(path);
      return stat(source) ? [path, `${path}.lock`, module] : [];
    }),
  );
  for (const path of paths) {
    if (!needed.has(path) && Date.now() - Number(stat(path)?.mtime) > KEPT_MS) remove(path);
  }
}
