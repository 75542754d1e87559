// Files that are no hooks by their name or place, though their text suggests that they should be.
import { basename, dirname, isInside } from "../core/paths.ts";
import { attempt, isFolder, namesIn, readText, stat } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import type { Problem } from "./directory.ts";
import {
  eventNamed,
  HELPER,
  hookFilesIn,
  isCode,
  isSetAside,
  isTypedHook,
  stemOf,
} from "./hook_files.ts";
import { LoadContext } from "./load_context.ts";
import { userFolder } from "./places.ts";
import { PROJECT_HOOKS } from "./project/gather.ts";

const MAX_TEXT_BYTES = 256 * 1024;
const MAX_DEPTH = 3;
const MANIFEST = /^\s*\[\[hook\]\]/m;
const SETTINGS = /"hooks"\s*:\s*\{\s*"[A-Z]\w+"\s*:\s*\[/;
const GUARD = /\bexit[ (]+2\b|tool_input|permissionDecision|CTX:/;
const NOT_SEARCHED = /^(\..*|node_modules|venv|__pycache__)$/;

interface Text {
  readonly path: string;
  readonly text: string;
  /** Marked as a helper, or put aside, itself or by its folder. */
  readonly quiet: boolean;
}

/** Guesses from text can be wrong, so these are shown on request, and never during a session. */
export function misplacedHooks(machine: Machine, project?: string): Problem[] {
  const folders = [userFolder(machine), ...project ? [`${project}/${PROJECT_HOOKS}`] : []];
  return folders.flatMap((folder) => {
    const known = hookFilesIn(folder, new LoadContext(machine)).map(({ path }) => path);
    return [...misplacedIn(folder, known), ...misplacedBeside(folder)];
  });
}

/** `known` are the files and folders that are hooks already, or have been reported. */
function misplacedIn(folder: string, known: readonly string[]): Problem[] {
  const texts = textsIn(folder, MAX_DEPTH);
  const settings = ["config.toml", "hooks.toml"].map((name) =>
    textAt(`${dirname(folder)}/${name}`)
  );
  const isMentioned = (path: string): boolean =>
    [
      ...settings,
      ...texts.filter((other) => other.path !== path && !/readme/i.test(basename(other.path))),
    ]
      .some(({ text }) => mentions(text, basename(path)));
  // What lies beside a typed hook in its folder is its own, such as a module built from it.
  const covered = known.map((one) =>
    /\/hook\.m?[jt]s$/.test(one) && dirname(one) !== folder ? dirname(one) : one
  );
  const isKnown = (path: string): boolean => covered.some((one) => isInside(path, one));
  return texts.filter(({ path, quiet }) => !quiet && !isKnown(path)).flatMap(({ path, text }) => {
    const code = isCode(path) || text.startsWith("#!");
    if (code && isMentioned(path)) return [];
    const why = whyStray(path, text, code);
    return why ? [stray(path, why)] : [];
  });
}

function whyStray(path: string, text: string, code: boolean): string | undefined {
  if (!attempt(() => stat(path))) return "it is a link to nothing";
  if (/\.(md|ya?ml)$/i.test(path)) {
    const declares = /^\s*---\s*\n(.*\n)*?(events?|tools)\s*:/.test(text);
    return declares
      ? `front matter is read at the top of hooks.d, or in an event's folder. ${HELPER}`
      : undefined;
  }
  if (MANIFEST.test(text)) {
    return 'a manifest stands at the top of hooks.d, and its name ends in ".toml"';
  }
  if (SETTINGS.test(text)) {
    return "these are a harness's settings. Leave them with it, and run `nxthooks import`";
  }
  if (!code) return undefined;
  if (isTypedHook(path, text)) {
    return `a typed hook is hooks.d/NAME.hook.ts or hooks.d/NAME/hook.ts. ${HELPER}`;
  }
  if (!GUARD.test(text)) return undefined;
  return "nothing names its event. Move it into a folder such as hooks.d/before_tool, " +
    `or make it a "source". ${HELPER}`;
}

/** Hooks that were put next to a hooks.d, and not into it. */
function misplacedBeside(folder: string): Problem[] {
  const parent = dirname(folder);
  const names = namesIn(parent);
  return names.filter((name) =>
    !/^(hooks\.d|(config|hooks)\.toml)$/.test(name) && !isSetAside(name, names)
  )
    .filter((name) => {
      const path = `${parent}/${name}`;
      const texts = /^hook/i.test(name) ? [textAt(path), ...textsIn(path, 1)] : [textAt(path)];
      return /\.hook\.m?[jt]s$/.test(name) || eventNamed(name) ||
        texts.some(({ path, text }) => path.endsWith(".toml") && MANIFEST.test(text));
    })
    .map((name) => stray(`${parent}/${name}`, `hooks are read only from ${folder}`));
}

function stray(file: string, why: string): Problem {
  return { file, severity: "error", message: `never runs: ${why}` };
}

function textAt(path: string, quiet = false): Text {
  const info = attempt(() => stat(path));
  const text = info?.isFile && info.size <= MAX_TEXT_BYTES ? attempt(() => readText(path)) : "";
  return { path, quiet, text: text ?? "" };
}

function textsIn(folder: string, depth: number, quiet = false): Text[] {
  const names = namesIn(folder);
  return names.filter((name) => !NOT_SEARCHED.test(name)).flatMap((name) => {
    const path = `${folder}/${name}`;
    const aside = quiet || isSetAside(name, names) || /^tests?$/.test(name);
    if (!isFolder(path)) return [textAt(path, aside)];
    return depth > 1 ? textsIn(path, depth - 1, aside) : [];
  });
}

function mentions(text: string, name: string): boolean {
  const stem = stemOf(name).replace(/\W/g, "\\$&");
  return text.includes(name.includes(".") ? name : `/${name}`) || text.includes(`"${name}"`) ||
    (text.includes(stemOf(name)) &&
      new RegExp(`\\b(import|from|require)\\b.{0,200}\\b${stem}\\b`).test(text));
}
