// The part of `verify` that looks at one harness. It plans an install, and reports what that would
// have to mend.
import { journalFolder } from "../dispatch/journal.ts";
import { isOurCommand } from "../harnesses/shared/marker.ts";
import { findHandlers } from "../harnesses/shared/our_entries.ts";
import { stat } from "../system/files.ts";
import { checkSwitches } from "./check_switches.ts";
import { type Finding, isGap, REINSTALL } from "./finding.ts";
import type { Installation } from "./installation.ts";
import { isLibrary, type LocalHarness } from "./local_harness.ts";
import { isAsRecorded, planHarness, type TargetPlan } from "./plan_harness.ts";
import { isOnRecord, isPresent } from "./presence.ts";
import type { Slot, SlotState } from "./wiring/target.ts";

export interface HarnessReport {
  readonly local: LocalHarness;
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
const MAX_NAMED_EVENTS = 3;
const CALLS_NXTHOOKS = /nxthooks"? dispatch|nxt\/hooks\/bin\//;

/**
 * Undefined for a harness that is not on this machine. `otherVersion` says that the installed
 * runtime is another version than this command.
 */
export async function checkHarness(
  local: LocalHarness,
  installation: Installation,
  { otherVersion = false } = {},
): Promise<HarnessReport | undefined> {
  const journal = `${journalFolder(installation.machine)}/${local.harness.id}.jsonl`;
  const lastCalled = stat(journal)?.mtime ?? undefined;
  const isImported = isLibrary(local) && lastCalled !== undefined;
  const present = isImported || await isPresent(local, installation);
  if (!present && !isOnRecord(local, installation)) return undefined;

  const plans = await planHarness(local, "keep", installation);
  const slots = [...local.managed, ...plans.flatMap((plan) => plan.slots)];
  const wired = slots.some(({ state }) => state !== "missing");
  const isIntact = slots.every(({ state }) => state === "intact");
  if (!present && isLibrary(local) && isIntact) return undefined;

  const findings = wired || plans.some(({ refused }) => refused)
    ? plans.flatMap((plan) => [
      ...slotFindings(plan, { outdatedWorks: otherVersion && isAsRecorded(plan, installation) }),
      ...plan.findings,
      ...doubledEntries(plan),
    ])
    : [notWired(local, { present })];
  findings.push(...await checkSwitches(local, plans, installation));
  if (isIntact && !findings.some(isGap)) findings.unshift(allIntact(local, slots, plans));
  return { local, present, wired, slots, lastCalled, findings };
}

function notWired(
  { harness, targets }: LocalHarness,
  { present }: { present: boolean },
): Finding {
  const gap = { level: "gap", subject: harness.id } as const;
  const { path } = targets[0]!;
  if (present) return { ...gap, message: `not wired: missing from ${path}`, fix: REINSTALL };
  return {
    ...gap,
    message: `was wired, but ${path} is missing and the harness is not found`,
    fix: `${REINSTALL}, which wires it again or forgets it`,
  };
}

function allIntact(
  { harness, managed }: LocalHarness,
  slots: readonly Slot[],
  plans: readonly TargetPlan[],
): Finding {
  const [first, ...others] = new Set([
    ...managed.map(({ record }) => record.file),
    ...plans.filter((plan) => plan.slots.length > 0).map(({ target }) => target.path),
  ]);
  const what = slots[0]?.stanza ? `${slots.length} events` : "plugin";
  const more = others.length > 0 ? ` and ${others.length} more` : "";
  return { level: "ok", subject: harness.id, message: `${what} intact in ${first}${more}` };
}

function slotFindings(
  { local, target, slots }: TargetPlan,
  { outdatedWorks }: { outdatedWorks: boolean },
): Finding[] {
  return Object.entries(FAULTS).flatMap(([fault, words]): Finding[] => {
    const faulty = slots.filter(({ state }) => state === fault);
    if (faulty.length === 0) return [];
    return [{
      level: fault === "outdated" && outdatedWorks ? "warn" : "gap",
      subject: local.harness.id,
      message: `${target.path}: ${nameSlots(faulty)} ${words}`,
      fix: REINSTALL,
    }];
  });
}

function nameSlots(slots: readonly Slot[]): string {
  if (slots.length > MAX_NAMED_EVENTS) return `${slots.length} events`;
  return slots.map(({ stanza }) => stanza?.event ?? "plugin").join(", ");
}

/** Entries that call us a second time: the user's own, and ours where a policy has them too. */
function doubledEntries({ local, target, settings, slots }: TargetPlan): Finding[] {
  const warning = (cause: string, fix: string): Finding => {
    const message = `${target.path}: ${cause}, so hooks may run twice`;
    return { level: "warn", subject: local.harness.id, message, fix };
  };
  const isUnmarked = (command: unknown): command is string =>
    typeof command === "string" && !isOurCommand(command) && CALLS_NXTHOOKS.test(command);
  const value = settings?.before.value;
  const repeatsPolicy = local.managed.length > 0 && findHandlers(value).length > slots.length;
  return [
    ...findHandlers(value, isUnmarked).map(({ path }) =>
      warning(`${path.join(".")} calls nxthooks without our marker`, "remove that entry")
    ),
    ...repeatsPolicy ? [warning("it repeats our entries in the policy", REINSTALL)] : [],
  ];
}
