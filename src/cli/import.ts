import type { JsonObject } from "../core/json.ts";
import type { FoundHook } from "../harnesses/shared/importer.ts";
import type { Finding } from "../install/finding.ts";
import { runInOrder } from "../install/import/actions.ts";
import { type ImportPlan, planImport } from "../install/import/plan.ts";
import { readImports } from "../install/import/record.ts";
import { undoImports } from "../install/import/undo.ts";
import { readInstallation } from "../install/installation.ts";
import { exclusively } from "../install/lock.ts";
import { maskSecrets } from "../secrets/mask.ts";
import type { Machine } from "../system/machine.ts";
import { currentProject } from "../system/project.ts";
import { examples, type Register } from "./command.ts";
import { findingLines, stepLines } from "./findings.ts";
import { type ConsentOptions, consents, refusal } from "./review.ts";
import { askUser, color, print, printable, report, shortenHome } from "./terminal.ts";

interface Options extends ConsentOptions {
  readonly project?: boolean;
  readonly undo?: boolean;
}

export const register: Register = (program, machine) => {
  program.command("import")
    .description(
      "move the hooks that you have in a harness's own settings into the directory",
    )
    .option("--project", "also move this project's hooks, editing its files")
    .option("--undo", "put back everything that was imported")
    .option("-y, --yes", "do not ask")
    .option("--dry-run", "only show what would change")
    .option("--json", "print JSON")
    .addHelpText(
      "after",
      examples("nxthooks import", "nxthooks import --project --dry-run", "nxthooks import --undo"),
    )
    .action((options: Options) => (options.undo ? undo : importHooks)(options, machine));
};

async function importHooks(options: Options, machine: Machine): Promise<void> {
  const { dryRun = false, json } = options;
  const plan = await planImport(await readInstallation(machine), {
    project: currentProject(machine),
    inProject: options.project === true,
  });
  const notes = notesFor(plan);
  if (!json) print(...preview(plan, machine), ...notes);
  const hasWork = plan.steps.length > 0;
  const imported = hasWork && consents("Import them?", options);
  // Each edit checks that its file is still as it was shown.
  if (imported) await exclusively(machine, () => runInOrder(plan.steps));

  const hooks = [
    ...[...plan.moving].map(([hook, { name, path }]) => (
      { ...describe(hook), name, manifest: path }
    )),
    ...[...plan.offered].map(([hook, { pin }]) => (
      { ...describe(hook), name: pin.name, plugin: pin.source }
    )),
  ];
  const left = plan.staying.map((hook) => ({ ...describe(hook), why: maskSecrets(hook.stays!) }));
  report({ imported, dryRun, hooks, left, notes, steps: plan.steps }, options, () => {
    if (!hasWork) return ["Nothing to import."];
    if (dryRun) return stepLines(plan.steps, machine);
    if (!imported) return [refusal("Nothing was imported.", options)];
    return ["Imported. Restart any agent that is running. `nxthooks import --undo` reverses it."];
  });
}

function notesFor({ moving, offered }: ImportPlan): string[] {
  const notes: string[] = [];
  if (moving.size > 0) {
    notes.push("Once moved, they run on every harness that nxthooks is wired into.");
  }
  if ([...moving.keys()].some(({ place }) => place.project)) {
    notes.push("The project's hooks are trusted for you. Your team needs `nxthooks trust`.");
  }
  if (offered.size > 0) {
    notes.push(
      "A plugin keeps running where it is installed, and a copy runs on the other harnesses.",
      "After the plugin is updated, `nxthooks update` renews the copy.",
    );
  }
  return notes;
}

function describe({ place, file, event, runs }: FoundHook): JsonObject {
  return { harness: place.harness, file, event, runs: maskSecrets(runs) };
}

function preview({ moving, offered, staying }: ImportPlan, { home }: Machine): string[] {
  const safe = (text: string): string => printable(maskSecrets(text)).replace(/\s*\n\s*/g, "; ");
  function fateOf(hook: FoundHook): [label: string, detail: string] {
    if (hook.stays) return [color.yellow("stays "), hook.stays];
    const manifest = moving.get(hook);
    if (manifest) return [color.green("moves "), `as ${manifest.name}`];
    return [color.green("copied"), `into the collection ${offered.get(hook)?.pin.name}`];
  }
  const all = [...moving.keys(), ...offered.keys(), ...staying];
  return [...Map.groupBy(all, ({ place }) => place.path)].flatMap(([path, hooks]) => [
    color.bold(safe(shortenHome(path, home))),
    ...hooks.flatMap((hook) => {
      const [label, detail] = fateOf(hook);
      return [
        `  ${label}  ${safe(`${hook.event}  ${hook.runs}`)}`,
        color.dim(`          ${safe(detail)}`),
      ];
    }),
    "",
  ]);
}

async function undo(options: Options, machine: Machine): Promise<void> {
  const { dryRun = false } = options;
  const { steps, findings } = dryRun
    ? await undoImports(machine, { dryRun })
    : await exclusively(machine, () => undoImports(machine));
  const result = steps.length > 0
    ? "Put back. Restart any agent that is running."
    : "Nothing has been imported.";
  report({ dryRun, steps, findings }, options, () => [
    ...findingLines(findings, machine),
    ...dryRun ? stepLines(steps, machine) : [result],
  ]);
}

/** Offers to put imported hooks back, since an uninstall stops them. A flag may have answered. */
export async function offerUndo(
  machine: Machine,
  { undoImport, dryRun, json }: { undoImport?: boolean; dryRun?: boolean; json?: boolean },
): Promise<Finding[]> {
  const count = readImports(machine).flatMap(({ manifests }) => manifests).length;
  if (count === 0) return [];
  const subject = "import";
  const hooks = `${count} imported hook${count === 1 ? "" : "s"}`;
  const canAsk = !dryRun && !json;
  const wanted = undoImport ?? (canAsk && askUser(`Put ${hooks} back where they came from?`));
  if (!wanted) {
    return [{
      level: "warn",
      subject,
      message: `${hooks} will not run`,
      fix: "run `nxthooks import --undo`",
    }];
  }
  if (dryRun) return [{ level: "note", subject, message: `${hooks} would be put back` }];
  const { findings } = await exclusively(machine, () => undoImports(machine));
  return [{ level: "ok", subject, message: `${hooks} put back` }, ...findings];
}
