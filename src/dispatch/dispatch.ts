// One event, from the harness's payload to its answer: decode, select, run, merge, fit, encode.
import { runChain } from "../core/chain.ts";
import type { Hook } from "../core/hook.ts";
import { isObject, messageOf } from "../core/json.ts";
import { combine } from "../core/merge.ts";
import { NO_OBJECTION } from "../core/verdict.ts";
import { loadDirectory } from "../directory/load.ts";
import { callerOf } from "../harnesses/mod.ts";
import type { Machine } from "../system/machine.ts";
import { Caller } from "./caller.ts";
import { conclude, isRepeat, withStopFlag } from "./conclude.ts";
import { verdictAfter } from "./fault.ts";
import { findInPlay } from "./in_play.ts";
import { Judging } from "./judge.ts";
import type { Outcome, Progress, Request } from "./outcome.ts";
import { alertsFor, writeJournal } from "./record.ts";
import { forgetOldSessions, Session } from "./session.ts";

type Findings = Omit<Outcome, "reply" | "call">;

const NO_FINDINGS: Findings = {
  verdict: NO_OBJECTION,
  runs: [],
  skipped: [],
  alerts: [],
  truncated: false,
  whyNot: () => "the event is a repeat or a false alarm",
};

/** A fault of ours becomes a verdict too. */
export async function dispatch(request: Request, machine: Machine): Promise<Outcome> {
  const caller = new Caller(
    request,
    await callerOf(request.harness, request.payload, machine),
    machine,
  );
  const dry = request.dry || isObject(request.payload.nxthooks_doctor);
  const call = { event: request.event, raw: {}, cwd: "", sessionId: "", fields: {} };
  const progress: Progress = { call, project: "", inPlay: [], objections: [], errors: [] };
  const encode = (findings: Findings): Outcome => (
    { ...findings, call: progress.call, reply: caller.encode(findings.verdict, progress.call) }
  );
  const outcome = await judgeEvent(caller, progress, dry).then(encode).catch((error) => {
    const verdict = verdictAfter(error, progress, caller.abilities(progress.call));
    return encode({
      ...NO_FINDINGS,
      verdict,
      fault: messageOf(error),
      whyNot: () => messageOf(error),
    });
  });
  if (!dry && !progress.call.ignore) writeJournal(outcome, caller, progress);
  return outcome;
}

async function judgeEvent(caller: Caller, progress: Progress, dry: boolean): Promise<Findings> {
  const { request, machine, id: harness } = caller;

  // Decode. What cannot be decoded goes on as a bare event, far enough to learn which guards are in play.
  let fault: unknown;
  const decoded = progress.call = await caller.decode().catch((
    error,
  ) => (fault = error, progress.call));
  if (decoded.ignore === true) return NO_FINDINGS;
  const session = new Session(harness, decoded, machine, dry);
  if (isRepeat(decoded, session)) return NO_FINDINGS;
  const call = withStopFlag(decoded, session);
  const can = caller.abilities(call);

  // Select.
  const project = progress.project = session.state.project;
  const directory = await loadDirectory(machine, project, { remember: !dry });
  const errors = progress.errors = directory.problems.filter(({ severity }) =>
    severity === "error"
  );
  const inPlay = await findInPlay(directory, { caller, call, project });
  progress.inPlay = inPlay.hooks;
  if (fault) throw fault;
  const builtinSettings = directory.config.builtins;
  const setting = {
    machine,
    harness,
    project,
    can,
    dry,
    builtinSettings,
    deadline: caller.deadline(call),
  };
  const judging = new Judging(
    { ...setting, runProcess: request.runProcess },
    session.state.offered ?? [],
    request.preflight,
  );
  progress.objections = judging.objections;
  const selected = progress.inPlay = inPlay.hooks.filter((hook) => !judging.whyNot(hook, call));
  request.onSelected?.(selected);

  // Run. After a rewrite, a hook that was not selected may match.
  const chain = await runChain(selected.length > 0 ? inPlay.hooks : [], call, judging.judge);
  const runs = [...chain.answers.keys()].flatMap((hook) =>
    judging.runs.filter((run) => run.hook === hook)
  );

  // Merge.
  const alerts = dry
    ? []
    : await alertsFor({ event: call.event, can, runs, errors, hooks: directory.hooks }, machine);
  const answer = combine([
    { context: alerts, message: alerts.join("\n") },
    ...chain.answers.values(),
  ]);
  const rewritten = chain.call.tool === call.tool ? undefined : chain.call.tool;

  // Fit to the harness.
  const { notice } = directory;
  const fitted = await conclude(
    { call: decoded, answer, rewritten, offers: judging.offers, notice },
    caller,
    session,
  );
  if (call.event === "session_start" && !dry) forgetOldSessions(machine);

  const whyNot = (hook: Hook): string | undefined =>
    inPlay.whyNot(hook) ?? judging.whyNot(hook, call);
  return {
    ...fitted,
    alerts,
    runs,
    whyNot,
    skipped: selected.filter((hook) => !chain.answers.has(hook)),
  };
}
