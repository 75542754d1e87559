// The order in which hooks run, and how their rewrites chain.
import type { Call } from "./call.ts";
import { isGate } from "./events.ts";
import type { Hook } from "./hook.ts";
import { outputText } from "./output.ts";
import type { Answer } from "./verdict.ts";

/** Gives a hook's answer with its policy applied, or undefined when the hook does not match this call. */
export type Judge = (hook: Hook, call: Call, mayRewrite: boolean) => Promise<Answer | undefined>;

export interface Chain {
  /** With every rewrite applied. */
  readonly call: Call;
  /** Each hook's last answer, in an order that does not depend on which finished first. */
  readonly answers: ReadonlyMap<Hook, Answer>;
}

/** Enforce before advise, then by `order`, project hooks first, then by name. */
export function ranked(hooks: readonly Hook[]): Hook[] {
  const ahead = (yes: boolean): number => yes ? 0 : 1;
  return hooks.toSorted((a, b) =>
    ahead(a.policy === "enforce") - ahead(b.policy === "enforce") || a.order - b.order ||
    ahead(a.tier === "project") - ahead(b.tier === "project") || (a.name < b.name ? -1 : 1)
  );
}

function stagesOf(hooks: readonly Hook[]): Hook[][] {
  return [...Map.groupBy(hooks, ({ order }) => order).values()];
}

function changed(call: Call, { input, output }: Answer): Call {
  if (input && call.tool) return { ...call, tool: call.tool.withInput(input) };
  if (output === undefined) return call;
  return { ...call, output: outputText(output), fields: { ...call.fields, tool_response: output } };
}

export async function runChain(
  hooks: readonly Hook[],
  original: Call,
  judge: Judge,
): Promise<Chain> {
  const inOrder = ranked(hooks);
  const enforcing = inOrder.filter(({ policy }) => policy === "enforce");
  const answers = new Map<Hook, Answer>();
  const judged = new Map<Hook, Call>();
  let call = original;
  const refused = (): boolean =>
    isGate(call.event) && [...answers.values()].some(({ decision }) => decision === "block");

  async function runTogether(stage: readonly Hook[], mayRewrite: boolean): Promise<void> {
    if (refused()) return;
    const given = await Promise.all(stage.map((hook) => judge(hook, call, mayRewrite)));
    stage.forEach((hook, at) => {
      judged.set(hook, call);
      const earlier = answers.get(hook);
      // A hook that no longer matches keeps its objection, but its approval was for another input.
      const kept = earlier &&
        { ...earlier, decision: earlier.decision === "approve" ? undefined : earlier.decision };
      const answer = given[at] ?? (kept && { ...kept, input: undefined, output: undefined });
      if (answer) answers.set(hook, answer);
    });
  }

  for (const stage of stagesOf(enforcing)) {
    await runTogether(stage, true);
    for (const hook of stage) {
      const { input, output } = answers.get(hook) ?? {};
      if (input === undefined && output === undefined) continue;
      if (judged.get(hook) !== call) await runTogether([hook], true);
      if (refused()) break;
      call = changed(call, answers.get(hook) ?? {});
      judged.set(hook, call);
    }
  }
  await runTogether(enforcing.filter((hook) => judged.get(hook)?.tool !== call.tool), false);
  for (const stage of stagesOf(inOrder.filter(({ policy }) => policy === "advise"))) {
    await runTogether(stage, true);
  }

  return {
    call,
    answers: new Map(
      inOrder.filter((hook) => answers.has(hook)).map((hook) => [hook, answers.get(hook)!]),
    ),
  };
}
