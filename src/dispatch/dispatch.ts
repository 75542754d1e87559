// One event, from the harness's payload to its answer: decode, select, run, merge, fit, encode.
import type { Ability } from "../core/abilities.ts";
import type { Call } from "../core/call.ts";
import { runChain } from "../core/chain.ts";
import { contextLimit } from "../core/context.ts";
import { isGate, isStop } from "../core/events.ts";
import { fit, NOTHING_WAITING } from "../core/fit.ts";
import type { Glob, Hook } from "../core/hook.ts";
import { isObject, messageOf, objectOf, textOf } from "../core/json.ts";
import { combine } from "../core/merge.ts";
import { whyNotInPlay } from "../core/select.ts";
import { NO_OBJECTION } from "../core/verdict.ts";
import type { Config } from "../directory/directory.ts";
import { loadDirectory } from "../directory/load.ts";
import { type Harness, SILENCE, supportFor } from "../harnesses/harness.ts";
import { callerOf } from "../harnesses/mod.ts";
import type { Machine } from "../system/machine.ts";
import { conclude, isRepeat } from "./conclude.ts";
import { appendToJournal } from "./journal.ts";
import { Judging, offerKey } from "./judge.ts";
import type { Outcome, Request } from "./outcome.ts";
import { alertsFor, journalRun, rounded } from "./record.ts";
import { forgetOldSessions, Session } from "./session.ts";

const REPORT_READER: readonly Ability[] = ["block", "context", "message"];
/** We answer this much ahead of the harness's timeout, or a fifth of it when that is less. */
const MARGIN_MS = 5000;

/** What is known so far. After a fault it says whether a guard was in play. */
interface Progress {
  readonly request: Request;
  readonly harness?: Harness;
  readonly machine: Machine;
  readonly started: number;
  readonly dry: boolean;
  call: Call;
  project: string;
  inPlay: readonly Hook[];
  brokenFiles: string[];
}

type Findings = Omit<Outcome, "reply" | "call">;

const NO_FINDINGS: Findings = {
  verdict: NO_OBJECTION,
  runs: [],
  skipped: [],
  alerts: [],
  truncated: false,
  whyNot: () => "the event is a repeat or a false alarm",
};

/** Never throws: a fault of ours becomes a verdict too. */
export async function dispatch(request: Request, machine: Machine): Promise<Outcome> {
  const progress: Progress = {
    request,
    machine,
    started: performance.now(),
    harness: await callerOf(request.harness, request.payload, machine),
    dry: request.dry || isObject(request.payload.nxthooks_doctor),
    call: { event: request.event, raw: {}, cwd: "", sessionId: "", fields: {} },
    project: "",
    inPlay: [],
    brokenFiles: [],
  };
  const encoded = (findings: Findings): Outcome => (
    { ...findings, call: progress.call, reply: progress.harness?.encode(findings.verdict, progress.call) ?? SILENCE }
  );
  const outcome = await judgeEvent(progress).then(encoded).catch((error) => encoded(afterFault(error, progress)));
  if (!progress.dry && !progress.call.ignore) writeJournal(outcome, progress);
  return outcome;
}

async function decode({ request, harness, machine }: Progress): Promise<Call> {
  const { payload, event } = request;
  if (harness && !request.plain) return harness.decode(payload, event, machine);
  return (await import("../harnesses/plain.ts")).decodePlain(payload, {
    event,
    machine,
    tools: harness?.tools,
  });
}

function abilities({ request, harness, call }: Progress): readonly Ability[] {
  if (!harness || request.reports) return REPORT_READER;
  return supportFor(harness, call.event)?.can.filter((ability) => !call.cannot?.includes(ability)) ?? [];
}

function showsMessages({ request, harness }: Progress): boolean {
  return !harness || request.reports ||
    Object.values(harness.events).some((it) => "can" in it && it.can.includes("message"));
}

function deadline({ request, harness, call, started }: Progress): number {
  const seconds = harness && !request.reports
    ? supportFor(harness, call.event)?.timeoutSeconds ?? harness.timeoutSeconds
    : Infinity;
  const ours = seconds * 1000 - Math.min(MARGIN_MS, seconds * 200);
  return started + Math.min(ours, request.deadlineMs || Infinity);
}

function isInScope(project: string, { include, exclude }: Config): boolean {
  const matches = ({ regex }: Glob): boolean => new RegExp(regex, "s").test(project);
  return !exclude.some(matches) && (include.length === 0 || include.some(matches));
}

