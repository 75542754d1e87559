// Checks a fetched collection before it is shown, without running any of it.
import { textOf } from "../../core/json.ts";
import { dirname, isInside, join, relative, resolvePath } from "../../core/paths.ts";
import { type Contents, readContents } from "../../directory/collections/contents.ts";
import type { Pin } from "../../directory/collections/pins.ts";
import { withTemporaryCopy } from "../../directory/copies.ts";
import type { Problem } from "../../directory/directory.ts";
import type { Declared } from "../../directory/hooks_folder.ts";
import { describeUnpinned } from "../../directory/project/pinning.ts";
import { previewDeclared } from "../../directory/project/preview.ts";
import { filesNamedBy } from "../../directory/project/scripts.ts";
import type { Entry } from "../../directory/schema.ts";
import { toHook } from "../../directory/to_hook.ts";
import { whyCannotRun } from "../../dispatch/script_check.ts";
import { stat, toText } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";
import { currentProject } from "../../system/project.ts";
import type { Fetched } from "./fetch.ts";

/** What one hook of a collection will do, for the user to read. */
export interface HookSummary {
  readonly name: string;
  /** The file that declares it. */
  readonly file: string;
  /** Empty for a typed hook, which says so only once it has run. */
  readonly events: readonly string[];
  readonly does: string;
  /** Why it will stop nothing: "off", "shadow" or "advise". */
  readonly muted?: string;
  readonly approves: boolean;
  /** What it runs from outside the collection. */
  readonly unpinned: readonly string[];
}

export interface Inspected extends Fetched {
  readonly hooks: readonly HookSummary[];
}

