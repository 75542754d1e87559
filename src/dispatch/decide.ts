// The second half of a dispatch: select, run, merge, fit and encode.
import { type Chain, runChain } from "../core/chain.ts";
import { oneTextEach } from "../core/context.ts";
import type { Hook } from "../core/hook.ts";
import { combine } from "../core/merge.ts";
import { type Answer, NO_OBJECTION, type Verdict } from "../core/verdict.ts";
import { alertsFor } from "./alerts.ts";
import { settleAsk } from "./asks.ts";
import { reviewChanges } from "./changes.ts";
import { conclude } from "./conclude.ts";
import { continuationLimit } from "./continuations.ts";
import { faultOf, type Interruption, verdictAfter } from "./fault.ts";
import { HookRunner } from "./hook_runner.ts";
import { HookSelector } from "./hook_selector.ts";
import { noticesFor } from "./notices.ts";
import type { Outcome } from "./outcome.ts";
import type { Prepared } from "./prepare.ts";

export async function decide(prepared: Prepared): Promise<Outcome> {
  const { caller, call, enabled, fault } = prepared;
  if (prepared.ignored) {
    return withoutHooks(prepared, NO_OBJECTION, "the event is a repeat or a false alarm");
  }
  if (fault) return afterFault(prepared, { fault, guards: enabled.hooks, answers: [] });

  const selector = new HookSelector(prepared);
  const runner = new HookRunner(prepared, selector);
  const selected = enabled.hooks.filter((hook) => !selector.whyNot(hook, call));
  caller.request.onSelected?.(selected);
  // After a rewrite, a hook that was not selected may match.
  const chain = await runChain(selected.length > 0 ? enabled.hooks : [], call, runner);

  try {
    if (chain.error) throw chain.error;
    const review = await reviewChanges(chain, prepared, selector);
    const { verdict, truncated, alerts } = await mergeAndFit(chain, review, prepared);
    return {
      call,
      verdict,
      reply: caller.encode(verdict, call),
      hooks: enabled.all,
      runs: chain.runs,
      skipped: selected.filter((hook) => !chain.answers.has(hook)),
      alerts,
      truncated,
      whyNot: (hook: Hook) => enabled.whyNot(hook) ?? selector.whyNot(hook, call),
    };
  } catch (error) {
    const answers = [...chain.answers.values()];
    return afterFault(prepared, { fault: faultOf(error), guards: selected, answers });
  }
}

async function mergeAndFit(
  chain: Chain,
  review: Answer,
  prepared: Prepared,
): Promise<Pick<Outcome, "verdict" | "truncated" | "alerts">> {
  const alerts = await alertsFor(chain.runs, prepared);
  const merged = combine([
    { message: alerts.join("\n") },
    review,
    ...chain.answers.values(),
  ]);
  // A hook that was written for one harness keeps all its context, as it did there.
  const contextOf = (hasDialect: boolean): (readonly string[])[] =>
    [...chain.answers].filter(([hook]) => Boolean(hook.dialect) === hasDialect)
      .map(([, answer]) => answer.context ?? []);
  const context = oneTextEach([alerts, review.context ?? [], ...contextOf(false)]);
  const { verdict, truncated } = await conclude({
    answer: await settleAsk({ ...merged, context }, prepared),
    uncutContext: oneTextEach(contextOf(true)),
    rewritten: chain.call.tool === prepared.call.tool ? undefined : chain.call.tool,
    maxContinuations: await continuationLimit(chain, prepared),
    retryInputs: chain.runs.flatMap((run) => run.retryInputs),
    notices: await noticesFor(merged, prepared),
  }, prepared);
  return { verdict, truncated, alerts };
}

function afterFault(prepared: Prepared, interruption: Interruption): Outcome {
  const { message } = interruption.fault;
  const verdict = verdictAfter(interruption, prepared.call.event, prepared.can);
  return { ...withoutHooks(prepared, verdict, message), fault: message };
}

function withoutHooks(prepared: Prepared, verdict: Verdict, why: string): Outcome {
  const { caller, call, enabled } = prepared;
  const reply = caller.encode(verdict, call);
  return {
    call,
    verdict,
    reply,
    hooks: enabled.all,
    runs: [],
    skipped: [],
    alerts: [],
    truncated: false,
    whyNot: () => why,
  };
}
