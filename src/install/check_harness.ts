// The part of `verify` that looks at one harness. It plans an install, and reports what that would have to mend.
import { journalFolder } from "../dispatch/journal.ts";
import { stat } from "../system/files.ts";
import { checkSwitches } from "./check_switches.ts";
import { type Finding, isGap, REINSTALL } from "./finding.ts";
import type { Installation } from "./installation.ts";
import { isOurCommand } from "../harnesses/shared/marker.ts";
import { isOnRecord, isPresent } from "./presence.ts";
import { isAsRecorded, type OutletPlan, planSite } from "./rewire.ts";
import { findHandlers } from "../harnesses/shared/our_entries.ts";
import { type HarnessInstall, isLibrary } from "./wiring/mod.ts";
import type { Slot, SlotState } from "./wiring/outlet.ts";

export interface HarnessReport {
  readonly site: HarnessInstall;
  readonly present: boolean;
  /** Something of ours is in place, in whatever state. */
  readonly wired: boolean;
  readonly slots: readonly Slot[];
  readonly lastCalled?: Date;
  readonly findings: readonly Finding[];
}

const FAULTS: Readonly<Record<Exclude<SlotState, "intact">, string>> = {
  missing: "missing",
  altered: "altered",
  outdated: "written by another version, or for another root",
};

/** Undefined for a harness that is not on this machine. With `skewed`, the runtime is another version than we are. */
export async function checkHarness(
  site: HarnessInstall,
  installation: Installation,
  { skewed = false } = {},
): Promise<HarnessReport | undefined> {
  const subject = site.harness.id;
  const lastCalled = stat(`${journalFolder(installation.machine)}/${subject}.jsonl`)?.mtime ??
    undefined;
  const present = await isPresent(site, installation) ||
    isLibrary(site) && lastCalled !== undefined;
  if (!present && !isOnRecord(site, installation)) return undefined;
  const plans = await planSite(site, "keep", installation);
  const slots = plans.flatMap((plan) => plan.slots);
  const wired = slots.some(({ state }) => state !== "missing");
  if (!present && isLibrary(site) && slots.every(({ state }) => state === "intact")) {
    return undefined;
  }

  const findings: Finding[] = [];
  if (wired || plans.some(({ refused }) => refused)) {
    for (const plan of plans) {
      const outdatedWorks = skewed && isAsRecorded(plan, installation);
      findings.push(...slotFindings(plan, outdatedWorks), ...plan.findings, ...byHand(plan));
    }
  } else if (present) {
    findings.push({
      level: "gap",
      subject,
      message: `not wired: missing from ${plans[0]!.outlet.path}`,
      fix: REINSTALL,
    });
  } else {
    const message = `was wired, but ${
      plans[0]!.outlet.path
    } is missing and the harness is not found`;
    findings.push({
      level: "gap",
      subject,
      message,
      fix: `${REINSTALL}, which wires it again or forgets it`,
    });
  }
  findings.push(...await checkSwitches(site, plans, installation));
  if (!findings.some(isGap) && slots.every(({ state }) => state === "intact")) {
    const where = plans.filter((plan) => plan.slots.length > 0).map(({ outlet }) => outlet.path);
    const what = slots[0]?.stanza ? `${slots.length} events` : "plugin";
    const more = where.length > 1 ? ` and ${where.length - 1} more` : "";
    findings.unshift({ level: "ok", subject, message: `${what} intact in ${where[0]}${more}` });
  }
  return { site, present, wired, slots, lastCalled, findings };
}

function slotFindings({ site, outlet, slots }: OutletPlan, outdatedWorks: boolean): Finding[] {
  return Object.entries(FAULTS).flatMap(([fault, words]): Finding[] => {
    const faulty = slots.filter(({ state }) => state === fault);
    if (faulty.length === 0) return [];
    const events = faulty.length > 3
      ? `${faulty.length} events`
      : faulty.map(({ stanza }) => stanza?.event).join(", ");
    const message = `${outlet.path}: ${faulty[0]!.stanza ? events : "plugin"} ${words}`;
    return [{
      level: fault === "outdated" && outdatedWorks ? "warn" : "gap",
      subject: site.harness.id,
      message,
      fix: REINSTALL,
    }];
  });
}

/** An entry without our marker is never touched, but one that calls us too doubles every hook. */
function byHand({ site, outlet, settings }: OutletPlan): Finding[] {
  const callsUs = (command: unknown): command is string =>
    typeof command === "string" && !isOurCommand(command) &&
    /nxthooks"? dispatch|nxt\/hooks\/bin\//.test(command);
  return findHandlers(settings?.before.value, callsUs).map(({ path }) => ({
    level: "warn",
    subject: site.harness.id,
    message: `${outlet.path}: ${
      path.join(".")
    } calls nxthooks without our marker, so hooks may run twice`,
    fix: "remove that entry",
  }));
}
