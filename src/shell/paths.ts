// Which file a word names.
import { expandHome, fromGitBash, MAX_PATH_LENGTH, resolvePath } from "../core/paths.ts";
import { escapeWildcards } from "../core/wildcards.ts";
import type { Context } from "./reading.ts";
import type { Folder } from "./scope.ts";
import { concat, isKnown, temporary, unknown, type Value } from "./value.ts";

/** Streams and sinks, which are no files. A disk under /dev is one. */
const STREAM = /^\/dev\/(null|zero|full|u?random|tty|std(in|out|err)|(fd|pts|tcp|udp)\/.*)$/;

export function isStream({ text, content }: Value, { reading }: Context): boolean {
  if (content || STREAM.test(text)) return true;
  return reading.place.os === "windows" && /^(nul|con):?$/i.test(text);
}

export function isAbsolute(text: string, { reading, language }: Context): boolean {
  const hasBackslashes = reading.place.os === "windows" || language !== "bash";
  return (hasBackslashes ? /^([/\\]|[a-z]:)/i : /^\//).test(text);
}

/** The shell has expanded `~` by now, so one that is left is part of a name. */
export function resolve(text: string, folder: Folder, context: Context): string {
  const { home } = context.reading.place;
  const hasDrive = context.language !== "bash" && /^[a-z]:/i.test(text);
  const os = hasDrive ? "windows" : context.reading.place.os;
  const path = context.language === "bash" ? fromGitBash(text, os) : text.replaceAll("\\", "/");
  return resolvePath(path.startsWith("~") ? `./${path}` : path, { os, home, cwd: folder.path });
}

export function folderValue({ path, left, doubtful }: Folder): Value {
  if (left) return left === "temporary" ? temporary("$PWD") : unknown("$PWD");
  return { text: path, others: doubtful && [] };
}

/** The same path, such that it means the same in any folder. */
export function anchored(value: Value, folder: Folder, context: Context): Value {
  const start = value.prefix ?? value.text;
  // In PowerShell it is the cmdlet that expands `~`, and not the shell.
  if (context.language === "powershell" && isKnown(value) && /^~([/\\]|$)/.test(start)) {
    return inHome(value, context.reading.place.home);
  }
  if (isAbsolute(start, context) || value.prefix === "") return value;
  return concat([folderValue(folder), { text: "/" }, value]);
}

export function inHome({ text, pattern }: Value, home: string): Value {
  return { text: expandHome(text, home), pattern: pattern && expandHome(pattern, home) };
}

export function folderAt(target: Value, from: Folder, context: Context): Folder {
  const value = anchored(target, from, context);
  if (value.temporary) return { path: from.path, left: "temporary" };
  if (!isKnown(value) || /[*?]/.test(value.pattern ?? "") || value.text.length > MAX_PATH_LENGTH) {
    return { path: from.path, left: "unknown" };
  }
  const path = resolve(value.text, from, context);
  return value.others || !context.reading.isFolder(path) ? { path, doubtful: true } : { path };
}

/** The folder before an anchored word's first wildcard, and the patterns for the names below it. */
export function splitPattern(value: Value, context: Context): { base: string; parts: string[] } {
  const names = value.text.split(context.language === "bash" ? "/" : /[/\\]/);
  const parts = (value.pattern ?? "").split("/");
  const first = parts.findIndex((part, at) => part !== escapeWildcards(names[at] ?? ""));
  const base = resolve(`${names.slice(0, first).join("/")}/`, context.scope.folder, context);
  return { base, parts: parts.slice(first) };
}
