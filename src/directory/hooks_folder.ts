import type { Action, Hook, Tier } from "../core/hook.ts";
import { basename, dirname, extname, resolvePath } from "../core/paths.ts";
import { NEOX_SCRIPTS } from "../harnesses/neox/dialect.ts";
import { eventNamed, type HookFile, hookFilesIn } from "./hook_files.ts";
import type { LastGood } from "./last_good.ts";
import { parseManifest } from "./manifest.ts";
import type { Entry } from "./schema.ts";
import { straysIn } from "./misplaced_hooks.ts";

/** A hook as some file declares it, before config.toml has had its say. */
export interface Declared {
  readonly entry: Entry;
  readonly tier: Tier;
  readonly origin: string;
  /** For a hook whose entry names no source, command or fixed answer. */
  readonly action?: Action;
  readonly perHarness?: Hook["perHarness"];
}

/** The hooks of one `hooks.d`. A typed hook is run to learn its events, so the folder must be a trusted one. */
export async function readHooksFolder(
  folder: string,
  tier: Tier,
  files: LastGood,
): Promise<Declared[]> {
  const found = hookFilesIn(folder, files);
  const declared: Declared[] = [];
  const taken = new Set<string>();

  async function read(file: HookFile): Promise<void> {
    // Such names come from a file's place, so each tier has its own. Files that differ only in their ending keep it.
    const placed = file.spelling && tier !== "user" ? `${tier}/${file.name}` : file.name;
    const name = taken.has(placed) ? placed + extname(file.path) : placed;
    taken.add(name);
    for (const one of await declaredIn({ ...file, name }, files)) {
      declared.push({ ...one, tier, origin: file.path });
    }
  }

  const names = ({ style }: HookFile): boolean => style === "manifest" || style === "front matter";
  for (const file of found.filter(names)) await read(file);
  // What another hook runs is its helper, whatever it is called.
  const isHelper = helpersOf([...declared], files);
  for (const file of found.filter((file) => !names(file) && !isHelper(file))) await read(file);
  files.problems.push(...straysIn(folder, found.map(({ path }) => path), files.reader));
  return declared;
}

async function declaredIn(
  file: HookFile,
  files: LastGood,
): Promise<Omit<Declared, "tier" | "origin">[]> {
  const { path, name, spelling = "" } = file;
  switch (file.style) {
    case "manifest":
      return [...(await files.read(path, parseManifest)).values()].map((entry) => ({ entry }));
    case "front matter": {
      const { parseFrontMatter } = await import("./front_matter.ts");
      return [...(await files.read(path, (text) => parseFrontMatter(text, file))).values()].map((
        entry,
      ) => ({ entry }));
    }
    case "script": {
      const dialect = Object.hasOwn(NEOX_SCRIPTS, spelling) ? "neox" : undefined;
      return [{
        entry: { name, events: eventNamed(spelling), dialect },
        action: { kind: "source", path, args: [] },
      }];
    }
    case "typed":
      return await (await import("./typed/read.ts")).readTypedHook(file, files);
    case "stray":
      files.problems.push({ file: path, severity: "error", message: `never runs: ${file.why}` });
      return [];
  }
}

function helpersOf(
  declared: readonly Declared[],
  { machine }: LastGood,
): (file: HookFile) => boolean {
  const sources = declared.flatMap(({ entry: { source }, origin }) =>
    source ? [resolvePath(source, { ...machine, cwd: dirname(origin) })] : []
  );
  const lines = declared.map(({ entry, origin }) =>
    `${entry.command ?? ""} `.replace(/\$\{?NXTHOOKS_HOOK_DIR\}?"?/g, () => dirname(origin))
  );
  return ({ path, style }) => {
    const tail = `${basename(dirname(path))}/${basename(path)}`;
    const inside = (source: string): boolean => style === "stray" && source.startsWith(`${path}/`);
    return sources.some((source) => source === path || inside(source)) ||
      lines.some((line) => [...` \n"';`].some((end) => line.includes(`/${tail}${end}`)));
  };
}
