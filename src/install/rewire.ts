import { messageOf } from "../core/json.ts";
import { readText } from "../system/files.ts";
import type { ConsentRequest, Obstacle } from "../harnesses/shared/consent.ts";
import { declareByHand, type Finding } from "./finding.ts";
import type { Installation } from "./installation.ts";
import { rootOf } from "./ledger.ts";
import { isNativeMarker } from "../harnesses/shared/marker.ts";
import { harnessSteps, type Step } from "./steps.ts";
import { type Edit, isReadOnly, isShared } from "../system/settings/edit.ts";
import type { HarnessInstall } from "./wiring/mod.ts";
import type { Rewiring, Slot, WiringTarget } from "./wiring/outlet.ts";

/** What it takes to wire or unwire one outlet, the harness's consent included. */
export interface OutletPlan extends Rewiring {
  readonly site: HarnessInstall;
  readonly outlet: WiringTarget;
  readonly edits: readonly Edit[];
  readonly slots: readonly Slot[];
  readonly findings: readonly Finding[];
  /** A file cannot be edited safely, so the outlet is left as it is. */
  readonly refused: boolean;
}

type Intent = ConsentRequest["intent"];

const METHODS = { keep: "wire", approve: "wire", withdraw: "unwire", print: "print" } as const;

/** Plans each of a harness's targets. Trouble with one never stops the others. */
export function planSite(
  site: HarnessInstall,
  intent: Intent,
  installation: Installation,
): Promise<OutletPlan[]> {
  const outlets = [...site.outlets, ...site.otherOutlets];
  return Promise.all(outlets.map((outlet) => planOutlet({ site, outlet }, intent, installation)));
}

async function planOutlet(
  { site, outlet }: Pick<OutletPlan, "site" | "outlet">,
  intent: Intent,
  installation: Installation,
): Promise<OutletPlan> {
  const { id, consent } = site.harness;
  const asGap = (obstacle: Obstacle): Finding => ({ level: "gap", subject: id, ...obstacle });
  const again = `then run \`nxthooks ${intent === "withdraw" ? "uninstall" : "install"}\``;
  const refusal = (message: string, fix: string): OutletPlan => {
    const findings = [asGap({ message, fix: `${fix}, ${again}` })];
    return { site, outlet, edits: [], slots: [], findings, refused: true };
  };
  try {
    const rewiring = await outlet[METHODS[intent]]();
    const request = {
      context: installation,
      path: outlet.path,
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
    return { ...rewiring, site, outlet, edits, findings, refused: false };
  } catch (error) {
    return refusal(messageOf(error), "mend that");
  }
}

/** Whether the plans speak for a slot in the ledger: they cover its harness, and its outlet was not refused. */
export function covers(
  plans: readonly OutletPlan[],
): (slot: { harness: string; file: string; slot: string }) => boolean {
  return ({ harness, file, slot }) =>
    plans.some(({ site }) => site.harness.id === harness) &&
    !plans.some(({ outlet, refused }) => refused && (outlet.path === file || outlet.path === slot));
}

export function stepsOf(plans: readonly OutletPlan[], { machine }: Installation): Step[] {
  return plans.flatMap(({ site, edits }) => harnessSteps(site.harness.id, edits, machine));
}

/** Whether the outlet holds just what the ledger says that some version of this program wrote for this root. */
export function isAsRecorded({ outlet }: OutletPlan, { ledger, root }: Installation): boolean {
  const recorded = ledger.live.filter(({ file, slot }) =>
    outlet.path === file || outlet.path === slot
  );
  return recorded.length > 0 &&
    recorded.every((slot) =>
      rootOf(slot) === root && isNativeMarker(slot.marker) &&
      readText(slot.file)?.includes(slot.marker.slice(4))
    );
}
