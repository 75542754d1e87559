// How a dispatch learns what a call or a turn changed on disk, and what follows from that.
import type { Call } from "../core/call.ts";
import type { Chain } from "../core/chain.ts";
import { isAfterTool } from "../core/events.ts";
import type { Hook } from "../core/hook.ts";
import { messageOf } from "../core/json.ts";
import { whyNotEnabled } from "../core/select.ts";
import type { Answer } from "../core/verdict.ts";
import { reachOf } from "../workspace/changes/reach.ts";
import { SNAPSHOT_HOOK, type SnapshotSettings } from "../workspace/changes/settings.ts";
import type { AnalysisContext } from "./analyse.ts";
import { coversRepository } from "./enabled_hooks.ts";
import type { HookSelector } from "./hook_selector.ts";
import type { Prepared } from "./prepare.ts";

/** Undefined where snapshots are off, for this harness or for all of these work trees. */
export function snapshotSettings(
  context: AnalysisContext,
  trees: readonly string[] = [context.project],
): SnapshotSettings | undefined {
  const { hooks, config } = context.directory;
  const hook = hooks.find(({ name }) => name === SNAPSHOT_HOOK);
  const isOn = hook?.action.kind === "builtin" && judgesCalls(hook, context) &&
    trees.some((tree) => coversRepository(tree, context));
  return isOn ? config.builtins.snapshots as SnapshotSettings : undefined;
}

function judgesCalls(hook: Hook, { caller }: AnalysisContext): boolean {
  const situation = { harness: caller.id, inScope: true, now: Date.now() };
  return whyNotEnabled(hook, { ...situation, event: "before_tool" }) === undefined;
}

/** Adds `changed` after a tool and at a stop. A call that only reads costs nothing. */
export async function addChanges(call: Call, context: AnalysisContext): Promise<Call> {
  const { caller, project, state: { machine, dry } } = context;
  if (dry || call.ignore || !(isAfterTool(call.event) || call.event === "stop")) return call;
  if (call.tool && reachOf(call.tool) === "nothing") return { ...call, changed: [] };
  const settings = snapshotSettings(context, call.repositories);
  if (!settings || !project) return call;
  try {
    const { observe } = await import("../workspace/changes/observe.ts");
    const observation = await observe(call, {
      machine,
      settings,
      project,
      harness: caller.id,
      timeoutMs: Math.max(1, (caller.deadline(call) - performance.now()) / 2),
    });
    return { ...call, ...observation };
  } catch (error) {
    return { ...call, snapshotReport: { failure: { cause: "crashed", detail: messageOf(error) } } };
  }
}

/** Once the hooks have run: counts their changes as the call's, and tells what got past a rule. */
export async function reviewChanges(
  chain: Chain,
  prepared: Prepared,
  selector: HookSelector,
): Promise<Answer> {
  const { call, enabled } = prepared;
  if (!call.changeDetails || !call.changed?.length) return {};
  const ranProgram = chain.runs.some(({ hook }) => !["builtin", "rule"].includes(hook.action.kind));
  if (ranProgram) await call.changeDetails.amend().catch(() => {});

  const rules = enabled.all.filter((hook) =>
    hook.action.kind === "rule" && (hook.action.block ?? hook.action.ask) !== undefined &&
    hook.paths.length > 0 && hook.policy === "enforce" && judgesCalls(hook, prepared)
  );
  if (!call.tool || rules.length === 0) return {};
  const { tellOfBypassed } = await import("./bypassed_rules.ts");
  return await tellOfBypassed(rules, call, selector);
}
