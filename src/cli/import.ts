import { maskSecrets } from "../secrets/mask.ts";
import type { Finding } from "../install/finding.ts";
import { runInOrder } from "../install/import/actions.ts";
import type { Found } from "../install/import/found.ts";
import { type ImportPlan, planImport } from "../install/import/plan.ts";
import { readImports } from "../install/import/record.ts";
import { undoImports } from "../install/import/undo.ts";
import { readInstallation } from "../install/installation.ts";
import { exclusively } from "../install/lock.ts";
import type { Machine } from "../system/machine.ts";
import { currentProject } from "../system/project.ts";
import { examples, exitWith, type Register } from "./command.ts";
import { findingLines, stepLines } from "./findings.ts";
import { askUser, color, print, printable, report, shortenHome } from "./terminal.ts";

interface Options {
  project?: boolean;
  undo?: boolean;
  yes?: boolean;
  dryRun?: boolean;
  json?: boolean;
}

export const register: Register = (program, machine) => {
  program.command("import")
    .description(
      "move the hooks that you have in Claude Code, Codex, Neox and Nova into the directory",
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
  const { yes, dryRun = false, json } = options;
  const installation = await readInstallation(machine);
  const plan = await planImport(installation, {
    project: currentProject(machine),
    inProject: options.project === true,
  });
  const notes = plan.moving.size === 0 ? [] : [
    "Once moved, they run on every harness that nxthooks is wired into.",
    ...[...plan.moving.keys()].some(({ source }) => source.project)
      ? [
        "The project's hooks are trusted for you. Others who work on it need nxthooks, and `nxthooks trust`.",
      ]
      : [],
  ];
  if (!json) print(...preview(plan, machine), ...notes);
  const wanted = plan.moving.size > 0 && !dryRun;
  const imported = wanted && (yes === true || (!json && askUser("Move them?")));
  // Each edit checks that its file is still as it was shown.
  if (imported) await exclusively(machine, () => runInOrder(plan.steps));
  if (wanted && !imported) exitWith(1);
  const hooks = [...plan.moving].map(([found, { name, path }]) => ({
    ...described(found),
    name,
    manifest: path,
  }));
  const left = plan.staying.map((found) => ({
    ...described(found),
    why: maskSecrets(found.stays!),
  }));
  report({ imported, dryRun, hooks, left, notes, steps: plan.steps }, options, () => {
    if (plan.moving.size === 0) return ["Nothing to import."];
    if (dryRun) return stepLines(plan.steps, machine);
    if (imported) {
      return [
        "Imported. Restart any agent that is running. `nxthooks import --undo` puts them back.",
      ];
    }
    return [
      `Nothing was imported.${
        Deno.stdin.isTerminal() ? "" : " With no terminal to ask at, pass --yes."
      }`,
    ];
  });
}

function described({ source, file, event, runs }: Found) {
  return { harness: source.harness, file, event, runs: maskSecrets(runs) };
}

function preview({ moving, staying }: ImportPlan, { home }: Machine): string[] {
  const safe = (text: string): string => printable(maskSecrets(text)).replace(/\s*\n\s*/g, "; ");
  const byFile = Map.groupBy([...moving.keys(), ...staying], ({ source }) => source.path);
  return [...byFile].flatMap(([path, found]) => [
    color.bold(safe(shortenHome(path, home))),
    ...found.flatMap((one) => [
      `  ${one.stays ? color.yellow("stays") : color.green("moves")}  ${
        safe(`${one.event}  ${one.runs}`)
      }`,
      color.dim(`         ${safe(one.stays ?? `as ${moving.get(one)!.name}`)}`),
    ]),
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

/** Imported hooks stop with an uninstall, unless they go back first. `undoImport` is the answer, where a flag gave it. */
export async function offerUndo(
  machine: Machine,
  { undoImport, dryRun, json }: { undoImport?: boolean; dryRun?: boolean; json?: boolean },
): Promise<Finding[]> {
  const count = readImports(machine).flatMap(({ manifests }) => manifests).length;
  if (count === 0) return [];
  const subject = "import";
  const hooks = `${count} imported hook${count === 1 ? "" : "s"}`;
  if (!(undoImport ?? (!dryRun && !json && askUser(`Put ${hooks} back where they came from?`)))) {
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
