// What `undo` shows before it asks.
import type { Catalog } from "../builtins/snapshots/catalog.ts";
import { isStep } from "../builtins/snapshots/checkout.ts";
import type { Choice, Plan } from "../builtins/snapshots/plan.ts";
import { type GitPlan, NO_GIT_PLAN, pushedCommits } from "../builtins/snapshots/plan_git.ts";
import { findRepository, operationIn } from "../workspace/changes/git_state.ts";
import { parentsOf } from "../workspace/changes/keys.ts";
import type { Store } from "../workspace/changes/store.ts";
import { describeGit, describeSnapshot, listOf, oneLine, shortName } from "./snapshot_words.ts";
import { color, counted } from "./terminal.ts";
import { NO_COPY, notesOnLeftovers } from "./undo_leftovers.ts";

type Action = "delete" | "revert" | "bring back";

const PAINTS: Record<Action, (text: string) => string> = {
  "delete": color.red,
  "revert": color.yellow,
  "bring back": color.green,
};
const ACTION_WIDTH = 10;

export function actionOf({ from, to }: { from: unknown; to: unknown }): Action {
  if (from === null) return "bring back";
  return to === null ? "delete" : "revert";
}

/** It shows `most` lines of each kind. */
export function preview(
  plan: Plan,
  { most, isTurn }: { most: number; isTurn?: boolean },
): string[] {
  const { history: { store }, snapshot, restores, left, git, paths } = plan;
  const shown = (lines: string[]): string[] =>
    lines.length > most
      ? [...lines.slice(0, most), `  and ${lines.length - most} more, which --dry-run lists`]
      : lines;
  const line = (action: Action, text: string): string =>
    `  ${PAINTS[action](action.padEnd(ACTION_WIDTH))}  ${text}`;
  const leave = (text: string, reason: string): string =>
    `  ${"leave".padEnd(ACTION_WIDTH)}  ${text}: ${oneLine(reason)}`;

  const entries = [...restores, ...foldersWorthShowing(plan)];
  const fileLines = (["delete", "revert", "bring back"] as const).flatMap((action) =>
    shown(
      entries.filter((each) => actionOf(each) === action).map(({ key }) =>
        line(action, oneLine(key))
      ),
    )
  );
  const gitLines = describeGit(git.restores, store)
    .map(([first, text]) => line(first.kind === "index" ? "revert" : actionOf(first), text));
  const leftLines = [
    ...shown(left.map(({ key, reason }) => leave(oneLine(key), reason))),
    ...shown(
      describeGit(git.left, store, ({ reason }) => reason).map(([{ reason }, text]) =>
        leave(text, reason)
      ),
    ),
  ];
  const canOverride = !paths && isStep(snapshot) &&
    left.some(({ reason }) => !NO_COPY.test(reason) && !reason.includes("read-only"));
  const hint = canOverride
    ? [`To restore a file whoever changed it: nxthooks undo ${snapshot.start.id} PATH`]
    : [];
  return [
    color.bold(titleOf(plan, isTurn)),
    ...fileLines,
    ...shown(gitLines),
    ...leftLines,
    ...hint,
  ];
}

function titleOf({ snapshot, undoes }: Plan, isTurn?: boolean): string {
  if (undoes.length === 0) return `Restore from the snapshot ${describeSnapshot(snapshot)}`;
  const count = new Set(
    undoes.filter(({ step }) => step.start.kind !== "session").map(({ step }) => step.start.id),
  ).size;
  if (isTurn) {
    return `Undo the last turn: ${counted(count, "call")}, from ${describeSnapshot(snapshot)}`;
  }
  const later = count - (isStep(snapshot) && snapshot.start.kind === "session" ? 0 : 1);
  const rest = later > 0 ? `, and the ${later} after it in that session` : "";
  return `Undo ${describeSnapshot(snapshot)}${rest}`;
}

/** A folder that comes or goes with its files needs no line of its own. */
export function foldersWorthShowing({ folders, restores, left }: Plan): Plan["folders"] {
  const withFiles = new Set([...restores, ...left].flatMap(({ key }) => parentsOf(key)));
  return folders.filter((folder) => actionOf(folder) === "revert" || !withFiles.has(folder.key))
    .map((folder) => ({ ...folder, key: `${folder.key || "."}/` }));
}

/** What the user should know before trusting the plan. `isChosen` is for a snapshot or a turn. */
export async function notesOn(
  { history, steps }: Catalog,
  { plan, passed }: Choice,
  isChosen: boolean,
): Promise<string[]> {
  const notes: string[] = [];
  const undone = plan?.undoes.map(({ step }) => step) ?? [];
  const from = plan && isStep(plan.snapshot) ? steps.indexOf(plan.snapshot) : 0;
  if (plan?.undoes.length === 0 && isStep(plan.snapshot) && plan.snapshot.start.partial) {
    notes.push(
      "This snapshot is partial: a file that its call did not name comes from an earlier one.",
    );
  }
  const considered = isChosen ? undone : steps.slice(from);
  const blind = considered
    .findLast(({ start }) => start.kind === "before" && start.partial && start.reach !== "files");
  if (blind) {
    const reason = oneLine(blind.start.partial!);
    notes.push(
      `Only the files that it named were stored before ${describeSnapshot(blind)}: ${reason}.`,
    );
  }
  const unseen = considered.findLast(({ start, end }) => !start.partial && end?.partial);
  if (unseen && !(await history.endOf(unseen)).state) {
    notes.push(
      `What ${describeSnapshot(unseen)} changed is not known: ${oneLine(unseen.end!.partial!)}. ` +
        `To restore a file from before it: nxthooks undo ${unseen.start.id} PATH`,
    );
  }
  const unended = undone.find(({ start, end }) => start.reach === "anything" && !end);
  if (unended) {
    notes.push(
      `The harness reported no end for ${unended.start.id}, ` +
        "so what changed just after it began counts as its own.",
    );
  }
  const withIgnored = [...passed, ...plan ? [plan] : []].find(({ ignored }) => ignored.length > 0);
  if (withIgnored && isStep(withIgnored.snapshot)) {
    const names = listOf(withIgnored.ignored);
    notes.push(
      `Ignored files that changed stay as they are: ${names}. ` +
        `To restore one: nxthooks undo ${withIgnored.snapshot.start.id} PATH`,
    );
  }
  const commit = passed.findLast(({ git }) => git.restores.some(({ kind }) => kind === "ref"));
  if (commit && isStep(commit.snapshot)) {
    notes.push(
      `What ${describeSnapshot(commit.snapshot)} added to git stays. ` +
        `To take it back: nxthooks undo ${commit.snapshot.start.id}`,
    );
  }
  return [
    ...notes,
    ...plan ? notesOnLeftovers(plan) : [],
    ...await notesOnGit(history.store, plan?.git ?? NO_GIT_PLAN),
  ];
}

async function notesOnGit(store: Store, git: GitPlan): Promise<string[]> {
  const own = findRepository(store, "");
  const repositories = [...own ? [own] : [], ...[...git.trees.values()].map((it) => it.repository)];
  const advice = git.left.length > 0 ? " Finish or abort it, and run undo again." : "";
  const operations = new Set(repositories.flatMap((repository) => {
    const operation = operationIn(repository);
    const place = oneLine(repository.root);
    return operation
      ? [`A ${operation} is in progress in ${place}, and is left alone.${advice}`]
      : [];
  }));
  const pushed = (await pushedCommits(git)).map(({ id, remote }) =>
    `Commit ${shortName(id)} is pushed, and stays on ${oneLine(remote)}: undo changes no remote.`
  );
  return [...operations, ...pushed];
}
