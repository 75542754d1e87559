// Editing a file that belongs to another program. Taking our entries out again does not always give
// the old bytes: an empty list of the user's goes too, and a key that we had to add stays. So each
// edit keeps a note of that difference.
import { lstat, realPath, stat } from "../files.ts";
import { sha256 } from "../hash.ts";
import type { Machine } from "../machine.ts";
import { readStore } from "../store.ts";
import { type Edit, ensureFile, ensureGone, stagedCopies } from "./edit.ts";
import { reversalOf, reversed } from "./reversal.ts";

export interface EditContext {
  readonly machine: Machine;
  /** Folders and settings files that exist only because `install` made them. */
  readonly created: ReadonlySet<string>;
}

export interface SharedFileText {
  readonly text: string;
  /** The same text with all that is ours taken out. */
  readonly bare: string;
}

/** The stored way from a file's bare text to the text that it had before our first edit. */
interface Note {
  readonly version: 1;
  readonly file: string;
  /** The hash of the bare text. */
  readonly bare: string;
  readonly patch: readonly (readonly [start: number, end: number, text: string])[];
}

async function noteFile(file: string, { machine }: EditContext): Promise<string> {
  return `${machine.folder("state")}/originals/${(await sha256(file)).slice(0, 16)}.json`;
}

async function makeNote(file: string, original: string, bare: string): Promise<Note> {
  const { hash, patch } = await reversalOf(original, bare);
  const spans = patch.map(([at, count, text]) => [at, at + count, text] as const);
  return { version: 1, file, bare: hash, patch: spans };
}

/** The file as it was before our first edit. Where someone has changed it since, its bare text. */
async function originalOf(file: string, bare: string, context: EditContext): Promise<string> {
  const { version, bare: hash, patch: spans } = readStore<Note>(await noteFile(file, context));
  if (version !== 1 || !hash || !Array.isArray(spans)) return bare;
  const patch = spans.map(([start, end, text]) => [start, end - start, text] as const);
  return await reversed(bare, { hash, patch }) ?? bare;
}

export async function wasEdited(file: string, context: EditContext): Promise<boolean> {
  return lstat(await noteFile(file, context)) !== undefined;
}

/** The path that a write creates: through a dangling link, its target. */
export function landingPath(file: string): string {
  return lstat(file)?.isSymlink ? realPath(file) : file;
}

function sharedEdit(file: string, { seen, text }: { seen: string; text?: string }): Edit {
  const path = text === undefined ? landingPath(file) : file;
  return { path, text, seen: stat(file) ? seen : null };
}

export async function editSharedFile(
  file: string,
  { before, after }: { before: SharedFileText; after: SharedFileText },
  context: EditContext,
): Promise<Edit[]> {
  if (after.text === before.text) return [];
  const note = await makeNote(file, await originalOf(file, before.bare, context), after.bare);
  return [
    ...ensureFile(await noteFile(file, context), JSON.stringify(note)),
    sharedEdit(file, { seen: before.text, text: after.text }),
  ];
}

/** Takes what is ours out of a file. One that holds `onlyOurs` is deleted, if we made it. */
export async function restoreSharedFile(
  file: string,
  { text, bare, onlyOurs }: SharedFileText & { onlyOurs: boolean },
  context: EditContext,
): Promise<Edit[]> {
  const leftovers = ensureGone(...stagedCopies(file), await noteFile(file, context));
  if (!stat(file)) return leftovers;
  if (onlyOurs && context.created.has(landingPath(file))) {
    return [sharedEdit(file, { seen: text }), ...leftovers];
  }
  const original = await originalOf(file, bare, context);
  if (original === text) return leftovers;
  return [sharedEdit(file, { seen: text, text: original }), ...leftovers];
}
