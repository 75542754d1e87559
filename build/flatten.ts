// Code splitting leaves a dispatch some hundred small files to load, at a tenth of a millisecond
// each. This copies the small ones into each entry on its path. A module may therefore exist more
// than once at run time, so nothing may lean on its identity.
import { listDirectory, readText, remove } from "../src/system/files.ts";

const STATIC_IMPORT = /(from|import) ?"([^"]+)"/g;
const LAZY_IMPORT = /import\("\.\/([^"]+)"\)/g;
/** How the bundler sets up `require`. Loading node:module for it costs as much as starting Deno. */
const REQUIRE_SETUP =
  /import\{createRequire as (\w+)\} ?from ?"node:module";([^]*?)\1\(import\.meta\.url\)/;
/** A larger chunk is not copied, which keeps the executable small. It is flattened in its turn. */
const MAX_COPIED_LENGTH = 20_000;
/** Entries that load only after a hook file has changed, or for a command. They are left alone. */
const OFF_THE_PATH =
  /^(read|declaration|consent|validate_settings|importer|transcripts|to_hook|plugin_files|probe|policy|bundle|esbuild)-/;

type Sources = ReadonlyMap<string, string>;

export async function denoBundle(...args: string[]): Promise<void> {
  const command = new Deno.Command(Deno.execPath(), {
    args: ["bundle", "--quiet", "--minify", ...args],
  });
  if (!(await command.spawn().status).success) Deno.exit(1);
}

function importsOf(name: string, sources: Sources): string[] {
  const found = sources.get(name)?.matchAll(STATIC_IMPORT) ?? [];
  const specifiers = [...found].map(([, , specifier = ""]) => specifier.replace("./", ""));
  return specifiers.filter((each) => sources.has(each) || each.startsWith("node:"));
}

/** An entry, and all that it imports at once. */
function closureOf(entry: string, sources: Sources): string[] {
  const names = new Set([entry]);
  for (const name of names) for (const other of importsOf(name, sources)) names.add(other);
  return [...names];
}

/** The chunks that stay files of their own. The first file to load takes in all that it needs. */
function sharedChunks(sources: Sources): string[] {
  const first = closureOf("main.js", sources);
  const large = [...sources].filter(([, source]) => source.length > MAX_COPIED_LENGTH);
  return large.map(([name]) => name).filter((name) => !first.includes(name));
}

/**
 * What a dispatch may load. An entry that needs Node, as the command line does, is off its path.
 */
function entriesOnThePath(sources: Sources, shared: readonly string[]): string[] {
  const reached = new Set(["main.js"]);
  const entries: string[] = [];
  for (const entry of reached) {
    const closure = OFF_THE_PATH.test(entry) ? [] : closureOf(entry, sources);
    if (closure.length === 0 || closure.some((name) => name.startsWith("node:"))) continue;
    entries.push(entry);
    for (const name of closure) {
      if (shared.includes(name)) reached.add(name);
      for (const [, lazy] of sources.get(name)!.matchAll(LAZY_IMPORT)) reached.add(lazy!);
    }
  }
  return entries;
}

/** Disguises the imports that must stay imports, so that the bundler does not follow them. */
function disguised(source: string, shared: readonly string[]): string {
  return source.replace(LAZY_IMPORT, 'LAZY_IMPORT("./$1")').replace(
    STATIC_IMPORT,
    (whole, word, path) => shared.includes(path.slice(2)) ? `${word}"node:SHARED${path}"` : whole,
  );
}

export async function flatten(folder: string): Promise<void> {
  const sources: Sources = new Map(
    listDirectory(folder).map(({ name }) => [
      name,
      readText(`${folder}/${name}`)!.replace(REQUIRE_SETUP, "$2()=>NEEDS_REQUIRE"),
    ]),
  );
  const shared = sharedChunks(sources);
  const entries = entriesOnThePath(sources, shared);
  const stage = `${folder}.stage`;
  Deno.mkdirSync(stage, { recursive: true });
  for (const [name, source] of sources) {
    if (shared.includes(name) && !entries.includes(name)) continue;
    Deno.writeTextFileSync(`${stage}/${name}`, disguised(source, shared));
  }
  const staged = entries.map((entry) => `${stage}/${entry}`);
  await denoBundle("--no-config", "--external", "node:*", "--outdir", `${stage}/flat`, ...staged);
  for (const entry of entries) {
    const flat = readText(`${stage}/flat/${entry}`)!
      .replaceAll("LAZY_IMPORT(", "import(").replaceAll("node:SHARED", "");
    if (!flat.includes("NEEDS_REQUIRE")) Deno.writeTextFileSync(`${folder}/${entry}`, flat);
  }
  remove(stage);
  removeUnused(folder, [...sources.keys()]);
}

/** Some shared chunks now stand only inside the entries that used them. */
function removeUnused(folder: string, names: readonly string[]): void {
  const used = new Set(["main.js"]);
  for (const name of used) {
    for (const [, other] of readText(`${folder}/${name}`)!.matchAll(/"\.\/([\w.-]+\.js)"/g)) {
      if (names.includes(other!)) used.add(other!);
    }
  }
  for (const name of names) if (!used.has(name)) remove(`${folder}/${name}`);
}
