import type { Action, Tier } from "../core/hook.ts";
import { messageOf } from "../core/json.ts";
import type { LastGood } from "./last_good.ts";
import { parseManifest } from "./manifest.ts";
import type { Entry } from "./schema.ts";

/** A hook as some file declares it, before config.toml has had its say. */
export interface Declared {
  readonly entry: Entry;
  readonly tier: Tier;
  readonly origin: string;
  /** For a hook whose entry names no source, command or fixed answer. */
  readonly action?: Action;
}

/** The hooks of one `hooks.d`, in the order of their files' names. */
export async function readHooksFolder(folder: string, tier: Tier, files: LastGood): Promise<Declared[]> {
  const declared: Declared[] = [];
  for (const name of namesIn(folder, files)) {
    const origin = `${folder}/${name}`;
    if (!/\.toml$/i.test(name)) continue;
    for (const entry of (await files.read(origin, parseManifest)).values()) declared.push({ entry, tier, origin });
  }
  return declared;
}

function namesIn(folder: string, files: LastGood): string[] {
  try {
    // Editors and macOS leave hidden files beside the real ones.
    return files.reader.names(folder).filter((name) => !/^\.[#_]/.test(name));
  } catch (error) {
    files.problems.push({ file: folder, severity: "error", message: `cannot be read: ${messageOf(error)}` });
    return [];
  }
}
