import { messageOf } from "../core/json.ts";
import { readText } from "../system/files.ts";
import type { ConsentRequest } from "../harnesses/shared/consent.ts";
import type { Finding } from "./finding.ts";
import type { Installation } from "./installation.ts";
import { rootOf } from "./ledger.ts";
import { isNativeMarker } from "../harnesses/shared/marker.ts";
import { harnessSteps, type Step } from "./steps.ts";
import type { Edit } from "../system/settings/edit.ts";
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

/** One harness's trouble never stops the others. */
export function planSite(
  site: HarnessInstall,
  intent: ConsentRequest["intent"],
  installation: Installation,
): Promise<OutletPlan[]> {
  const gap = { level: "gap", subject: site.harness.id } as const;
  return Promise.all([...site.outlets, ...site.otherOutlets].map(async (outlet) => {
    try {
      const rewiring = await (intent === "withdraw" ? outlet.unwire() : outlet.wire());
      const consent = (await site.harness.consent?.())?.default;
      const { edits = [], obstacles = [] } = await consent?.({
        context: installation,
        path: outlet.path,
        settings: rewiring.settings,
        intent,
      }) ??
        {};
      const findings = obstacles.map((obstacle) => ({ ...gap, ...obstacle }));
      return {
        ...rewiring,
        site,
        outlet,
        edits: [...rewiring.edits, ...edits],
        findings,
        refused: false,
      };
    } catch (error) {
      const fix = `mend that, then run \`nxthooks ${
        intent === "withdraw" ? "uninstall" : "install"
      }\``;
      const findings = [{ ...gap, message: messageOf(error), fix }];
      return { site, outlet, edits: [], slots: [], findings, refused: true };
    }
  }));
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
