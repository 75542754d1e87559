// Tells, before files are trusted, how their hooks would run from a copy. None of them is run.
import { relative } from "../../core/paths.ts";
import { readText } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";
import { type Files, withTemporaryCopy } from "../copies.ts";
import { type Declared, readHooksFolder } from "../hooks_folder.ts";
import { LoadContext } from "../load_context.ts";
import { Reader } from "../reader.ts";
import type { HookKeys } from "../schema.ts";
import { toHook } from "../to_hook.ts";
import { gatherForHook, overridesIn, PROJECT_CONFIG, PROJECT_HOOKS } from "./gather.ts";
import { pinningOf } from "./pinning.ts";
import { actionFromCopy, placeOfHook } from "./scripts.ts";
import { surpriseIn } from "./surprises.ts";

export interface HookPinning {
  readonly name: string;
  /** What the hook runs that is not in the copy. */
  readonly unpinned: readonly string[];
  /** Why one of its scripts would not behave in the copy as it does in the work tree. */
  readonly surprises: readonly string[];
}

interface Previewing {
  readonly project: string;
  readonly machine: Machine;
}

/** The hooks in a project's files that trust would not wholly pin, or that a copy would upset. */
export function previewFiles(files: Files, previewing: Previewing): Promise<HookPinning[]> {
  return withTemporaryCopy(files, async (copy) => {
    const context = new LoadContext(previewing.machine);
    const folder = `${copy}/${PROJECT_HOOKS}`;
    const declared = await readHooksFolder(folder, "project", context, { loadsTyped: false });
    const origin = `${copy}/${PROJECT_CONFIG}`;
    const overrides = overridesIn(readText(origin) ?? "")
      .filter(({ command, command_windows, source }) => command ?? command_windows ?? source)
      .map((entry): Declared => ({ entry, origin, tier: "project" }));
    return [...declared, ...overrides]
      .map((hook) => previewDeclared(hook, { ...previewing, copy, files }))
      .filter(({ unpinned, surprises }) => unpinned.length + surprises.length > 0);
  });
}

/** How one more hook in the project's `.nxt/hooks.d` would run. */
export async function previewHook(keys: HookKeys, previewing: Previewing): Promise<HookPinning> {
  const files = await gatherForHook(keys, { ...previewing, reader: new Reader() });
  return await withTemporaryCopy(files, (copy) => {
    const origin = `${copy}/${PROJECT_HOOKS}/hook.toml`;
    const declared = { entry: { ...keys, name: "hook" }, origin, tier: "project" } as const;
    return previewDeclared(declared, { ...previewing, copy, files });
  });
}

/** `files` are those that stand in for the project's own. A collection has none. */
export function previewDeclared(
  declared: Declared,
  { project, machine, copy, files }: Previewing & { copy: string; files?: Files },
): HookPinning {
  const hook = toHook(declared, { overrides: [], defaultPolicy: "enforce", machine });
  const place = placeOfHook(hook, project, machine);
  const copied = Object.fromEntries([...files?.keys() ?? []].map((name) => [name, ""]));
  const action = actionFromCopy(hook.action, { copy, files: copied }, place);
  const { unpinned, scripts } = pinningOf(action, [copy], place);
  const surprises = (files ? scripts : []).flatMap((script) => {
    const surprise = surpriseIn(script, project);
    return surprise ? `${relative(copy, script.path)} ${surprise}` : [];
  });
  return { name: hook.name, unpinned, surprises };
}
