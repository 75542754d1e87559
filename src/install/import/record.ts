// What each import changed, so that it can be undone. It holds no copy of a settings file, which
// may have keys in it.
import { objectOf, parseJson } from "../../core/json.ts";
import { readText } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";
import type { Edit } from "../../system/settings/edit.ts";
import type { Reversal } from "../../system/settings/reversal.ts";
import type { Handler } from "../../harnesses/shared/handlers.ts";

export interface SettingsChange {
  readonly file: string;
  /** The project that the file belongs to. Where it is absent, that may be the import's. */
  readonly project?: string;
  readonly handlers: readonly Handler[];
  readonly reversal: Reversal;
  /** The harness's record of trust, and how it spells `file`. */
  readonly trust?: {
    /** Absent in records from the time when only one harness kept such a record. */
    readonly harness?: string;
    readonly config: string;
    readonly spelling: string;
    readonly reversal: Reversal;
  };
}

export interface Import {
  readonly manifests: readonly { readonly path: string; readonly hash: string }[];
  readonly settings: readonly SettingsChange[];
  readonly renames: readonly { readonly file: string; readonly aside: string }[];
  /** The collections that were made of installed plugins. */
  readonly collections?: readonly { readonly name: string; readonly source: string }[];
  /** The folders that were made for these files. They go with them where they are empty. */
  readonly folders: readonly string[];
  /** The project whose trust took the import in, and whether it was trusted before. */
  readonly project?: { readonly path: string; readonly wasTrusted: boolean };
}

function recordFile(machine: Machine): string {
  return `${machine.folder("state")}/imports.json`;
}

/** The imports so far, oldest first. */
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
