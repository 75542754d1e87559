// `verify`: is every guard that the user counts on in force?
import { type Drift, driftFindings, findDrift } from "./check_drift.ts";
import { checkHarness, type HarnessReport } from "./check_harness.ts";
import { checkHooks } from "./check_hooks.ts";
import { checkRuntime } from "./check_runtime.ts";
import { checkSnapshots } from "./check_snapshots.ts";
import { checkState } from "./check_state.ts";
import { type Finding, REINSTALL } from "./finding.ts";
import type { Installation } from "./installation.ts";
import { checkPath } from "./links.ts";
import { findLocalHarnesses } from "./local_harness.ts";
import { currentRuntime, type Program, type Runtime } from "./runtime.ts";

export interface Verification {
  readonly runtime?: Runtime;
  /** Those that are present or on record. */
  readonly harnesses: readonly HarnessReport[];
  /** By harness, the tools and callers that were seen and are not known. */
  readonly unknown: Readonly<Record<string, Drift>>;
  readonly findings: readonly Finding[];
}

export interface VerifyOptions {
  /** The command that is asking. */
  readonly program: Program;
  /** Read every byte of the runtime. */
  readonly thorough?: boolean;
}

/** Reads, runs no hook and writes nothing. */
export async function verify(
  installation: Installation,
  options: VerifyOptions,
): Promise<Verification> {
  const { root, ledger } = installation;
  const locals = await findLocalHarnesses(installation);
  const runtime = currentRuntime(root);
  const otherVersion = runtime !== undefined && runtime.version !== options.program.version;
  const reports = await Promise.all(
    locals.map((local) => checkHarness(local, installation, { otherVersion })),
  );
  const harnesses = reports.filter((report) => report !== undefined);
  const drifts = locals.map(({ harness }) => ({
    harness,
    drift: findDrift(harness, installation.machine),
  }));
  const findings: Finding[] = [
    ...await checkRuntime(installation, { ...options, runtime, locals }),
    ...checkPath(installation, options.program),
    ...harnesses.flatMap((report) => report.findings),
    ...drifts.flatMap(({ harness, drift }) => driftFindings(drift, harness)),
    ...await checkHooks(installation),
    ...checkState(installation.machine),
    ...checkSnapshots(installation),
  ];
  if (harnesses.length === 0) {
    const fix = "install one and run `nxthooks install`, or name it with --harnesses";
    findings.push({
      level: "warn",
      subject: "harnesses",
      message: "none was found, so nothing is guarded",
      fix,
    });
  }
  if (ledger.unreadable.length > 0) {
    const message = `${ledger.file}: line ${ledger.unreadable.join(", ")} cannot be read`;
    findings.push({
      level: "gap",
      subject: "ledger",
      message,
      fix: `delete that line, then ${REINSTALL}`,
    });
  }
  const unknown = Object.fromEntries(
    drifts.filter(({ drift }) => drift.tools.length + drift.callers.length > 0)
      .map(({ harness, drift }) => [harness.id, drift]),
  );
  return { runtime, harnesses, unknown, findings };
}
