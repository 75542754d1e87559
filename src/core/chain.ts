// The order in which hooks run, and how their rewrites chain.
import type { Call } from "./call.ts";
import { isGate } from "./events.ts";
import type { Hook, Policy } from "./hook.ts";
import type { JsonObject } from "./json.ts";
import { outputText } from "./output.ts";
import type { Answer } from "./verdict.ts";

/** One run of one hook. A hook runs again when another has rewritten the call. */
export interface HookRun {
  readonly hook: Hook;
  /** What the hook said. */
  readonly raw: Answer;
  /** What that counts for, given the hook's policy. */
  readonly effective: Answer;
  readonly ms: number;
  /** Hashes of the inputs that its block tells the model to use. */
  readonly retryInputs: readonly string[];
}

export interface Runner {
  /** Gives undefined when the hook does not match the call. */
  run(hook: Hook, call: Call, mayRewrite: boolean): Promise<HookRun | undefined>;
  /** Gives the call with another input, and with that input's facts. */
  rewrite(call: Call, input: JsonObject): Call | Promise<Call>;
  /** The hooks of projects that only the rewritten call touches. */
  hooksReachedBy(rewritten: Call): Promise<readonly Hook[]>;
}

/** `runs` and `answers` are in the hooks' order, whichever finished first. */
export interface Chain {
  /** The call with every rewrite applied. */
  readonly call: Call;
  readonly runs: readonly HookRun[];
  /** Each hook's last effective answer. */
  readonly answers: ReadonlyMap<Hook, Answer>;
  /** What ended the chain early. The answers given until then still stand. */
  readonly error?: unknown;
}

/** Enforce before the rest, then by `order`, project hooks first, then by name. */
function ranked(hooks: readonly Hook[]): Hook[] {
  const ahead = (yes: boolean): number => yes ? 0 : 1;
  return hooks.toSorted((a, b) =>
    ahead(a.policy === "enforce") - ahead(b.policy === "enforce") || a.order - b.order ||
    ahead(a.tier === "project") - ahead(b.tier === "project") || (a.name < b.name ? -1 : 1)
  );
}

function stagesOf(hooks: readonly Hook[]): Hook[][] {
  return [...Map.groupBy(hooks, ({ order }) => order).values()];
}

async function applyChange(call: Call, { input, output }: Answer, runner: Runner): Promise<Call> {
  if (input && call.tool) return await runner.rewrite(call, input);
  if (output === undefined) return call;
  return { ...call, output: outputText(output), fields: { ...call.fields, tool_response: output } };
}

/** A hook that no longer matches keeps its objection, but its approval was for another input. */
function afterRewrite(earlier: Answer | undefined): Answer | undefined {
  if (!earlier) return undefined;
  const decision = earlier.decision === "approve" ? undefined : earlier.decision;
  return { ...earlier, decision, input: undefined, output: undefined };
}

export async function runChain(
  hooks: readonly Hook[],
  original: Call,
  runner: Runner,
): Promise<Chain> {
  const inOrder = ranked(hooks);
  const withPolicy = (wanted: Policy): Hook[] => inOrder.filter(({ policy }) => policy === wanted);
  const runs: HookRun[] = [];
  const answers = new Map<Hook, Answer>();
  const lastSeen = new Map<Hook, Call>();
  let call = original;
  const isRefused = (): boolean =>
    isGate(call.event) && [...answers.values()].some(({ decision }) => decision === "block");

  async function runTogether(stage: readonly Hook[], mayRewrite: boolean): Promise<void> {
    // A hook in shadow is on trial, so its record must not depend on what the others said.
    const running = isRefused() ? stage.filter(({ policy }) => policy === "shadow") : stage;
    await Promise.all(running.map(async (hook) => {
      const run = await runner.run(hook, call, mayRewrite);
      const answer = run?.effective ?? afterRewrite(answers.get(hook));
      lastSeen.set(hook, call);
      if (run) runs.push(run);
      if (answer) answers.set(hook, answer);
    }));
  }

  async function applyChangesOf(stage: readonly Hook[]): Promise<void> {
    for (const hook of stage) {
      const { input, output } = answers.get(hook) ?? {};
      if (input === undefined && output === undefined) continue;
      if (lastSeen.get(hook) !== call) await runTogether([hook], true);
      if (isRefused()) return;
      call = await applyChange(call, answers.get(hook) ?? {}, runner);
      lastSeen.set(hook, call);
    }
  }

  function result(error?: unknown): Chain {
    const answered = inOrder.filter((hook) => answers.has(hook));
    return {
      call,
      runs: answered.flatMap((hook) => runs.filter((run) => run.hook === hook)),
      answers: new Map(answered.map((hook) => [hook, answers.get(hook)!])),
      error,
    };
  }

  try {
    for (const stage of stagesOf(withPolicy("enforce"))) {
      await runTogether(stage, true);
      await applyChangesOf(stage);
    }
    if (call.tool !== original.tool) inOrder.push(...ranked(await runner.hooksReachedBy(call)));
    const outdated = withPolicy("enforce").filter((hook) => lastSeen.get(hook)?.tool !== call.tool);
    await runTogether(outdated, false);
    for (const stage of stagesOf(withPolicy("advise"))) await runTogether(stage, true);
    await runTogether(withPolicy("shadow"), true);
    return result();
  } catch (error) {
    return result(error);
  }
}
