// What each import changed, so that it can be undone. It holds no copy of a settings file, which may have keys in it.
import { objectOf, parseJson } from "../../core/json.ts";
import { readText } from "../../system/files.ts";
import { sha256 } from "../../system/hash.ts";
import type { Machine } from "../../system/machine.ts";
import type { Edit } from "../../system/settings/edit.ts";
import type { Handler } from "./found.ts";

/** Gives a text's earlier bytes, while nobody else has changed it. */
export interface Reversal {
  readonly hash: string;
  /** Where, how many characters to replace, and with what. */
  readonly patch: readonly (readonly [at: number, count: number, text: string])[];
}

export interface SettingsChange {
  readonly file: string;
  readonly handlers: readonly Handler[];
  readonly reversal: Reversal;
  /** Codex's config.toml, and how it spells `file`. */
  readonly trust?: {
    readonly config: string;
    readonly spelling: string;
    readonly reversal: Reversal;
  };
}

export interface Import {
  readonly manifests: readonly { readonly path: string; readonly hash: string }[];
  readonly settings: readonly SettingsChange[];
  readonly renames: readonly { readonly file: string; readonly aside: string }[];
  /** Made for the above, and removed with them where empty. */
  readonly folders: readonly string[];
  /** The project whose trust took the import in, and whether it was trusted before. */
  readonly project?: { readonly path: string; readonly wasTrusted: boolean };
}

function recordFile(machine: Machine): string {
  return `${machine.folder("state")}/imports.json`;
}

/** Oldest first. */
export function readImports(machine: Machine): Import[] {
  const text = readText(recordFile(machine));
  if (text === undefined) return [];
  const { version, imports } = objectOf(parseJson(text));
  if (version === 1 && Array.isArray(imports)) return imports;
  throw new Error(`${recordFile(machine)} is damaged, or was written by a newer nxthooks`);
}

export function recording(imports: readonly Import[], machine: Machine): Edit {
  return {
    path: recordFile(machine),
    text: imports.length > 0 ? JSON.stringify({ version: 1, imports }) : undefined,
  };
}

export async function reversalOf(before: string, after: string): Promise<Reversal> {
  const { diffArrays } = await import("diff");
  const patch: [number, number, string][] = [];
  let at = 0;
  for (const { added, removed, value } of diffArrays(pieces(after), pieces(before))) {
    const text = value.join("");
    if (added || removed) patch.push(added ? [at, 0, text] : [at, text.length, ""]);
    if (!added) at += text.length;
  }
  return { hash: await sha256(after), patch };
}

/** Lines, and the members within one, so that a file on a single line is not stored whole. */
function pieces(text: string): string[] {
  return text.split(/([\r\n,{}[\]])/).filter(Boolean);
}

export async function reversed(
  text: string,
  { hash, patch }: Reversal,
): Promise<string | undefined> {
  if (await sha256(text) !== hash) return undefined;
  return patch.reduceRight(
    (next, [at, count, old]) => next.slice(0, at) + old + next.slice(at + count),
    text,
  );
}
