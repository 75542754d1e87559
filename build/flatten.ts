// Code splitting leaves a dispatch some thirty small files to load. This makes each entry on its path one file.
import { readText, remove } from "../src/system/files.ts";

const STATIC_IMPORT = /(?:from|import) ?"([^"]+)"/g;
const LAZY_IMPORT = /import\(("\.\/[^"]+")\)/g;
/** The bundler's helpers set up `require` for every chunk. Loading node:module for it costs as much as starting Deno. */
const REQUIRE_SETUP =
  /import\{createRequire as (\w+)\} ?from ?"node:module";([^]*?)\1\(import\.meta\.url\)/;
/** A larger entry is far from the usual path, and keeps sharing its chunks. */
const MAX_ENTRY_LENGTH = 300_000;
/** Entries that load only after a hook file has changed, or for a command. They share chunks too. */
const OFF_THE_PATH =
  /^(read|declaration|consent|validate_settings|importer|transcripts|to_hook|plugin_files)-/;

export async function denoBundle(...args: string[]): Promise<void> {
  const command = new Deno.Command(Deno.execPath(), {
    args: ["bundle", "--quiet", "--minify", ...args],
  });
  if (!(await command.spawn().status).success) Deno.exit(1);
}

/** An entry's text with all that it imports, or undefined when that is large or needs Node. */
function closureOf(entry: string, sources: ReadonlyMap<string, string>): string | undefined {
  const names = new Set([entry]);
  let text = "";
  for (const name of names) {
    const source = sources.get(name);
    if (source === undefined) return undefined;
    text += source;
    for (const [, imported = ""] of source.matchAll(STATIC_IMPORT)) {
      if (/^(\.\/|node:)/.test(imported)) names.add(imported.replace("./", ""));
    }
  }
  return text.length <= MAX_ENTRY_LENGTH ? text : undefined;
}

export async function flatten(folder: string): Promise<void> {
  const sources = new Map(
    [...Deno.readDirSync(folder)].map((
      { name },
    ) => [name, readText(`${folder}/${name}`)!.replace(REQUIRE_SETUP, "$2()=>NEEDS_REQUIRE")]),
  );
  const reached = new Set(["main.js"]);
  const entries: string[] = [];
  for (const entry of reached) {
    const text = closureOf(entry, sources);
    if (text === undefined || OFF_THE_PATH.test(entry)) continue;
    entries.push(entry);
    for (const [, name = ""] of text.matchAll(LAZY_IMPORT)) reached.add(name.slice(3, -1));
  }

  const stage = `${folder}.stage`;
  Deno.mkdirSync(stage, { recursive: true });
  for (const [name, text] of sources) {
    if (text.length <= MAX_ENTRY_LENGTH) {
      Deno.writeTextFileSync(`${stage}/${name}`, text.replace(LAZY_IMPORT, "LAZY_IMPORT($1)"));
    }
  }
  await denoBundle(
    "--no-config",
    "--outdir",
    `${stage}/flat`,
    ...entries.map((entry) => `${stage}/${entry}`),
  );
  for (const entry of entries.reverse()) {
    const flat = readText(`${stage}/flat/${entry}`)!.replaceAll("LAZY_IMPORT(", "import(");
    if (!flat.includes("NEEDS_REQUIRE")) Deno.writeTextFileSync(`${folder}/${entry}`, flat);
  }
  remove(stage);
  removeUnused(folder, [...sources.keys()]);
}

/** Some shared chunks now stand only inside the entries that used them. */
function removeUnused(folder: string, names: readonly string[]): void {
  const used = new Set(["main.js"]);
  for (const name of used) {
    const text = readText(`${folder}/${name}`)!;
    for (const other of names) if (text.includes(`"./${other}"`)) used.add(other);
  }
  for (const name of names) if (!used.has(name)) remove(`${folder}/${name}`);
}
