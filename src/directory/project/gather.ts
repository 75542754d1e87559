// Which files of a project trust covers. Nothing here runs any of them.
import { dirname, isInside, resolvePath } from "../../core/paths.ts";
import { attempt, readBytes, toText } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";
import { parseConfig } from "../config.ts";
import { parseManifest } from "../manifest.ts";
import type { Reader } from "../reader.ts";
import type { HookKeys } from "../schema.ts";
import { asPosix, scriptsNamedBy } from "./scripts.ts";

export const PROJECT_HOOKS = ".nxt/hooks.d";
export const PROJECT_CONFIG = ".nxt/hooks.toml";

export interface ProjectFile {
  readonly bytes: Uint8Array;
  readonly executable: boolean;
}

const MAX_FILES = 2000;
const MAX_BYTES = 64 * 1024 * 1024;
const SCRIPT_ENDING = /\.((ba|z)?sh|py|[cm]?[jt]s|ps1|rb|pl)$/;

/** `.nxt/hooks.d`, `.nxt/hooks.toml`, the scripts that they name and those scripts' helpers, by path in the project. */
export async function gatherProjectFiles(
  project: string,
  machine: Machine,
  reader: Reader,
): Promise<Map<string, ProjectFile>> {
  const files = new Map<string, ProjectFile>();
  let entries = 0;
  let size = 0;

  async function add(path: string, withContents = false): Promise<void> {
    const name = path.slice(project.length + 1);
    // What a package manager installs is not the project's own, and would not run apart from its neighbours.
    const installed = !withContents && /(^|\/)(node_modules|\.?venv)\//.test(name);
    if (!isInside(path, project) || files.has(name) || installed) return;
    const info = attempt(() => reader.stat(path));
    if (!info?.isFile && !(info?.isDirectory && withContents)) return;
    size += info.size;
    if (++entries > MAX_FILES || size > MAX_BYTES) {
      throw new Error(`they are more than ${MAX_FILES} files or 64 MiB`);
    }
    if (info.isDirectory) {
      for (const child of reader.names(path)) {
        if (child !== "__pycache__") await add(`${path}/${child}`, true);
      }
      return;
    }
    const bytes = readBytes(path) ?? new Uint8Array();
    files.set(name, { bytes, executable: ((info.mode ?? 0) & 0o100) !== 0 });
    for (const named of await namedIn(path, toText(bytes))) await add(named);
  }

  async function namedIn(path: string, text: string): Promise<string[]> {
    const beside = (name: string): string => resolvePath(name, { ...machine, cwd: dirname(path) });
    const runBy = (line: string): string[] =>
      scriptsNamedBy(line, { ...machine, cwd: project }).map((named) => named.path);
    if (SCRIPT_ENDING.test(path) || text.startsWith("#!")) {
      return helpersMentionedIn(text).map(beside);
    }
    return (await hooksIn(path, text)).flatMap(({ source, command = "", command_windows = "" }) => [
      ...source ? [beside(source)] : [],
      ...runBy(command),
      ...[command, command_windows].map(asPosix).flatMap(runBy),
    ]);
  }

  if (!attempt(() => reader.stat(`${project}/.nxt`))) return files;
  await add(`${project}/${PROJECT_CONFIG}`);
  await add(`${project}/${PROJECT_HOOKS}`, true);
  return new Map([...files].sort(([a], [b]) => a < b ? -1 : 1));
}

/** Read by the parsers that will later run them, so that nothing that they name is missed. */
async function hooksIn(path: string, text: string): Promise<HookKeys[]> {
  if (path.endsWith(`/${PROJECT_CONFIG}`)) {
    return [...parseConfig(text, {}).parts].flatMap(([table, keys]) =>
      table.startsWith("hooks.") ? keys as HookKeys : []
    );
  }
  if (/\.toml$/i.test(path)) return [...parseManifest(text).parts.values()];
  if (!/\.(md|ya?ml)$/i.test(path)) return [];
  const { parseFrontMatter } = await import("../front_matter.ts");
  return [
    ...parseFrontMatter(text, { path, name: "any", spelling: "before_tool", style: "front matter" })
      .parts.values(),
  ];
}

/** Names that a script may load from beside itself: `lib/common.sh`, `./rules.json`, `import policy`. */
function helpersMentionedIn(script: string): string[] {
  const paths = script.split(/[^\w./-]+/).filter((word) =>
    SCRIPT_ENDING.test(word) || /\w\.(json|txt|conf)$/.test(word)
  );
  const modules = [...script.matchAll(/^(?:from|import) ([\w.]+)/gm)].map(([, name = ""]) =>
    name.replaceAll(".", "/")
  );
  // "$HERE/lib.sh" leaves "HERE/lib.sh", and "$(dirname "$0")/lib.sh" leaves "/lib.sh".
  const names = paths.flatMap((path) => [path, path.replace(/^\w*\//, "")]).filter((path) =>
    !path.startsWith("/")
  );
  // JavaScript may leave an ending out, and TypeScript may write ".js" for ".ts".
  const imports = [
    ...script.matchAll(/(?:from|import|require)[ (]+["'](\.\.?\/[^"'\n]+?)(?:\.js)?["']/g),
  ]
    .flatMap(([, path]) => [".ts", ".js", "/index.ts", "/index.js"].map((ending) => path + ending));
  return [
    ...new Set([
      ...names,
      ...imports,
      ...modules.flatMap((name) => [`${name}.py`, `${name}/__init__.py`]),
    ]),
  ]
    .slice(0, 200);
}
