// Which hooks take part in an event, before the call itself is looked at.
import type { Call } from "../core/call.ts";
import type { Hook } from "../core/hook.ts";
import { objectOf, textOf } from "../core/json.ts";
import { whyNotInPlay } from "../core/select.ts";
import { isInScope } from "../directory/directory.ts";
import type { AnalysisContext } from "./analyse.ts";
import type { Caller } from "./caller.ts";

export interface EnabledHooks {
  readonly hooks: readonly Hook[];
  whyNot(hook: Hook): string | undefined;
}

export async function enabledForEvent(
  call: Call,
  { caller, project, directory }: AnalysisContext,
): Promise<EnabledHooks> {
  const situation = {
    event: call.event,
    harness: caller.id,
    inScope: isInScope(project, directory.config),
    now: Date.now(),
  };
  const whyNot = (hook: Hook): string | undefined =>
    whyNotInPlay(hook, situation) ?? whyNotYet(hook, caller, call);
  if (call.ignore) return { hooks: [], whyNot };
  const chosen = caller.request.chooseHooks?.(directory.hooks) ?? directory.hooks;
  const hooks = [...chosen.filter((hook) => !whyNot(hook)), ...await doctorsRule(caller, call)];
  return { hooks, whyNot };
}

/** On a harness that has a preflight, a hook runs either then or before each tool. */
function whyNotYet({ preflight }: Hook, { request }: Caller, { event }: Call): string | undefined {
  if (request.preflight) return preflight ? undefined : "it is not a preflight hook";
  return preflight && request.harness === "pi" && event === "before_tool"
    ? "on pi it runs at the start of a turn"
    : undefined;
}

/** `doctor` proves a block with a rule of its own. Only the payload gets through the wiring. */
async function doctorsRule({ request, machine }: Caller, { event }: Call): Promise<Hook[]> {
  const block = textOf(objectOf(request.payload.nxthooks_doctor).block);
  if (!block) return [];
  const { toHook } = await import("../directory/to_hook.ts");
  const entry = { name: "nxthooks-doctor", events: [event], block };
  const defaults = { overrides: [], defaultPolicy: "enforce", machine } as const;
  return [toHook({ entry, tier: "builtin", origin: "" }, defaults)];
}