async function judgeEvent(progress: Progress): Promise<Findings> {
  const { request, machine, dry } = progress;
  const harness = progress.harness?.id ?? request.harness;
  let fault = request.unreadable && new Error(request.unreadable.why);
  // A payload that cannot be decoded goes on as a bare event, far enough to learn which guards are in play.
  if (!fault) progress.call = await decode(progress).catch((error) => (fault = error, progress.call));
  if (progress.call.ignore === true) return NO_FINDINGS;

  const session = new Session(harness, progress.call, machine, dry);
  if (isRepeat(progress.call, session)) return NO_FINDINGS;
  const call = progress.call = withStopFlag(progress.call, session);
  const project = progress.project = session.state.project;
  const { hooks, config, problems, notice } = await loadDirectory(machine, project, { remember: !dry });

  const situation = { event: call.event, harness, inScope: isInScope(project, config), now: Date.now() };
  const whyOut = (hook: Hook): string | undefined => whyNotInPlay(hook, situation) ?? whyNotAtThisPoint(hook, progress);
  const inPlay = progress.inPlay = call.ignore
    ? []
    : [...hooks.filter((hook) => !whyOut(hook)), ...await probeHooks(progress)];
  if (fault) throw fault;

  const can = abilities(progress);
  const setting = {
    machine,
    harness,
    project,
    can,
    dry,
    deadline: deadline(progress),
    builtinSettings: config.builtins,
  };
  const judging = new Judging(setting, session.state.offered ?? [], request.preflight);
  const selected = progress.inPlay = inPlay.filter((hook) => !("why" in judging.select(hook, call)));
  request.onSelected?.(selected);
  const chain = await runChain(selected.length > 0 ? inPlay : [], call, judging.judge);

  const errors = problems.filter(({ severity }) => severity === "error");
  progress.brokenFiles = [...new Set(errors.map(({ file }) => `${file} does not load`))];
  const alerts = dry ? [] : await alertsFor(judging.runs, call.event === "session_end" ? [] : errors, machine);
  const answer = combine([{ context: alerts, message: alerts.join("\n") }, ...chain.answers.values()]);
  const rewritten = chain.call.tool === call.tool ? undefined : chain.call.tool;
  const offered = rewritten && !can.includes("rewrite") ? await Promise.all(offeredUses(rewritten).map(offerKey)) : [];
  const { verdict, truncated } = conclude({
    call,
    answer,
    can,
    notice,
    showsMessages: showsMessages(progress),
    args: rewritten?.args,
    offers: [...judging.offers, ...offered],
    contextLimit: contextLimit(machine.env("NXTHOOKS_CONTEXT_MAX_CHARS")),
  }, session);
  if (call.event === "session_start" && !dry) forgetOldSessions(machine);

  const whyNot = (hook: Hook): string | undefined => {
    const own = hooks.find(({ name }) => name === hook.name) ?? hook;
    return whyOut(own) ?? (judging.select(own, call) as { why?: string }).why;
  };
  const runs = [...chain.answers.keys()].flatMap((hook) => judging.runs.filter((run) => run.hook === hook));
  return { verdict, truncated, alerts, whyNot, runs, skipped: selected.filter((hook) => !chain.answers.has(hook)) };
}

function offeredUses(tool: NonNullable<Call["tool"]>): readonly Parameters<typeof offerKey>[0][] {
  return tool.split ? [{ name: tool.native, input: objectOf(tool.args) }] : tool.uses;
}

function withStopFlag(call: Call, { agent }: Session): Call {
  return isStop(call.event) ? { ...call, fields: { stop_hook_active: Boolean(agent.stops), ...call.fields } } : call;
}

/** On a harness that has a preflight, a hook runs either then or before each tool. */
function whyNotAtThisPoint({ preflight }: Hook, { request, call }: Progress): string | undefined {
  if (request.preflight) return preflight ? undefined : "it is not a preflight hook";
  return preflight && request.harness === "pi" && call.event === "before_tool"
    ? "on pi it runs at the start of a turn"
    : undefined;
}

/** `doctor` proves a block with a rule of its own, which it sends in the payload. */
async function probeHooks({ request, call, machine }: Progress): Promise<Hook[]> {
  const block = textOf(objectOf(request.payload.nxthooks_doctor).block);
  if (!block) return [];
  const { toHook } = await import("../directory/to_hook.ts");
  const entry = { name: "nxthooks-doctor", events: [call.event], block };
  return [toHook({ entry, tier: "builtin", origin: "" }, { overrides: [], defaultPolicy: "enforce", machine })];
}

/** A fault of ours blocks where a fail-closed guard was in play, and otherwise lets the call through and says so. */
function afterFault(error: unknown, progress: Progress): Findings {
  const fault = messageOf(error);
  const { event } = progress.call;
  const pastLimit = progress.request.unreadable?.pastLimit || error instanceof RangeError;
  const guard = progress.inPlay.find(({ policy, fail }) => policy === "enforce" && (fail === "closed" || pastLimit));
  const alert = `[nxthooks] Hooks could not judge this event: ${fault}.`;
  const answer = guard && isGate(event)
    ? {
      decision: "block" as const,
      reason: `${alert} It is blocked, because the guard "${guard.name}" has not seen it.`,
    }
    : {
      context: [`${alert} It goes ahead unguarded.`],
      message: `${alert} It goes ahead unguarded. Run \`nxthooks doctor\`.`,
    };
  const { verdict } = fit(answer, {
    event,
    can: abilities(progress),
    waiting: NOTHING_WAITING,
    contextLimit: contextLimit(""),
  });
  return { ...NO_FINDINGS, verdict, fault, whyNot: () => fault };
}

function writeJournal({ call, verdict, runs, fault }: Outcome, progress: Progress): void {
  const { request, harness, machine, project, started, brokenFiles } = progress;
  const faults = fault ? [fault, ...brokenFiles] : brokenFiles;
  appendToJournal(
    {
      v: 1,
      at: Date.now(),
      harness: harness?.id ?? request.harness,
      event: call.event,
      session: call.sessionId.slice(0, 200),
      project,
      tool: call.tool?.uses[0]?.name.slice(0, 200),
      verdict: verdict.decision ?? "none",
      ms: rounded(performance.now() - started),
      runs: runs.map(journalRun),
      faults: faults.length > 0 ? faults : undefined,
    },
    harness && !request.reports ? harness.id : "manual",
    machine,
  );
}
