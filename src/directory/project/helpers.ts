// The files that a script may load from around itself, judged by its text in any language.
import { basename, dirname, isInside, join, relative } from "../../core/paths.ts";
import { anyOf } from "../../core/regex.ts";
import { attempt, isFolder, namesIn, stat } from "../../system/files.ts";
import { isLitter } from "../copies.ts";
import type { Reader } from "../reader.ts";

export interface Script {
  readonly path: string;
  readonly text: string;
  /** The project, or the copy of it, that the script lies in. */
  readonly root: string;
}

export interface Helpers {
  /** The files that the script names. */
  readonly named: readonly string[];
  /** The other files of folders from which it may load what it does not name. */
  readonly neighbours: readonly string[];
}

export const SCRIPT_ENDING = /\.((ba|z)?sh|py|[cm]?[jt]s|ps1|rb|pl)$/;
const DATA_ENDING = /\w\.(json|txt|conf)$/;
/** How a script refers to its own file, and to its own folder. */
const OWN_FILE = anyOf([
  /__file__|argv\[0\]/,
  /\$\{?0\b|BASH_SOURCE/,
  /__filename|import\.meta\.(url|filename)/,
  /\$PSCommandPath|__FILE__/,
]);
const OWN_FOLDER =
  /__dirname|import\.meta\.dirname|__dir__|\$PSScriptRoot|FindBin|NXTHOOKS_HOOK_DIR/;
const STEP_UP = /\.parent\b|(?<!meta\.)\bdirname\b|(?<![.\w])\.\.(?!\.)|%\/\*|Split-Path/g;
const ASSIGNMENT =
  /^\s*(?:(?:export|local|readonly|const|let|var)\s+)?\$?(\w+)(?:\s*:\s*\w+)?\s*=(?!=)/;
const LISTS_FILES = anyOf([
  /\br?glob\b|iterdir|(list|scan)dir|os\.walk|import_module|iter_modules/,
  /read[dD]ir|Get-ChildItem/,
  /\/"?\*\.\w/,
]);
/** `$tool.sh`, `${tool}.js`, `f"{tool}.py"`, `"%s.txt"` and `tool + ".json"`. */
const NAME_FROM_VARIABLE =
  /(\$\w+"?|\}"?|%s|\+ ?["'])\.(sh|py|[cm]?js|json|txt|conf|cfg|ini|list|toml|ya?ml)\b/;
const HOOKS_FOLDER = /(^|[/._-])hooks?($|[/._-])/i;
/** What hooks write as they run, what is private, and what a package manager installs. */
const NEVER_A_HELPER = anyOf([
  /^\.?(logs?|tmp|\w*cache)$|\.(log|jsonl|pid|pyc)$/,
  /^\.env|^\.git$|\.local\.json$/,
  /^(node_modules|\.?venv)$/,
]);
const PYTHON_IMPORT = /^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]*\)|.*)/gm;
const RELATIVE_IMPORT =
  /\b(?:from|import|require|require_relative)[ (]+["'](\.\.?\/[^"'\n]+?)(?:\.js)?["']/g;
const IMPORT_ENDINGS = ["", ".ts", ".js", ".json", ".rb", "/index.ts", "/index.js"];
/** What stands between two pieces of a path in `"a" / "b"` and `join("a", "b")`. */
const PATH_JOINT = /["'][ \t]*[/,][ \t]*["']/g;
const FIRST_STEP = /^(?:\.?\/)*([^/]*)/;
const MAX_DEPTH = 8;

export function isScript(path: string, text: string): boolean {
  return SCRIPT_ENDING.test(path) || text.startsWith("#!");
}

export function locatesItself(text: string): boolean {
  return OWN_FILE.test(text) || OWN_FOLDER.test(text);
}

/** Whether a script may load files around itself that it does not name. */
export function computesNames(text: string): boolean {
  return locatesItself(text) && (LISTS_FILES.test(text) || NAME_FROM_VARIABLE.test(text));
}

/** Each word of the text that could be a path, also where it is written in pieces. */
export function pathsMentionedIn(text: string): string[] {
  const words = `${text}\n${text.replace(PATH_JOINT, "/")}`.split(/[^\w./-]+/);
  return [...new Set(words)].filter((word) => /\w[./]\w|^\.+\/\w/.test(word));
}

/** For each line that builds a path from the script's own place: how far above its folder it is. */
export function climbsIn(text: string): { line: string; steps: number }[] {
  const variables = new Map<string, number>();
  return text.split("\n").filter((line) => !/^\s*(#|\/\/)/.test(line)).flatMap((line) => {
    const assigned = ASSIGNMENT.exec(line);
    const value = line.slice(assigned?.[0].length);
    const starts = value.split(/\W+/).flatMap((word) => variables.get(word) ?? []);
    if (OWN_FOLDER.test(value)) starts.push(0);
    if (OWN_FILE.test(value)) starts.push(-1);
    if (starts.length === 0) return [];
    const indexed = /\.parents\[(\d+)\]/.exec(value);
    const steps = starts.reduce((a, b) => Math.max(a, b)) + (value.match(STEP_UP)?.length ?? 0) +
      (indexed ? Number(indexed[1]) + 1 : 0);
    if (assigned) variables.set(assigned[1]!, steps);
    return [{ line, steps }];
  });
}

export function helpersOf(script: Script, reader: Reader): Helpers {
  const { path, text, root } = script;
  const folder = dirname(path);
  const folders = [folder];
  const highest = climbsIn(text).reduce((most, { steps }) => Math.max(most, steps), 0);
  while (folders.length <= highest && folders.at(-1) !== root) {
    folders.push(dirname(folders.at(-1)!));
  }

  const search = new NameSearch(script, reader);
  for (const one of folders) search.within(one, { takesData: one === folder && one !== root });
  const paths = pathsIn(text);
  const byPath = folders.flatMap((start) => filesAt(start, paths))
    .filter((file) => isInside(file, root) && relative(root, file).split("/").every(mayBeHelper));
  const takesFolder = folder !== root && locatesItself(text) &&
    (HOOKS_FOLDER.test(relative(root, folder)) || computesNames(text));
  const wholeFolders = takesFolder ? [folder] : search.folders;
  return {
    named: [...new Set([...byPath, ...search.files, ...namesakesOf(script, reader)])],
    neighbours: wholeFolders.flatMap((one) => filesBelow(one, reader)),
  };
}

/** A script may find `guard.cfg` by changing the ending of its own path, and so never name it. */
function namesakesOf({ path, text, root }: Script, reader: Reader): string[] {
  const folder = dirname(path);
  if (folder === root || !OWN_FILE.test(text)) return [];
  const stem = `${basename(path).replace(/\.\w+$/, "")}.`;
  return listed(folder, reader).filter((name) => name.startsWith(stem) && mayBeHelper(name))
    .map((name) => `${folder}/${name}`)
    .filter((file) => file !== path && attempt(() => stat(file))?.isFile);
}

/** The files among `paths`, from `folder`. A bundle has so many that only likely ones are tried. */
export function filesAt(folder: string, paths: readonly string[]): string[] {
  const starts = new Set(["..", ...namesIn(folder).map((name) => name.toLowerCase())]);
  return paths.filter((path) => starts.has(FIRST_STEP.exec(path)![1]!.toLowerCase()))
    .map((path) => join(folder, path))
    .filter((file) => attempt(() => stat(file))?.isFile);
}

/** The relative paths that a script spells out. */
function pathsIn(text: string): string[] {
  const takesAnyFile = locatesItself(text);
  const mentioned = pathsMentionedIn(text).filter((word) =>
    SCRIPT_ENDING.test(word) || DATA_ENDING.test(word) || (takesAnyFile && word.includes("/"))
  );
  // "$HERE/lib.sh" leaves "HERE/lib.sh", and "$(dirname "$0")/lib.sh" leaves "/lib.sh".
  const files = mentioned.flatMap((word) => [word, word.replace(/^\w*\//, "")]);
  // JavaScript may leave an ending out, and TypeScript may write ".js" for ".ts".
  const imports = [...text.matchAll(RELATIVE_IMPORT)]
    .flatMap(([, name]) => IMPORT_ENDINGS.map((ending) => name + ending));
  return [...files, ...imports].filter((name) => !name.startsWith("/"));
}

/** Follows the names of folders and files that a script holds, however it joins them. */
class NameSearch {
  readonly files: string[] = [];
  /** Folders that are named while none of their files is. */
  readonly folders: string[] = [];
  readonly #words: ReadonlySet<string>;
  readonly #modules: ReadonlySet<string>;

  constructor(readonly script: Script, readonly reader: Reader) {
    const { text } = script;
    this.#words = new Set(locatesItself(text) ? text.split(/[^\w.-]+/) : []);
    const imported = [...text.matchAll(PYTHON_IMPORT)].map(([, from, names]) => `${from} ${names}`);
    this.#modules = new Set(imported.join(" ").split(/\W+/));
  }

  within(folder: string, { takesData = false, depth = 0 }): void {
    // The top of a project changes too often to be watched.
    const names = folder === this.script.root ? namesIn(folder) : listed(folder, this.reader);
    for (const name of names.filter(mayBeHelper)) {
      const path = `${folder}/${name}`;
      const isModule = name.endsWith(".py") &&
        (this.#modules.has(name.slice(0, -3)) || (depth > 0 && name === "__init__.py"));
      const isNamed = this.#words.has(name);
      if (!isModule && !isNamed && !this.#modules.has(name)) continue;
      if (!isFolder(path)) {
        if (isModule || (isNamed && (takesData || SCRIPT_ENDING.test(name)))) this.files.push(path);
      } else if (depth < MAX_DEPTH) {
        const before = this.files.length;
        this.within(path, { takesData, depth: depth + 1 });
        if (isNamed && takesData && this.files.length === before) this.folders.push(path);
      }
    }
  }
}

function mayBeHelper(name: string): boolean {
  return !NEVER_A_HELPER.test(name) && !isLitter(name);
}

function listed(folder: string, reader: Reader): string[] {
  return attempt(() => reader.names(folder)) ?? [];
}

function filesBelow(folder: string, reader: Reader, depth = 0): string[] {
  return listed(folder, reader).filter(mayBeHelper).flatMap((name) => {
    const path = `${folder}/${name}`;
    if (!isFolder(path)) return [path];
    return depth < MAX_DEPTH ? filesBelow(path, reader, depth + 1) : [];
  });
}
