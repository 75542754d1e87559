import { type Catalog, findTurn, type Turn } from "../builtins/snapshots/catalog.ts";
import { viewOf } from "../builtins/snapshots/checkout.ts";
import { isEmpty, type Plan, planUndo } from "../builtins/snapshots/plan.ts";
import { awaitsOperation, carryOut, type RestoreResult } from "../builtins/snapshots/restore.ts";
import type { JsonObject } from "../core/json.ts";
import { lstat } from "../system/files.ts";
import { keyOf, pathOf } from "../workspace/changes/keys.ts";
import { examples, exitWith, type Register } from "./command.ts";
import { type Choice, chooseTarget, type SnapshotChoice, withChoice } from "./snapshot_choice.ts";
import { describeGit, jsonOf, jsonOfGit, oneLine } from "./snapshot_words.ts";
import { askUser, counted, print, printError, report } from "./terminal.ts";
import { actionOf, foldersWorthShowing, notesOn, preview } from "./undo_preview.ts";

interface Options extends Choice {
  readonly yes?: boolean;
  readonly dryRun?: boolean;
}

/** Of each kind of line. A dry run shows them all. */
const MAX_SHOWN = 30;

export const register: Register = (program, machine) => {
  withChoice(program.command("undo"))
    .description("take back what an agent did to the project's files and to git")
    .argument("[snapshot]", "go back to before this call (default: undo the last change)")
    .argument("[paths...]", "restore these files and folders, whoever changed them")
    .option("--turn", "take back everything since your last prompt")
    .option("-y, --yes", "do not ask")
    .option("--dry-run", "show what would change, and change nothing")
    .addHelpText(
      "after",
      examples(
        "nxthooks undo",
        "nxthooks undo --turn",
        "nxthooks undo 3fa9",
        "nxthooks undo 3fa9 src/app.ts",
        "nxthooks undo --session 01a2",
      ),
    )
    .action(async (first: string | undefined, rest: string[], options: Options) => {
      const words = first === undefined ? [] : [first, ...rest];
      await undo(await chooseTarget(words, options, machine), options);
    });
};

async function undo(target: SnapshotChoice, options: Options): Promise<void> {
  const { catalog, snapshot } = target;
  const turn = options.turn ? findTurn(catalog) : undefined;
  const history = turn?.history ?? catalog.history;
  const paths = target.paths?.map((key) =>
    keyOf(history.store, pathOf(catalog.history.store, key))
  );
  const choice = await planUndo(history, {
    snapshot,
    paths,
    turn: turn?.calls,
    among: catalog.steps,
  });
  const isChosen = snapshot !== undefined || turn !== undefined;
  const notes = await notesOn(catalog, choice, isChosen);
  const { plan } = choice;
  if (!plan || isEmpty(plan)) {
    await checkPathsExist(target, plan);
    const allNotes = [...notes, ...earlierTurnHint(turn), ...noSnapshotsHint(catalog)];
    return report(
      jsonOfPlan(undefined, allNotes),
      options,
      () => ["Nothing to undo.", ...allNotes],
    );
  }

  const most = options.dryRun ? Infinity : MAX_SHOWN;
  if (!options.json) print(...preview(plan, { most, isTurn: options.turn }), ...notes);
  const work = describeWork(plan);
  const isIdle = !work && !plan.resumes &&
    (isChosen || paths !== undefined || awaitsOperation(plan));
  const mayAsk = !options.dryRun && !isIdle;
  const question = work ? `Change ${work}?` : "Pass over this call?";
  const agreed = mayAsk && (options.yes || (!options.json && askUser(question)));
  const outcome = agreed ? await carryOut(plan) : undefined;
  report(
    jsonOfPlan(plan, notes, outcome),
    options,
    () => outcome ? outcomeLines(plan, outcome) : [],
  );
  if (outcome?.refused.length) exitWith(1);
  if (outcome || options.dryRun) return;
  const wasAsked = Deno.stdin.isTerminal() && !options.json;
  printError(`Nothing was changed.${isIdle || wasAsked ? "" : " Add --yes to go ahead."}`);
  exitWith(1);
}

/** A path that is neither on disk nor in the snapshot is likely mistyped. */
async function checkPathsExist(
  { catalog: { history }, paths = [] }: SnapshotChoice,
  plan?: Plan,
): Promise<void> {
  for (const key of paths.filter((each) => !lstat(pathOf(history.store, each)))) {
    const isKnown = plan && (await viewOf(plan.history, plan.snapshot)).get(key);
    if (!isKnown) throw new Error(`Found nothing to restore at "${key}"`);
  }
}

function earlierTurnHint(turn?: Turn): string[] {
  const id = turn?.earlier?.start.id;
  return id ? [`To take back the turn before your last prompt: nxthooks undo ${id}`] : [];
}

function noSnapshotsHint({ all, history: { store } }: Catalog): string[] {
  if (all.length > 0) return [];
  return [
    `There are no snapshots of ${oneLine(store.project)}. Run undo in the agent's project, ` +
    "or `nxthooks verify` to see whether snapshots are on.",
  ];
}

/** Such as "2 files and git's state". Empty when the plan changes nothing. */
function describeWork(plan: Plan, refused = 0): string {
  const [files, folders] = [plan.restores.length - refused, foldersWorthShowing(plan).length];
  return [
    files > 0 && counted(files, "file"),
    folders > 0 && counted(folders, "folder"),
    plan.git.restores.length > 0 && "git's state",
  ].filter(Boolean).join(" and ");
}

function outcomeLines(plan: Plan, { id, refused }: RestoreResult): string[] {
  const work = describeWork(plan, refused.length);
  return [
    ...refused.map(({ key, reason }) => oneLine(`Could not change ${key}: ${reason}`)),
    work || plan.resumes
      ? `Changed ${work || "nothing more"}. To take this back: nxthooks undo ${id}`
      : "Changed nothing. The next undo goes further back.",
  ];
}

function jsonOfPlan(plan: Plan | undefined, notes: string[], outcome?: RestoreResult): JsonObject {
  const { restores = [], left = [], git } = plan ?? {};
  const pathAndAction = (each: { key: string; from: unknown; to: unknown }): JsonObject => (
    { path: each.key, action: actionOf(each) }
  );
  const gitLeft = plan
    ? describeGit(plan.git.left, plan.history.store, ({ reason }) => reason)
    : [];
  return {
    snapshot: plan ? jsonOf(plan.snapshot) : null,
    files: restores.map(pathAndAction),
    folders: plan ? foldersWorthShowing(plan).map(pathAndAction) : [],
    git: git?.restores.map((each) => ({ ...jsonOfGit(each), action: actionOf(each) })) ?? [],
    left_alone: [...left, ...outcome?.refused ?? []].map(({ key, reason }) => ({
      path: key,
      reason,
    })),
    git_left_alone: gitLeft.map(([{ reason }, what]) => ({ what, reason })),
    notes,
    applied: outcome !== undefined,
    undo: outcome?.id ?? null,
  };
}
