// What each import changed, so that it can be undone. It holds no copy of a settings file, which may have keys in it.
import { objectOf, parseJson } from "../../core/json.ts";
import { readText } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";
import type { Edit } from "../../system/settings/edit.ts";
import type { Reversal } from "../../system/settings/reversal.ts";
import type { Handler } from "../../harnesses/shared/handlers.ts";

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
