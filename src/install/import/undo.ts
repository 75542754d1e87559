// Puts back what an import moved: the same bytes where a file is as the import left it, and otherwise the same hooks.
import { objectOf, parseJson } from "../../core/json.ts";
import { projectState } from "../../directory/project/trust.ts";
import { Reader } from "../../directory/reader.ts";
import { lstat, readText, stat } from "../../system/files.ts";
import { sha256 } from "../../system/hash.ts";
import type { Machine } from "../../system/machine.ts";
import { removeIfEmpty } from "../created.ts";
import type { Finding } from "../finding.ts";
import { Settings } from "../../system/settings/mod.ts";
import { harnessSteps, type Step, toStep } from "../steps.ts";
import { type Edit, ensureGone } from "../../system/settings/edit.ts";
import { rename, retrust, runInOrder } from "./actions.ts";
import { CodexTrust } from "../../harnesses/codex/trust.ts";
import { withHandlers } from "./handlers.ts";
import { type Import, readImports, recording, type SettingsChange } from "./record.ts";
import { reversed } from "../../system/settings/reversal.ts";

export interface Undoing {
  readonly steps: Step[];
  readonly findings: Finding[];
}

/** The latest import first. Each is planned once the one after it is undone. */
export async function undoImports(machine: Machine, { dryRun = false } = {}): Promise<Undoing> {
  const imports = readImports(machine);
  const all: Undoing = { steps: [], findings: [] };
  for (let last; (last = imports.pop());) {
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

async function planUndo(
  { settings, renames, manifests, project }: Import,
  machine: Machine,
): Promise<Undoing> {
  const findings: Finding[] = [];
  const warn = (message: string, fix?: string): number =>
    findings.push({ level: "warn", subject: "import", message, fix });
  // A project that has been deleted has no files to put anything back into.
  const isGone = (path: string): boolean =>
    !!project && path.startsWith(`${project.path}/`) && !stat(project.path);
  const steps = harnessSteps(
    "import",
    await putBack(settings.filter(({ file }) => !isGone(file))),
    machine,
  );
  for (const { file, aside } of renames.filter(({ aside }) => lstat(aside))) {
    if (lstat(file)) warn(`${file} exists again, so the old one stays at ${aside}`);
    else steps.push(...rename(aside, file));
  }
  for (const { path, hash } of manifests) {
    const text = readText(path);
    if (text === undefined || await sha256(text) === hash) {
      steps.push(...ensureGone(path).map(toStep));
    } else {
      let kept = `${path}.bak`;
      while (lstat(kept)) kept += ".bak";
      warn(`${path} was changed after the import. It no longer runs, and is kept as ${kept}`);
      steps.push(...rename(path, kept));
    }
  }
  if (project && stat(project.path)) {
    const { trust, notice, damage } = await projectState(project.path, machine, new Reader());
    if (trust && !notice && !damage) {
      steps.push(retrust(project.path, machine, { revokes: !project.wasTrusted }));
    } else if (trust) {
      warn(
        `the trusted copy of ${project.path}/.nxt still runs these hooks`,
        "run `nxthooks trust` there",
      );
    }
  }
  return { steps, findings };
}

async function putBack(changes: readonly SettingsChange[]): Promise<Edit[]> {
  const edits: Edit[] = [];
  let config: Edit | undefined;
  for (const { file, handlers, reversal, trust } of changes.toReversed()) {
    const before = await Settings.read(file, "json");
    const exact = await reversed(before.text, reversal);
    const after = exact === undefined
      ? withHandlers(before, handlers)
      : { text: exact, value: objectOf(parseJson(exact.trim())) };
    if (after.text === before.text) continue;
    edits.push({ path: file, text: after.text, seen: stat(file) ? before.text : null });
    if (!trust) continue;
    const codex = CodexTrust.asRecorded(trust.config, file, {
      spelling: trust.spelling,
      text: config?.text,
    });
    const text = (exact !== undefined ? await reversed(codex.text, trust.reversal) : undefined) ??
      await codex.follow(before, after, handlers);
    config = {
      path: trust.config,
      text,
      seen: config ? config.seen : stat(trust.config) ? codex.text : null,
    };
  }
  return [...edits, ...config ? [config] : []];
}
