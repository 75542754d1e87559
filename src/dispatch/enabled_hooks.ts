// Which hooks take part in an event, before the call itself is looked at.
import type { Call } from "../core/call.ts";
import type { Hook } from "../core/hook.ts";
import { whyNotEnabled } from "../core/select.ts";
import { isInScope, projectHooksOf } from "../directory/directory.ts";
import type { AnalysisContext } from "./analyse.ts";
import type { Caller } from "./caller.ts";
import type { OtherProject } from "./other_projects.ts";

export interface EnabledHooks {
  readonly hooks: readonly Hook[];
  /** The hooks of the session's directory and of the other projects, enabled or not. */
  readonly all: readonly Hook[];
  whyNot(hook: Hook): string | undefined;
}

export function enabledForEvent(
  call: Call,
  otherProjects: readonly OtherProject[],
  context: AnalysisContext,
): EnabledHooks {
  const { caller, project, directory, state } = context;
  const covers = (tree: string): boolean => coversRepository(tree, context);
  const coversCall = (call.repositories ?? [project]).some(covers);
  const inScope = ({ root }: Hook): boolean =>
    root === undefined ? coversCall : covers(state.repositories.around(root, project) ?? root);
  const situation = { event: call.event, harness: caller.id, now: Date.now() };
  const whyNot = (hook: Hook): string | undefined =>
    whyNotEnabled(hook, { ...situation, inScope: inScope(hook) }) ?? whyNotYet(hook, caller, call);

  const all = [...directory.hooks, ...otherProjects.flatMap((it) => projectHooksOf(it.directory))];
  if (call.ignore) return { hooks: [], all, whyNot };
  const chosen = caller.request.chooseHooks?.(all) ?? all;
  const hooks = chosen.filter((hook) => !whyNot(hook));
  return { hooks, all, whyNot };
}

/** Whether `[scope]` covers a work tree. Those of the session's repository all count alike. */
export function coversRepository(tree: string, context: AnalysisContext): boolean {
  const { project, directory: { config }, state: { repositories } } = context;
  if (isInScope(tree, config)) return true;
  return tree !== project && isInScope(project, config) &&
    repositories.mainNameOf(tree) === repositories.mainNameOf(project);
}

/** On a harness that has a preflight, a hook runs either then or before each tool. */
function whyNotYet(
  { preflight }: Hook,
  { request, harness }: Caller,
  { event }: Call,
): string | undefined {
  if (request.preflight) return preflight ? undefined : "it is not a preflight hook";
  return preflight && harness?.hasPreflight && event === "before_tool"
    ? `on ${harness.title} it runs at the start of a turn`
    : undefined;
}
