// What a hook runs from outside its reviewed copy. An agent or a pull could change that code, so
// the user is told of it, and such a hook cannot approve a call.
import type { Action, Hook } from "../../core/hook.ts";
import { dirname, extname, isInside, relative } from "../../core/paths.ts";
import { anyOf } from "../../core/regex.ts";
import { attempt, readText, stat } from "../../system/files.ts";
import { isProjectRunner } from "../../shell/mod.ts";
import type { Copy } from "../copies.ts";
import type { LoadContext } from "../load_context.ts";
import { Reader } from "../reader.ts";
import { type Code, codeRunBy } from "./command_line.ts";
import {
  climbsIn,
  computesNames,
  filesAt,
  helpersOf,
  isScript,
  locatesItself,
  pathsMentionedIn,
  type Script,
  SCRIPT_ENDING,
} from "./helpers.ts";
import { actionFromCopy, linePlaceOf, placeOfHook, type RunPlace } from "./scripts.ts";

interface Pinning {
  /** What the hook runs that is not in the copy, for people to read. */
  readonly unpinned: readonly string[];
  /** The scripts in the copy that it reaches. */
  readonly scripts: readonly Script[];
}

/** What the system's package manager or an administrator has installed. */
const SYSTEM_FOLDER = /^\/(usr|s?bin|opt|nix|snap|etc|dev)\/|^\w:\/(Program Files|Windows)/i;
const SHELL_SCRIPT = /^#!.*\b(ba|da|z|k)?sh\b/;
const STARTS_CODE = anyOf([
  /subprocess|os\.(system|popen|exec)|runpy|importlib/,
  /\bexec(File|Sync|FileSync)?\(|spawn|Deno\.Command|\bsystem\(/,
  /\b(import|require)\([^"']/,
]);
/** The first word of a string that starts a list or a call's arguments. */
const PROGRAM_IN_TEXT = /[[(]\s*["'`]([\w-]{1,30})["'`\s]/g;
const MODULE_PATH_CHANGE = /sys\.path\.(insert|append).*/g;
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
  const paths = new Set<string>();
  const scripts: Script[] = [];

  function take(code: Code): void {
    if (code.kind === "inline") inlineCodeIn(code.text, copies[0]!, place).forEach(take);
    else if (code.kind !== "script") unpinned.add(code.text);
    else if (copyAround(code.path)) paths.add(code.path);
    else if (isInside(code.path, place.project)) unpinned.add(relative(place.project, code.path));
    else if (!SYSTEM_FOLDER.test(code.path)) unpinned.add(code.path);
  }

  codeOf(action, place).forEach(take);
  for (const path of paths) {
    const root = copyAround(path)!;
    const script = { path, text: attempt(() => readText(path)) ?? "", root };
    if (!isScript(path, script.text) && !isShell(script)) continue;
    const { named, neighbours } = helpersOf(script, new Reader());
    const loaded = computesNames(script.text) ? [...named, ...neighbours] : named;
    loaded.forEach((helper) => paths.add(helper));
    (isShell(script) ? shellCodeIn(script, place) : workTreeCodeIn(script, place)).forEach(take);
    scripts.push(script);
  }
  return { unpinned: [...unpinned], scripts };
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
  const loadsModules = (text.match(MODULE_PATH_CHANGE) ?? [])
    .some((change) => !climbsIn(text).some(({ line }) => line.includes(change)));
  const modules: Code[] = loadsModules ? [{ kind: "unknown", text: "modules on sys.path" }] : [];
  if (!STARTS_CODE.test(text)) return modules;
  const runners = [...text.matchAll(PROGRAM_IN_TEXT)].map(([, program = ""]) => program)
    .filter(isProjectRunner).map((runner): Code => ({ kind: "runner", text: runner }));
  return [...modules, ...runners, ...workTreeFilesIn(text, script, project)];
}

/** A program that is given as text imports from the folder that it starts in. */
function inlineCodeIn(text: string, root: string, place: RunPlace): Code[] {
  const names = [...text.matchAll(INLINE_IMPORT)]
    .flatMap(([, name]) => MODULE_ENDINGS.map((ending) => name + ending));
  const modules = filesAt(place.project, names);
  return [
    ...modules.map((path): Code => ({ kind: "script", path })),
    ...workTreeCodeIn({ path: `${root}/-`, text, root }, place),
  ];
}

/** The programs of the project that a text names by their paths from its top. */
function workTreeFilesIn(text: string, script: Script, project: string): Code[] {
  const findsNeighbours = locatesItself(script.text) || /\.[cm]?[jt]s$/.test(script.path);
  const words = pathsMentionedIn(text).filter((word) => !word.includes("../"));
  const names = words.flatMap((word) => [word, word.replace(/^\w*\//, "")]);
  const folder = dirname(script.path);
  const own = [
    relative(script.root, script.path),
    ...findsNeighbours ? filesAt(folder, names).map((file) => relative(folder, file)) : [],
  ];
  return filesAt(project, names)
    .filter((path) => isProgram(path) && !own.includes(relative(project, path)))
    .map((path): Code => ({ kind: "script", path }));
}

function isProgram(file: string): boolean {
  return SCRIPT_ENDING.test(file) || ((stat(file)?.mode ?? 0) & 0o100) !== 0;
}

export function describeUnpinned(unpinned: readonly string[]): string {
  return `it runs ${unpinned.join(", ")}, which ${unpinned.length > 1 ? "are" : "is"} not pinned`;
}
