// What a hook runs from outside its reviewed copy. An agent or a pull could change that code, so
// the user is told of it, and such a hook cannot approve a call.
import type { Action, Hook } from "../../core/hook.ts";
import { dirname, extname, isInside, join, relative } from "../../core/paths.ts";
import { attempt, readText, stat } from "../../system/files.ts";
import { isProjectRunner } from "../../shell/mod.ts";
import type { Copy } from "../copies.ts";
import type { LoadContext } from "../load_context.ts";
import { Reader } from "../reader.ts";
import { type Code, codeRunBy } from "./command_line.ts";
import {
  anyOf,
  climbsIn,
  computesNames,
  helpersOf,
  isScript,
  locatesItself,
  pathsMentionedIn,
  type Script,
  SCRIPT_ENDING,
} from "./helpers.ts";
import { actionFromCopy, linePlaceOf, placeOfHook, type RunPlace } from "./scripts.ts";
import { surpriseIn } from "./surprises.ts";

export interface Pinning {
  /** What the hook runs that is not in the copy, for people to read. */
  readonly unpinned: readonly string[];
  /** Why one of its scripts would not behave in the copy as it does in the work tree. */
  readonly surprises: readonly string[];
}

/** What the system's package manager or an administrator has installed. */
const SYSTEM_FOLDER = /^\/(usr|s?bin|opt|nix|snap|etc|dev)\/|^\w:\/(Program Files|Windows)/i;
const SHELL_SCRIPT = /^#!.*\b(ba|da|z|k)?sh\b/;
const STARTS_CODE = anyOf(
  /subprocess|os\.(system|popen|exec)|runpy|importlib/,
  /\bexec(File|Sync|FileSync)?\(|spawn|Deno\.Command|\bsystem\(/,
  /\b(import|require)\([^"']/,
);
/** The first word of a string that starts a list or a call's arguments. */
const PROGRAM_IN_TEXT = /[[(]\s*["'`]([\w-]{1,30})["'`\s]/g;
const MODULE_PATH_CHANGE = /sys\.path\.(insert|append)/;
const INLINE_IMPORT = /\b(?:import|from|require)[ ("']+([\w./-]+)/g;
const MODULE_ENDINGS = ["", ".py", ".js", "/__init__.py"];
const COMMENT_LINE = /^[ \t]*(#|\/\/).*/gm;

/** The hook as it runs from its collection's copy or, with `trust`, from the project's. */
export function pinHook(hook: Hook, project: string, context: LoadContext, trust?: Copy): Hook {
  const { machine, problems } = context;
  const copies = [hook.collection?.folder, trust?.copy].filter((copy) => copy !== undefined);
  if (copies.length === 0) return hook;
  const place = placeOfHook(hook, project || machine.home, machine);
  const action = trust ? actionFromCopy(hook.action, trust, place) : hook.action;
  const { unpinned } = pinningOf(action, copies, place);
  if (unpinned.length === 0) return { ...hook, action };
  // A plugin's hooks may all approve, whether they mean to or not, and `add` has named these.
  if (hook.approve && !hook.collection) {
    const message = `hook "${hook.name}": "approve" has no effect: ${describeUnpinned(unpinned)}`;
    problems.push({ file: hook.origin, severity: "warning", message });
  }
  return { ...hook, action, unpinned, approve: false };
}

/** Follows an action that points into `copies` through all the scripts that it reaches. */
export function pinningOf(action: Action, copies: readonly string[], place: RunPlace): Pinning {
  const copyAround = (path: string): string | undefined => copies.find((it) => isInside(path, it));
  const unpinned = new Set<string>();
  const surprises = new Set<string>();
  const scripts = new Set<string>();

  function take(code: Code): void {
    if (code.kind === "inline") inlineCodeIn(code.text, copies[0]!, place).forEach(take);
    else if (code.kind !== "script") unpinned.add(code.text);
    else if (copyAround(code.path)) scripts.add(code.path);
    else if (isInside(code.path, place.project)) unpinned.add(relative(place.project, code.path));
    else if (!SYSTEM_FOLDER.test(code.path)) unpinned.add(code.path);
  }

  codeOf(action, place).forEach(take);
  for (const path of scripts) {
    const root = copyAround(path)!;
    const script = { path, text: attempt(() => readText(path)) ?? "", root };
    if (!isScript(path, script.text) && !isShell(script)) continue;
    const { named, neighbours } = helpersOf(script, new Reader());
    const loaded = computesNames(script.text) ? [...named, ...neighbours] : named;
    loaded.forEach((helper) => scripts.add(helper));
    (isShell(script) ? shellCodeIn(script, place) : workTreeCodeIn(script, place)).forEach(take);
    const surprise = surpriseIn(script, place.project);
    if (surprise) surprises.add(`${relative(root, path)} ${surprise}`);
  }
  return { unpinned: [...unpinned], surprises: [...surprises] };
}

function codeOf(action: Action, place: RunPlace): Code[] {
  if ("path" in action) return [{ kind: "script", path: action.path }];
  if (action.kind !== "command") return [];
  return [
    ...action.posix ? codeRunBy(action.posix, linePlaceOf(place, "bash")) : [],
    ...action.windows ? codeRunBy(action.windows, linePlaceOf(place, "powershell")) : [],
  ];
}

function isShell({ path, text }: Script): boolean {
  // A text with no ending and no #! line is run by the shell.
  const isBare = extname(path) === "" && !text.startsWith("#!") && !text.includes("\0");
  return isBare || /\.(ba|z)?sh$/.test(path) || SHELL_SCRIPT.test(text);
}

/** A path that a script builds is pinned when it leads to a file around the script itself. */
function shellCodeIn(script: Script, place: RunPlace): Code[] {
  const code = attempt(() => codeRunBy(script.text, linePlaceOf(place, "bash")));
  if (!code) return [{ kind: "unknown", text: "a script that is too long to read" }];
  return code.flatMap((one): Code[] => {
    if (one.kind !== "unknown") return [one];
    const inWorkTree = workTreeFilesIn(one.text, script, place.project);
    if (inWorkTree.length > 0) return inWorkTree;
    const isPath = one.text.includes("/") || SCRIPT_ENDING.test(one.text);
    return isPath && !locatesItself(script.text) ? [one] : [];
  });
}

/** A script in another language is not parsed. If it starts code at all, each mention counts. */
function workTreeCodeIn(script: Script, { project }: RunPlace): Code[] {
  const text = script.text.replace(COMMENT_LINE, "");
  const ownLines = new Set(climbsIn(text).map(({ line }) => line));
  const loadsModules = text.split("\n")
    .some((line) => MODULE_PATH_CHANGE.test(line) && !ownLines.has(line));
  const modules: Code[] = loadsModules ? [{ kind: "unknown", text: "modules on sys.path" }] : [];
  if (!STARTS_CODE.test(text)) return modules;
  const runners = [...text.matchAll(PROGRAM_IN_TEXT)].map(([, program = ""]) => program)
    .filter(isProjectRunner).map((runner): Code => ({ kind: "runner", text: runner }));
  return [...modules, ...runners, ...workTreeFilesIn(text, script, project)];
}

/** A program that is given as text imports from the folder that it starts in. */
function inlineCodeIn(text: string, root: string, place: RunPlace): Code[] {
  const modules = [...text.matchAll(INLINE_IMPORT)].flatMap(([, name]) =>
    MODULE_ENDINGS.map((ending) => join(place.project, name + ending)).filter(isFile)
  );
  return [
    ...modules.map((path): Code => ({ kind: "script", path })),
    ...workTreeCodeIn({ path: `${root}/-`, text, root }, place),
  ];
}

/** The programs of the project that a text names by their paths from its top. */
function workTreeFilesIn(text: string, script: Script, project: string): Code[] {
  const findsNeighbours = locatesItself(script.text) || /\.[cm]?[jt]s$/.test(script.path);
  return pathsMentionedIn(text).filter((word) => !word.includes("../")).flatMap((word) => {
    const names = [word, word.replace(/^\w*\//, "")];
    const isBeside = names.some((name) => isFile(join(dirname(script.path), name)));
    if (findsNeighbours && isBeside) return [];
    return names.map((name) => join(project, name))
      .filter((path) =>
        isProgram(path) && relative(project, path) !== relative(script.root, script.path)
      )
      .map((path): Code => ({ kind: "script", path }));
  });
}

function isFile(path: string): boolean {
  return attempt(() => stat(path))?.isFile === true;
}

function isProgram(path: string): boolean {
  return isFile(path) && (SCRIPT_ENDING.test(path) || ((stat(path)?.mode ?? 0) & 0o100) !== 0);
}

export function describeUnpinned(unpinned: readonly string[]): string {
  return `it runs ${unpinned.join(", ")}, which ${unpinned.length > 1 ? "are" : "is"} not pinned`;
}
