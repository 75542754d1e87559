import { messageOf } from "../core/json.ts";
import type { ConsentRequest, Obstacle } from "../harnesses/shared/consent.ts";
import { isNativeMarker } from "../harnesses/shared/marker.ts";
import { readText } from "../system/files.ts";
import { type Edit, isReadOnly, isShared } from "../system/settings/edit.ts";
import { declareByHand, type Finding } from "./finding.ts";
import type { Installation } from "./installation.ts";
import { rootOf } from "./ledger.ts";
import type { LocalHarness } from "./local_harness.ts";
import { harnessSteps, type Step } from "./steps.ts";
import type { Rewiring, Slot, WiringTarget } from "./wiring/target.ts";

/** What it takes to wire or unwire one target, the harness's consent included. */
export interface TargetPlan extends Rewiring {
  readonly local: LocalHarness;
  readonly target: WiringTarget;
  readonly edits: readonly Edit[];
  readonly slots: readonly Slot[];
  readonly findings: readonly Finding[];
  /** A file cannot be edited safely, so the target is left as it is. */
  readonly refused: boolean;
}

type Intent = ConsentRequest["intent"];

const METHODS = { keep: "wire", approve: "wire", withdraw: "unwire", print: "print" } as const;

/** Plans each of a harness's targets. Trouble with one never stops the others. */
export function planHarness(
  local: LocalHarness,
  intent: Intent,
  installation: Installation,
): Promise<TargetPlan[]> {
  const targets = [...local.targets, ...local.otherTargets];
  return Promise.all(targets.map((target) => planTarget({ local, target }, intent, installation)));
}

async function planTarget(
  { local, target }: Pick<TargetPlan, "local" | "target">,
  intent: Intent,
  installation: Installation,
): Promise<TargetPlan> {
  const { id, consent } = local.harness;
  const asGap = (obstacle: Obstacle): Finding => ({ level: "gap", subject: id, ...obstacle });
  const again = `then run \`nxthooks ${intent === "withdraw" ? "uninstall" : "install"}\``;
  const refusal = (message: string, fix: string): TargetPlan => {
    const findings = [asGap({ message, fix: `${fix}, ${again}` })];
    return { local, target, edits: [], slots: [], findings, refused: true };
  };
  try {
    const rewiring = await target[METHODS[intent]]();
    const request = {
      context: installation,
      path: target.path,
      settings: rewiring.settings,
      intent,
    };
    const approval = await (await consent?.())?.default(request);
    const edits = [...rewiring.edits, ...approval?.edits ?? []];
    const locked = edits.find((edit) => isShared(edit) && isReadOnly(edit.path));
    if (locked) {
      const fix = intent === "withdraw"
        ? "take our entries out of whatever makes that file"
        : declareByHand(id, { approval: !rewiring.edits.includes(locked) });
      return refusal(`${locked.path}: the file is read-only`, fix);
    }
    const findings = approval?.obstacles.map(asGap) ?? [];
    return { ...rewiring, local, target, edits, findings, refused: false };
  } catch (error) {
    return refusal(messageOf(error), "mend that");
  }
}

/**
 * Whether the plans speak for a slot in the ledger: they cover its harness, and its target was not
 * refused.
 */
export function covers(
  plans: readonly TargetPlan[],
): (slot: { harness: string; file: string; slot: string }) => boolean {
  return ({ harness, file, slot }) =>
    plans.some(({ local }) => local.harness.id === harness) &&
    !plans.some(({ target, refused }) => refused && (target.path === file || target.path === slot));
}

export function stepsOf(plans: readonly TargetPlan[], { machine }: Installation): Step[] {
  return plans.flatMap(({ local, edits }) => harnessSteps(local.harness.id, edits, machine));
}

/**
 * Whether the target holds just what the ledger says that some version of this program wrote for
 * this root.
 */
export function isAsRecorded({ target }: TargetPlan, { ledger, root }: Installation): boolean {
  const recorded = ledger.live.filter(({ file, slot }) =>
    target.path === file || target.path === slot
  );
  return recorded.length > 0 &&
    recorded.every((slot) =>
      rootOf(slot) === root && isNativeMarker(slot.marker) &&
      readText(slot.file)?.includes(slot.marker.slice(4))
    );
}
