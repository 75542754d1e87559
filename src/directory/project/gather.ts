// Which files of a project trust covers. Nothing here runs any of them.
import { textOf } from "../../core/json.ts";
import { dirname, isInside, resolvePath } from "../../core/paths.ts";
import { attempt, readBytes, toText } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";
import { parseManifest } from "../manifest.ts";
import type { Reader } from "../reader.ts";
import { asPosix, scriptsNamedBy } from "./scripts.ts";

export const PROJECT_HOOKS = ".nxt/hooks.d";
export const PROJECT_CONFIG = ".nxt/hooks.toml";

export interface ProjectFile {
  readonly bytes: Uint8Array;
  readonly executable: boolean;
}

const MOST_FILES = 2000;
const MOST_BYTES = 64 * 1024 * 1024;
const SCRIPT_ENDING = /\.((ba|z)?sh|py|[cm]?[jt]s|ps1|rb|pl)$/;

/** `.nxt/hooks.d`, `.nxt/hooks.toml`, the scripts that they name and those scripts' helpers, by path in the project. */
export function gatherProjectFiles(project: string, machine: Machine, reader: Reader): Map<string, ProjectFile> {
  const files = new Map<string, ProjectFile>();
  let entries = 0;
  let size = 0;

  function add(path: string, withContents = false): void {
    const name = path.slice(project.length + 1);
    // What a package manager installs is not the project's own, and would not run apart from its neighbours.
    const installed = !withContents && /(^|\/)(node_modules|\.?venv)\//.test(name);
    if (!isInside(path, project) || files.has(name) || installed) return;
    const info = attempt(() => reader.stat(path));
    if (!info?.isFile && !(info?.isDirectory && withContents)) return;
    size += info.size;
    if (++entries > MOST_FILES || size > MOST_BYTES) {
      throw new Error(`they are more than ${MOST_FILES} files or 64 MiB`);
    }
    if (info.isDirectory) {
      for (const child of reader.names(path)) if (child !== "__pycache__") add(`${path}/${child}`, true);
      return;
    }
    const bytes = readBytes(path) ?? new Uint8Array();
    files.set(name, { bytes, executable: ((info.mode ?? 0) & 0o100) !== 0 });
    for (const named of namedIn(path, toText(bytes))) add(named);
  }

  function namedIn(path: string, text: string): string[] {
    const beside = (name: string): string => resolvePath(name, { ...machine, cwd: dirname(path) });
    const runBy = (line: string): string[] =>
      scriptsNamedBy(line, { ...machine, cwd: project }).map((named) => named.path);
    if (path.endsWith(".toml")) {
      return [...parseManifest(text).parts.values()].flatMap((
        { source, command, command_windows },
      ) => [...source ? [beside(source)] : [], ...runBy(textOf(command)), ...runBy(asPosix(textOf(command_windows)))]);
    }
    if (/\.(md|ya?ml)$/.test(path)) return runBy(asPosix(text.split(/^---\s*$/m)[2] ?? ""));
    return SCRIPT_ENDING.test(path) || text.startsWith("#!") ? helpersMentionedIn(text).map(beside) : [];
  }

  add(`${project}/${PROJECT_CONFIG}`);
  add(`${project}/${PROJECT_HOOKS}`, true);
  return new Map([...files].sort(([a], [b]) => a < b ? -1 : 1));
}

/** Names that a script may load from beside itself: `lib/common.sh`, `./rules.json`, `import policy`. */
function helpersMentionedIn(script: string): string[] {
  const paths = script.split(/[^\w./-]+/).filter((word) =>
    SCRIPT_ENDING.test(word) || /\w\.(json|txt|conf)$/.test(word)
  );
  const modules = [...script.matchAll(/^(?:from|import) ([\w.]+)/gm)].map(([, name = ""]) => name.replaceAll(".", "/"));
  // "$HERE/lib.sh" leaves "HERE/lib.sh", and "$(dirname "$0")/lib.sh" leaves "/lib.sh".
  const names = paths.flatMap((path) => [path, path.replace(/^\w*\//, "")]).filter((path) => !path.startsWith("/"));
  return [...new Set([...names, ...modules.flatMap((name) => [`${name}.py`, `${name}/__init__.py`])])].slice(0, 200);
}
