// Which files of a hooks.d are hooks, judged by their names. Others are helpers.
import { type EventName, EVENTS, HOOK_EVENT_NAMES, parseEvent } from "../core/events.ts";
import { lookUp, messageOf } from "../core/json.ts";
import { basename, extname } from "../core/paths.ts";
import { DIALECT_EVENTS } from "../harnesses/dialects.ts";
import { HARNESS_IDS } from "../harnesses/mod.ts";
import { attempt, isFolder, stat } from "../system/files.ts";
import { brokenLinkAt } from "../system/links.ts";
import { readStart } from "../system/read_start.ts";
import type { LoadContext } from "./load_context.ts";
import { closest } from "./validate.ts";

export interface HookFile {
  readonly path: string;
  readonly style: "manifest" | "script" | "front matter" | "typed" | "stray";
  /** What the hook is called unless it says otherwise. */
  readonly name: string;
  /** The event's name, as the file or its folder spells it. */
  readonly spelling?: string;
  /** Why a stray file, which looks meant as a hook, is not one. */
  readonly why?: string;
}

const SPELLINGS = [...EVENTS, ...Object.values(HOOK_EVENT_NAMES), ...Object.keys(DIALECT_EVENTS)];
const TYPED = /(^|\.)hook\.m?[jt]s$/;
const FRONT_MATTER = /\.(md|ya?ml)$/i;
const SCRIPT = /\.(sh|bash|py|ps1|[cm]?[jt]s)$/i;
const WINDOWS_PROGRAM = /\.(cmd|bat|exe)$/i;
const OTHER_CODE = /^[^.]*$|\.(zsh|fish|ksh|rb|pl|php|lua|nu|awk|go|rs|[jt]sx|cmd|bat|exe)$/i;
/** What editors, package managers and people put aside. */
const NEVER_A_HOOK = [
  /^[._#]|~$/,
  /\.(bak|old|orig|rej|swp|tmp|nxt-tmp|off|disabled|sample|example|dpkg-\w+|rpm\w+|d\.ts)$/i,
  /^((readme|licen[cs]e)(\.(md|txt|rst))?|node_modules)$/i,
  // Finder's folder icon, and Explorer's files.
  /^(Icon\r|Thumbs\.db|desktop\.ini)$/i,
];
export const HELPER = 'If it is a helper, start its name with "_"';

/** Whether a name marks a file as no hook, or as the copy (`a.sh.save`) or test of a sibling. */
export function isSetAside(name: string, siblings: readonly string[]): boolean {
  const tested = /^test_(.+)\.\w+$|^(.+)[._](?:test|spec)\.\w+$/.exec(name)?.slice(1).join("");
  return NEVER_A_HOOK.some((pattern) => pattern.test(name)) ||
    siblings.some((other) =>
      (tested && isCode(other) && stemOf(other) === tested) ||
      (name.startsWith(`${other}.`) && other.includes("."))
    );
}

export function isCode(path: string): boolean {
  return extname(path) !== "" && (SCRIPT.test(path) || OTHER_CODE.test(path));
}

/** Tells a typed hook by its text. Run as a script, it would end at once with no objection. */
export function isTypedHook(path: string, text: string): boolean {
  return /\.m?[jt]s$/.test(path) && /^export default\b/m.test(text) &&
    /[{,]\s*(\/\/.*\s*)*(async )?run\s*[(:]/.test(text);
}

export function eventNamed(spelling: string): EventName | undefined {
  if (spelling.includes(":") && !HARNESS_IDS.includes(spelling.split(":")[0]!)) return undefined;
  return lookUp(DIALECT_EVENTS, spelling) ?? parseEvent(spelling);
}

/** A source comes before what was built from it. */
export function typedHookIn(names: readonly string[]): string | undefined {
  return ["hook.ts", "hook.mts", "hook.js", "hook.mjs"].find((name) => names.includes(name));
}

/** In the order of their names. */
export function hookFilesIn(folder: string, context: LoadContext): HookFile[] {
  return namesIn(folder, context).flatMap((name, _, names): HookFile[] => {
    const path = `${folder}/${name}`;
    // Editors and macOS leave hidden files beside the real ones.
    if (/\.toml$/i.test(name)) {
      return /^\.[#_]/.test(name) ? [] : [{ path, name, style: "manifest" }];
    }
    if (isSetAside(name, names)) return [];
    if (isFolder(path)) return inSubfolder(path, name, context);
    if (TYPED.test(name)) {
      return [{ path, name: name.replace(/(\.hook)?\.\w+$/, ""), style: "typed" }];
    }
    const stem = stemOf(name);
    if (eventNamed(stem)) return underEvent({ path, name: stem, spelling: stem }, context);
    if (FRONT_MATTER.test(name) && namesItsEvents(path, context)) {
      return [{ path, name: stem, style: "front matter" }];
    }
    if (/\.hooks\.m?[jt]s$/.test(name)) {
      return stray(path, 'a typed hook\'s name ends in ".hook.ts"');
    }
    return [SCRIPT, FRONT_MATTER, OTHER_CODE].some((kind) => kind.test(name))
      ? nearMiss(path, stem)
      : [];
  });
}

function inSubfolder(folder: string, id: string, context: LoadContext): HookFile[] {
  const names = namesIn(folder, context).filter((name, _, all) => !isSetAside(name, all));
  const own = typedHookIn(names);
  // A typed hook's id may happen to be an event's name. What lies beside it is still its own.
  if (!eventNamed(id)) {
    return own ? [{ path: `${folder}/${own}`, name: id, style: "typed" }] : nearMiss(folder, id);
  }
  return names.flatMap((name): HookFile[] => {
    const path = `${folder}/${name}`;
    const file = { path, name: `${id}/${stemOf(name).replace(/\.hook$/, "")}`, spelling: id };
    if (name === own) return [{ ...file, name: id, style: "typed" }];
    if (own && /\.[cm]?[jt]s$/.test(name) && !/\.hook\.\w+$/.test(name)) return [];
    if (isFolder(path)) {
      return inSubfolder(path, `${id}/${name}`, context).filter(({ style }) => style === "typed");
    }
    return TYPED.test(name) ? [{ ...file, style: "typed" }] : underEvent(file, context);
  });
}

function underEvent(file: Omit<HookFile, "style">, context: LoadContext): HookFile[] {
  const { path } = file;
  const name = basename(path);
  if (FRONT_MATTER.test(name)) return [{ ...file, style: "front matter" }];
  if (
    /\.m?[jt]s$/.test(name) && isTypedHook(path, attempt(() => context.reader.text(path)) ?? "")
  ) {
    return [{ ...file, style: "typed" }];
  }
  const known = SCRIPT.test(name) ||
    (context.machine.os === "windows" && WINDOWS_PROGRAM.test(name));
  if (known || startsItself(path, context)) return [{ ...file, style: "script" }];
  return OTHER_CODE.test(name)
    ? stray(path, `nothing says what runs it. Give it a #! line. ${HELPER}`)
    : [];
}

function startsItself(path: string, { reader }: LoadContext): boolean {
  const bare = extname(path) === "";
  // A data file is not watched: a hook may write to it on every event.
  if (bare || OTHER_CODE.test(path)) reader.watch(path);
  return attempt(() => {
    const info = stat(path);
    if (!info?.isFile) return false;
    if (bare && (info.mode ?? 0) & 0o111) return true;
    return readStart(path, 8).startsWith("#!");
  }) ?? false;
}

function namesItsEvents(path: string, { reader }: LoadContext): boolean {
  const text = attempt(() => reader.stat(path)?.isFile ? reader.text(path) : "") ?? "";
  return /^---/m.test(text) && /^\s*(events?|tools|matchers?)\s*:/m.test(text) &&
    (/^\s*---/.test(text) || /^events?\s*:/m.test(text));
}

function nearMiss(path: string, stem: string): HookFile[] {
  const bare = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, "");
  const typed = bare(stem);
  // Too many words are near "stop", or are the start of a longer name.
  const alike = SPELLINGS.filter((name) =>
    bare(name).length < 6 ? bare(name) === typed : Math.abs(bare(name).length - typed.length) <= 2
  );
  const guess = closest(typed, alike.map(bare));
  const meant = alike.find((name) => bare(name) === guess);
  if (meant) return stray(path, `"${stem}" is not an event. Did you mean "${meant}"? ${HELPER}`);
  const begun = SPELLINGS.find((name) => name.length > 8 && new RegExp(`^${name}[._-]`).test(stem));
  return begun
    ? stray(path, `several hooks for one event go into a folder named "${begun}". ${HELPER}`)
    : [];
}

function stray(path: string, why: string): HookFile[] {
  return [{ path, name: "", style: "stray", why }];
}

export function stemOf(name: string): string {
  return name.replace(/\.\w+$/, "");
}

function namesIn(folder: string, context: LoadContext): string[] {
  try {
    const names = context.reader.names(folder);
    return brokenLinkAt(folder) ? context.lastGood.namesIn(folder) : names;
  } catch (error) {
    context.problems.push({
      file: folder,
      severity: "error",
      message: `cannot be read: ${messageOf(error)}`,
    });
    return context.lastGood.namesIn(folder);
  }
}
