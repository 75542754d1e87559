// Puts back what an import moved: the same bytes where a file is as the import left it, and
// otherwise the same hooks.
import { objectOf, parseJson } from "../../core/json.ts";
import { isInside } from "../../core/paths.ts";
import { projectState } from "../../directory/project/trust.ts";
import { Reader } from "../../directory/reader.ts";
import { lstat, readText, stat } from "../../system/files.ts";
import { sha256 } from "../../system/hash.ts";
import type { Machine } from "../../system/machine.ts";
import { type Edit, ensureGone } from "../../system/settings/edit.ts";
import { Settings } from "../../system/settings/mod.ts";
import { reversed } from "../../system/settings/reversal.ts";
import { pinListOf, readPins } from "../collections/pin_list.ts";
import { removeIfEmpty } from "../created.ts";
import type { Finding } from "../finding.ts";
import { harnessSteps, type Step, toStep } from "../steps.ts";
import { openTrust, rename, retrust, runInOrder, unpinStep } from "./actions.ts";
import { withHandlers } from "./handlers.ts";
import { type Import, readImports, recording, type SettingsChange } from "./record.ts";

export interface UndoPlan {
  readonly steps: Step[];
  readonly findings: Finding[];
}

/** Undoes the latest import first. Each is planned once the one after it is undone. */
export async function undoImports(machine: Machine, { dryRun = false } = {}): Promise<UndoPlan> {
  const imports = readImports(machine);
  const all: UndoPlan = { steps: [], findings: [] };
  while (imports.length > 0) {
    const last = imports.pop()!;
    const { steps, findings } = await planUndo(last, machine);
    steps.push(toStep(recording(imports, machine)));
    if (!dryRun) {
      await runInOrder(steps);
      removeIfEmpty(last.folders);
    }
    all.steps.push(...steps);
    all.findings.push(...findings);
  }
  return all;
}

async function planUndo(record: Import, machine: Machine): Promise<UndoPlan> {
  const { settings, renames, manifests, collections = [], project } = record;
  const findings: Finding[] = [];
  function warn(message: string, fix?: string): void {
    findings.push({ level: "warn", subject: "import", message, fix });
  }

  const edits = await putBack(settings.filter((change) => !isDeleted(change, record)), machine);
  const steps = harnessSteps("import", edits, machine);
  for (const { file, aside } of renames.filter(({ aside }) => lstat(aside))) {
    if (lstat(file)) warn(`${file} exists again, so the old one stays at ${aside}`);
    else steps.push(...rename(aside, file));
  }
  for (const { path, hash } of manifests) {
    const text = readText(path);
    if (text === undefined || await sha256(text) === hash) {
      steps.push(...ensureGone(path).map(toStep));
      continue;
    }
    let kept = `${path}.bak`;
    while (lstat(kept)) kept += ".bak";
    warn(`${path} was changed after the import. It no longer runs, and is kept as ${kept}`);
    steps.push(...rename(path, kept));
  }
  for (const { name, source } of collections) {
    const pins = readPins(await pinListOf(machine));
    const isStillOurs = pins.some((pin) => pin.name === name && pin.source === source);
    if (isStillOurs) steps.push(unpinStep(name, machine));
  }
  if (project && stat(project.path)) {
    const { trust, notice, damage } = await projectState(project.path, machine, new Reader());
    if (trust && !notice && !damage) {
      steps.push(retrust(project.path, machine, { revokes: !project.wasTrusted }));
    } else if (trust) {
      const message = `the trusted copy of ${project.path}/.nxt still runs these hooks`;
      warn(message, "run `nxthooks trust` there");
    }
  }
  return { steps, findings };
}

/** A project that has been deleted has no files to put anything back into. */
function isDeleted(change: SettingsChange, record: Import): boolean {
  const project = change.project ?? record.project?.path;
  return project !== undefined && isInside(change.file, project) && !stat(project);
}

async function putBack(changes: readonly SettingsChange[], machine: Machine): Promise<Edit[]> {
  const edits: Edit[] = [];
  const trustEdits = new Map<string, Edit>();
  for (const { file, handlers, reversal, trust: recorded } of changes.toReversed()) {
    const before = await Settings.read(file, "json");
    const exact = await reversed(before.text, reversal);
    const after = exact === undefined
      ? withHandlers(before, handlers)
      : { text: exact, value: objectOf(parseJson(exact.trim())) };
    if (after.text === before.text) continue;
    edits.push({ path: file, text: after.text, seen: stat(file) ? before.text : null });
    if (!recorded) continue;

    const { harness, config, spelling } = recorded;
    const planned = trustEdits.get(config);
    const known = { config, spelling, text: planned?.text };
    const trust = await openTrust(file, { harness, machine, known });
    if (!trust) continue;
    const restored = exact === undefined
      ? undefined
      : await reversed(trust.text, recorded.reversal);
    const text = restored ?? await trust.follow(before, after, handlers);
    const seen = stat(config) ? trust.text : null;
    trustEdits.set(config, { seen, ...planned, path: config, text });
  }
  return [...edits, ...trustEdits.values()];
}
