// Taking our entries out of a file does not always give its old bytes: an empty list of the user's goes too, and a key
// that we had to add stays. So each edit notes that difference (and never a copy of the file, which may hold keys).
import { listOf } from "../../core/json.ts";
import { lstat, realPath, stat } from "../files.ts";
import { sha256 } from "../hash.ts";
import { readStore } from "../store.ts";
import type { Machine } from "../machine.ts";
import { type Edit, ensureFile, ensureGone, stagedCopies } from "./edit.ts";
import { splice } from "./syntax.ts";

export interface EditContext {
  readonly machine: Machine;
  /** Folders and settings files that exist only because `install` made them. */
  readonly created: ReadonlySet<string>;
}

/** A file's text, and the same text with all that is ours taken out. */
export interface SharedFileText {
  readonly text: string;
  readonly bare: string;
}

type Patch = [start: number, end: number, text: string][];

async function noteFile(file: string, { machine }: EditContext): Promise<string> {
  return `${machine.folder("state")}/originals/${(await sha256(file)).slice(0, 16)}.json`;
}

export async function wasEdited(file: string, context: EditContext): Promise<boolean> {
  return lstat(await noteFile(file, context)) !== undefined;
}

/** The file as it was before our first edit, unless someone has changed it since. */
async function original(file: string, bare: string, context: EditContext): Promise<string> {
  const note = readStore(await noteFile(file, context));
  if (note.version !== 1 || note.bare !== await sha256(bare)) return bare;
  return (listOf(note.patch) as Patch).reduceRight(
    (text, [start, end, old]) => splice(text, [start, end], old),
    bare,
  );
}

async function patchBetween(from: string, to: string): Promise<Patch> {
  const patch: Patch = [];
  let at = 0;
  for (
    const { added, removed, value } of from === to ? [] : (await import("diff")).diffChars(from, to)
  ) {
    if (added) patch.push([at, at, value]);
    else if (removed) patch.push([at, at += value.length, ""]);
    else at += value.length;
  }
  return patch;
}

/** The path that a write creates: through a dangling link, its target. */
export function landingPath(file: string): string {
  return lstat(file)?.isSymlink ? realPath(file) : file;
}

function guestEdit(file: string, { seen, text }: { seen: string; text?: string }): Edit {
  const info = stat(file);
  // A rename would get past the mode, which is the user's way to say "leave this alone".
  if (info && ((info.mode ?? 0o200) & 0o200) === 0) {
    throw new Error(`${file}: the file is read-only`);
  }
  return { path: text === undefined ? landingPath(file) : file, text, seen: info ? seen : null };
}

export async function editSharedFile(
  file: string,
  { before, after }: { before: SharedFileText; after: SharedFileText },
  context: EditContext,
): Promise<Edit[]> {
  if (after.text === before.text) return [];
  const patch = await patchBetween(after.bare, await original(file, before.bare, context));
  const note = JSON.stringify({ version: 1, file, bare: await sha256(after.bare), patch });
  return [
    ...ensureFile(await noteFile(file, context), note),
    guestEdit(file, { seen: before.text, text: after.text }),
  ];
}

/** `vacant` says that nothing but what we added is left. Such a file goes, if we made it. */
export async function restoreSharedFile(
  file: string,
  { text, bare, vacant }: SharedFileText & { vacant: boolean },
  context: EditContext,
): Promise<Edit[]> {
  const leftovers = ensureGone(...stagedCopies(file), await noteFile(file, context));
  const restored = await original(file, bare, context);
  const goes = vacant && stat(file) && context.created.has(landingPath(file));
  if (!goes && (restored === text || !stat(file))) return leftovers;
  return [guestEdit(file, { seen: text, text: goes ? undefined : restored }), ...leftovers];
}
