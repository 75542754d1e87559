// Which files a call gets linted: those that it names, and those that it was found to change.
import type { Call, ToolUse } from "../../core/call.ts";
import { basename, isInside } from "../../core/paths.ts";
import type { Linter } from "./linter.ts";
import { canRun, type LintContext, linterFor, readSource } from "./toolbox.ts";

/** Linters run side by side, one for each file. */
export const MAX_FILES = 20;

export interface LintTarget {
  readonly path: string;
  readonly linter: Linter;
  /** The parts of the call that name it. */
  readonly uses: readonly ToolUse[];
  /** The call made it, so all its findings are new, unless it is a copy. */
  readonly isNew: boolean;
  /** It was copied or moved here, and its findings came with it. */
  readonly isCopy: boolean;
  /** For a file that the call did not name, and that nobody linted before it ran. */
  readonly earlierText?: () => Promise<string | undefined>;
}

export async function findTargets(call: Call, context: LintContext): Promise<LintTarget[]> {
  const { tool, changed = [], changeDetails: details } = call;
  if (!tool) return [];
  const written = tool.uses.flatMap((use) => use.files.map((file) => ({ ...file, use })))
    .filter(({ action }) => action === "write" || action === "edit");
  const named = Map.groupBy(written, ({ path }) => path);
  const found = new Map(changed.map(({ path, action }) => [path, action]));
  const fromGit = await details?.fromGit();

  const targets: LintTarget[] = [];
  for (const path of new Set([...named.keys(), ...found.keys()])) {
    if (targets.length === MAX_FILES) break;
    if (found.get(path) === "delete" || fromGit?.has(path)) continue;
    const linter = linterFor(path, context);
    if (!linter || !canRun(linter, context)) continue;
    const files = named.get(path) ?? [];
    const isNew = found.get(path) === "write";
    const isNamedCopy = written.some((file) =>
      file.from !== undefined && isInside(path, file.path)
    );
    targets.push({
      path,
      linter,
      uses: [...new Set(files.map(({ use }) => use))],
      isNew,
      isCopy: isNamedCopy || (isNew && await wasMoved(path, linter, call)),
      earlierText: files.length === 0 && details ? () => details.earlierText(path) : undefined,
    });
  }
  return targets;
}

/** Whether a script moved the file here: one that it deleted had the same text. */
async function wasMoved(path: string, linter: Linter, call: Call): Promise<boolean> {
  const deleted = (call.changed ?? []).filter(({ action }) => action === "delete");
  const namesakes = deleted.filter((file) => basename(file.path) === basename(path));
  const suspects = namesakes.length > 0 ? namesakes : deleted;
  for (const file of suspects.slice(0, MAX_FILES)) {
    const text = await call.changeDetails?.earlierText(file.path);
    if (text !== undefined && text === readSource(path, linter)?.text) return true;
  }
  return false;
}
