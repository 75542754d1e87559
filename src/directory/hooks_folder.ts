import type { Action, Hook, Tier } from "../core/hook.ts";
import { basename, dirname, extname, resolvePath } from "../core/paths.ts";
import { dialectOfScript } from "../harnesses/dialects.ts";
import { attempt, stat } from "../system/files.ts";
import { eventNamed, type HookFile, hookFilesIn } from "./hook_files.ts";
import type { LoadContext } from "./load_context.ts";
import { parseManifest } from "./manifest.ts";
import type { Entry } from "./schema.ts";

/** A hook as some file declares it, before config.toml has had its say. */
export interface Declared {
  readonly entry: Entry;
  readonly tier: Tier;
  readonly origin: string;
  /** For a hook whose entry names no source, command or fixed answer. */
  readonly action?: Action;
  readonly perHarness?: Hook["perHarness"];
  readonly collection?: Hook["collection"];
}

/** The hooks of one `hooks.d`. Loading a typed hook runs it, which needs a trusted folder. */
export async function readHooksFolder(
  folder: string,
  tier: Tier,
  context: LoadContext,
  { loadsTyped = true } = {},
): Promise<Declared[]> {
  if (attempt(() => stat(folder))?.isDirectory === false) {
    const message = "never runs: it is not a folder";
    context.problems.push({ file: folder, severity: "error", message });
  }
  const found = hookFilesIn(folder, context);
  const declared: Declared[] = [];
  const taken = new Set<string>();

  async function read(file: HookFile): Promise<void> {
    // A name that comes from an event's folder starts with its tier, so that tiers do not collide.
    // Files that differ only in their ending keep that ending in their name.
    const placed = file.spelling && tier !== "user" ? `${tier}/${file.name}` : file.name;
    const name = taken.has(placed) ? placed + extname(file.path) : placed;
    taken.add(name);
    if (file.style === "typed" && !loadsTyped) {
      const action = { kind: "typed", path: file.path, module: "" } as const;
      declared.push({ entry: { name }, action, tier, origin: file.path });
      return;
    }
    for (const one of await declaredIn({ ...file, name }, context)) {
      declared.push({ ...one, tier, origin: file.path });
    }
  }

  const names = ({ style }: HookFile): boolean => style === "manifest" || style === "front matter";
  for (const file of found.filter(names)) await read(file);
  // What another hook runs is its helper, whatever it is called.
  const isHelper = helpersOf([...declared], context);
  for (const file of found.filter((file) => !names(file) && !isHelper(file))) await read(file);
  return declared;
}

async function declaredIn(
  file: HookFile,
  context: LoadContext,
): Promise<Omit<Declared, "tier" | "origin">[]> {
  const { path, name, spelling = "" } = file;
  switch (file.style) {
    case "manifest":
      return [...(await context.read(path, parseManifest)).values()].map((entry) => ({ entry }));
    case "front matter": {
      const { parseFrontMatter } = await import("./front_matter.ts");
      return [...(await context.read(path, (text) => parseFrontMatter(text, file))).values()].map((
        entry,
      ) => ({ entry }));
    }
    case "script": {
      const dialect = dialectOfScript(spelling);
      return [{
        entry: { name, events: eventNamed(spelling), dialect },
        action: { kind: "source", path, args: [] },
      }];
    }
    case "typed":
      return await (await import("./typed/read.ts")).readTypedHook(file, context);
    case "stray":
      context.problems.push({ file: path, severity: "error", message: `never runs: ${file.why}` });
      return [];
  }
}

function helpersOf(
  declared: readonly Declared[],
  { machine }: LoadContext,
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
