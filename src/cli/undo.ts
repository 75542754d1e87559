import type { Catalog } from "../builtins/snapshots/catalog.ts";
import { isStep, type Plan, planUndo, type Restore } from "../builtins/snapshots/plan.ts";
import { carryOut } from "../builtins/snapshots/restore.ts";
import { pathOf } from "../workspace/changes/store.ts";
import { lstat } from "../system/files.ts";
import { examples, exitWith, type Register } from "./command.ts";
import { type Choice, chooseCatalog, chooseTarget, withChoice } from "./snapshot_choice.ts";
import { describeSnapshot, files, jsonOf, oneLine } from "./snapshot_words.ts";
import { askUser, color, print, printError, report } from "./terminal.ts";

interface Options extends Choice {
  readonly yes?: boolean;
  readonly dryRun?: boolean;
}

/** Of each kind of line. A dry run shows them all. */
const MAX_SHOWN = 30;

export const register: Register = (program, machine) => {
  withChoice(program.command("undo"))
    .description("take back what an agent did to the project's files")
    .argument(
      "[snapshot]",
      "go back to before this call (default: undo the last call that changed files)",
    )
    .argument("[paths...]", "restore these files and folders, whoever changed them")
    .option("-y, --yes", "do not ask")
    .option("--dry-run", "show what would change, and change nothing")
    .addHelpText(
      "after",
      examples(
        "nxthooks undo",
        "nxthooks undo 3fa9",
        "nxthooks undo 3fa9 src/app.ts",
        "nxthooks undo --session 01a2",
      ),
    )
    .action(async (first: string | undefined, rest: string[], options: Options) => {
      await undo(
        await chooseCatalog(options, machine),
        first === undefined ? [] : [first, ...rest],
        options,
      );
    });
};

async function undo(catalog: Catalog, words: string[], options: Options): Promise<void> {
  const { history, steps } = catalog;
  const { snapshot, paths } = chooseTarget(catalog, words);
  const plan = await planUndo(history, { snapshot, paths, among: steps });
  const notes = notesOn(catalog, plan, { chosen: snapshot !== undefined });

  if (!plan || plan.restores.length + plan.left.length === 0) {
    const missing = paths?.findIndex((key) =>
      !lstat(pathOf(history.store, key)) && !plan?.view.get(key)
    ) ?? -1;
    if (missing >= 0) {
      throw new Error(`Found nothing to restore at "${words.at(missing - paths!.length)}"`);
    }
    const outcome = {
      snapshot: null,
      files: [],
      left_alone: [],
      notes,
      applied: false,
      undo: null,
    };
    return report(outcome, options, () => ["Nothing to undo.", ...notes]);
  }

  if (!options.json) print(...preview(plan, options.dryRun ? Infinity : MAX_SHOWN), ...notes);
  const question = plan.restores.length > 0
    ? `Change ${files(plan.restores.length)}?`
    : "Pass over this call?";
  const idle = plan.restores.length === 0 && (snapshot || paths);
  const agreed = !options.dryRun && !idle && (options.yes || (!options.json && askUser(question)));
  const id = agreed ? await carryOut(history, plan) : null;
  report(
    {
      snapshot: jsonOf(plan.snapshot),
      files: plan.restores.map((restore) => ({ path: restore.key, action: actionOf(restore) })),
      left_alone: plan.left.map(({ key, reason }) => ({ path: key, reason })),
      notes,
      applied: id !== null,
      undo: id,
    },
    options,
    () => id ? [outcomeOf(plan, id)] : [],
  );
  if (id || options.dryRun) return;
  printError(
    `Nothing was changed.${
      idle || (Deno.stdin.isTerminal() && !options.json) ? "" : " Add --yes to go ahead."
    }`,
  );
  exitWith(1);
}

function actionOf({ from, to }: Restore): "bring back" | "delete" | "revert" {
  return !from ? "bring back" : !to ? "delete" : "revert";
}

function preview({ snapshot, undoes, restores, left, paths }: Plan, most: number): string[] {
  const later = undoes.slice(1).filter(({ start }) => start.kind !== "session").length;
  const title = undoes.length === 0
    ? `Restore from the snapshot ${describeSnapshot(snapshot)}`
    : `Undo ${describeSnapshot(snapshot)}${
      later > 0 ? `, and the ${later} after it in that session` : ""
    }`;
  const shown = (lines: string[]): string[] =>
    lines.length > most
      ? [...lines.slice(0, most), `  and ${lines.length - most} more, which --dry-run lists`]
      : lines;
  const paints = { "delete": color.red, "revert": color.yellow, "bring back": color.green };
  const changes = Object.entries(paints).flatMap(([action, paint]) =>
    shown(
      restores.filter((each) => actionOf(each) === action).map(({ key }) =>
        `  ${paint(action.padEnd(10))}  ${oneLine(key)}`
      ),
    )
  );
  const hint =
    left.some(({ reason }) => !reason.includes("not stored")) && !paths && isStep(snapshot)
      ? [`To restore a file whoever changed it: nxthooks undo ${snapshot.start.id} PATH`]
      : [];
  return [
    color.bold(title),
    ...changes,
    ...shown(left.map(({ key, reason }) => oneLine(`  leave       ${key}: ${reason}`))),
    ...hint,
  ];
}

/** What the user should know before trusting the plan. */
function notesOn(
  { steps }: Catalog,
  plan: Plan | undefined,
  { chosen }: { chosen: boolean },
): string[] {
  const from = plan && isStep(plan.snapshot) ? steps.indexOf(plan.snapshot) : 0;
  const blind = (chosen ? plan?.undoes ?? [] : steps.slice(from))
    .findLast(({ start }) => start.kind === "before" && start.partial && start.reach !== "files");
  const unended = plan?.undoes.find(({ start, end }) => start.reach === "anything" && !end);
  const stale = plan?.undoes.length === 0 && isStep(plan.snapshot) && plan.snapshot.start.partial;
  return [
    stale
      ? "This snapshot is partial: a file that its call did not name comes from an earlier one."
      : undefined,
    blind &&
    `Only the files that it named were stored before ${describeSnapshot(blind)}: ${
      oneLine(blind.start.partial!)
    }.`,
    unended &&
    `The harness reported no end for ${unended.start.id}, so what changed just after it began counts as its own.`,
  ].filter((note) => note !== undefined);
}

function outcomeOf({ restores }: Plan, id: string): string {
  return restores.length > 0
    ? `Changed ${files(restores.length)}. To take this back: nxthooks undo ${id}`
    : "Changed nothing. The next undo goes further back.";
}