/** A variable and the path that follows it, as in `"${ROOT}"/../x`. */
const PATH_FROM_VARIABLE = /\$\{?(?:env:)?(\w+)\}?["']{0,2}([/\\][^\s"';|&)]*)/g;
const RELATIVE_IMPORT = /\b(?:from|import|require)[\s(]*["']((?:\.\.)?\/[^"'\n]*)["']/g;

/** Throws where the collection has no hooks, has a mistake, or reaches out of its folder. */
export function inspect(fetched: Fetched, machine: Machine): Promise<Inspected> {
  const { pin, files } = fetched;
  return withTemporaryCopy(files, async (root) => {
    const contents = await readContents(root, { pin, machine, loadsTyped: false });
    const problems = [
      ...contents.problems,
      ...contents.hooks.flatMap((hook) => mistakesIn(hook, contents.hooks, { root, machine })),
      ...importsFromOutside(fetched, contents, root),
    ];
    assertSound(fetched, { ...contents, problems }, root);
    const hooks = contents.hooks.map((hook) => summaryOf(hook, pin.name, { root, machine }));
    const warnings = [
      ...problems.map((problem) => describe(problem, root)),
      ...await notesOnStart(contents.hooks, pin, { root, machine }),
      ...hooks.filter(({ unpinned }) => unpinned.length > 0)
        .map(({ name, unpinned }) => `${name} cannot approve: ${describeUnpinned(unpinned)}`),
    ];
    return { ...fetched, hooks, notes: [...fetched.notes, ...warnings] };
  });
}

/** A script that cannot start would be added as a guard, and guard nothing. */
async function notesOnStart(
  hooks: readonly Declared[],
  { name, source }: Pin,
  { root, machine }: { root: string; machine: Machine },
): Promise<string[]> {
  const collection = { name, source, folder: root };
  const notes: string[] = [];
  for (const declared of hooks) {
    const hook = toHook(declared, { overrides: [], defaultPolicy: "enforce", machine });
    const why = await whyCannotRun(hook.action, machine, { ...hook, collection });
    if (why) notes.push(`${name}/${hook.name} cannot start: ${why.replaceAll(`${root}/`, "")}`);
  }
  return notes;
}

export function assertSound({ pin }: Fetched, { hooks, problems }: Contents, root: string): void {
  const errors = problems.filter(({ severity }) => severity === "error");
  const reasons = (errors.length > 0 ? errors : problems).map((one) => describe(one, root));
  if (errors.length > 0) throw new Error(`${pin.source}: ${reasons.join("; ")}`);
  if (hooks.length > 0) return;
  const where = pin.commit ? ` at commit ${pin.commit.slice(0, 12)}` : "";
  const why = reasons.join("; ") || "A collection has a hooks.d, manifests or a plugin's hooks";
  throw new Error(`${pin.source}: it holds no hooks${where}. ${why}`);
}

function describe({ file, message }: Problem, root: string): string {
  const text = message.replaceAll(`${root}/`, "");
  return file === root ? text : `${relative(root, file)}: ${text}`;
}

function mistakesIn(
  hook: Declared,
  all: readonly Declared[],
  { root, machine }: { root: string; machine: Machine },
): Problem[] {
  const { entry, origin } = hook;
  const messages: string[] = [];
  if (all.find((other) => other.entry.name === entry.name) !== hook) {
    messages.push("another hook has that name");
  }
  if (entry.source) {
    const path = resolvePath(entry.source, { ...machine, cwd: dirname(origin) });
    if (!isInside(path, root)) messages.push(leadsOut(entry.source));
    else if (!stat(path)) messages.push(`its source ${entry.source} is missing`);
  }
  for (const line of [entry.command, entry.command_windows]) {
    for (const [whole, variable = "", rest] of line?.matchAll(PATH_FROM_VARIABLE) ?? []) {
      const start = variable === "NXTHOOKS_HOOK_DIR"
        ? dirname(origin)
        : textOf(entry.env?.[variable]);
      if (!start || !isInside(start, root)) continue;
      const path = resolvePath(`.${rest}`.replaceAll("\\", "/"), { ...machine, cwd: start });
      if (!isInside(path, root)) messages.push(leadsOut(whole));
    }
  }
  const about = (severity: Problem["severity"], message: string): Problem => (
    { file: origin, severity, message: `hook "${entry.name}": ${message}` }
  );
  // A plugin may fetch or build a script on its first run, so a missing one is only a warning.
  const place = { project: machine.home, machine, hookFolder: dirname(origin) };
  const missing = filesNamedBy(entry, place).filter((path) => isInside(path, root) && !stat(path));
  return [
    ...messages.map((message) => about("error", message)),
    ...missing.map((path) => about("warning", `it runs ${path}, which the collection lacks`)),
  ];
}

function leadsOut(path: string): string {
  return `${path} leads out of the collection's folder`;
}

/** A typed hook's imports are bundled into it, so one from outside would not be pinned. */
function importsFromOutside({ files }: Fetched, { hooks }: Contents, root: string): Problem[] {
  if (!hooks.some(({ action }) => action?.kind === "typed")) return [];
  return [...files].filter(([path]) => /\.[cm]?[jt]sx?$/.test(path)).flatMap(([path, { bytes }]) =>
    [...toText(bytes).matchAll(RELATIVE_IMPORT)]
      .map(([, target = ""]) => target)
      .filter((target) => target.startsWith("/") || !isInside(join(root, path, "..", target), root))
      .map((target): Problem => (
        { file: `${root}/${path}`, severity: "error", message: leadsOut(target) }
      ))
  );
}

function summaryOf(
  hook: Declared,
  collection: string,
  { root, machine }: { root: string; machine: Machine },
): HookSummary {
  const { entry, action, origin } = hook;
  const project = currentProject(machine);
  const { unpinned } = previewDeclared(hook, { project, machine, copy: root });
  const file = action && "path" in action ? relative(root, action.path) : undefined;
  return {
    name: `${collection}/${entry.name}`,
    file: relative(root, origin),
    events: [entry.events ?? []].flat(),
    does: file ? `runs ${file}` : actionOf(entry),
    muted: mutedBy(entry),
    approves: entry.approve === true && unpinned.length === 0,
    unpinned,
  };
}

function mutedBy({ enabled, policy }: Entry): string | undefined {
  if (enabled === false) return "off";
  return policy === "enforce" ? undefined : policy;
}

function actionOf(entry: Entry): string {
  const program = entry.source ?? entry.command ?? entry.command_windows;
  if (program) return `runs ${program}`;
  if (entry.block) return `blocks: ${entry.block}`;
  return entry.ask ? `asks: ${entry.ask}` : `says: ${entry.context}`;
}
