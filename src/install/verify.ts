import { lstat } from "../system/files.ts";
import { type Drift, driftFindings, findDrift } from "./check_drift.ts";
import { checkHarness, type HarnessReport } from "./check_harness.ts";
import { checkHooks } from "./check_hooks.ts";
import { type Finding, REINSTALL } from "./finding.ts";
import type { Installation } from "./installation.ts";
import { rootOf } from "./ledger.ts";
import { checkPath } from "./links.ts";
import { hasPythonRuntime } from "./python.ts";
import { faultyShims } from "./root.ts";
import {
  currentRuntime,
  damagedFiles,
  isNewer,
  isOtherBuild,
  type Program,
  type Runtime,
  versionFolder,
} from "./runtime.ts";
import { findSites, type HarnessInstall } from "./wiring/mod.ts";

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
  const sites = await findSites(installation);
  const runtime = currentRuntime(root);
  const otherVersion = runtime !== undefined && runtime.version !== options.program.version;
  const reports = await Promise.all(
    sites.map((site) => checkHarness(site, installation, { otherVersion })),
  );
  const harnesses = reports.filter((report) => report !== undefined);
  const drifts = sites.map(({ harness }) => ({
    harness,
    drift: findDrift(harness, installation.machine),
  }));
  const findings: Finding[] = [
    ...await checkRuntime(installation, { ...options, runtime, sites }),
    ...checkPath(installation, options.program),
    ...harnesses.flatMap((report) => report.findings),
    ...drifts.flatMap(({ harness, drift }) => driftFindings(drift, harness)),
    ...await checkHooks(installation),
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
      subject: "records",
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

async function checkRuntime(
  installation: Installation,
  { runtime, sites, program, thorough }: VerifyOptions & {
    runtime?: Runtime;
    sites: readonly HarnessInstall[];
  },
): Promise<Finding[]> {
  const { root } = installation;
  const gap = (message: string): Finding => ({
    level: "gap",
    subject: "runtime",
    message,
    fix: REINSTALL,
  });
  if (!runtime) {
    const former = installation.ledger.live.map(rootOf).find((other) => other !== root);
    const hint = hasPythonRuntime(root)
      ? ", which holds the Python NxtHooks"
      : former
      ? `; the harnesses call the one in ${former}`
      : "";
    return [gap(`missing from ${root}${hint}`)];
  }
  const folder = versionFolder(root, runtime);
  const shims = faultyShims({ installation, sites, runtime }, program).map(({ path }) => path);
  const damaged = [
    ...(await damagedFiles(folder, runtime, thorough)).map((name) => `${folder}/${name}`),
    ...shims,
  ];
  const findings = (["missing", "altered"] as const).flatMap((state) => {
    const [first, ...others] = damaged.filter((path) => (state === "missing") === !lstat(path));
    const cause = state === "altered" && shims.includes(first!)
      ? ", or written by another version or for other NXT_* or XDG_* folders"
      : "";
    return first
      ? [gap(`${first}${others.length > 0 ? ` and ${others.length} more` : ""}: ${state}${cause}`)]
      : [];
  });
  if (findings.length === 0) {
    findings.push({ level: "ok", subject: "runtime", message: `${runtime.name} in ${root}` });
  }
  return [...findings, ...await checkVersion(runtime, program)];
}

async function checkVersion(runtime: Runtime, program: Program): Promise<Finding[]> {
  const warning = (relation: string, fix: string): Finding[] => {
    const message =
      `the wired runtime (${runtime.version}) is ${relation} this command (${program.version})`;
    return [{ level: "warn", subject: "runtime", message, fix }];
  };
  if (isNewer(program.version, runtime.version)) return warning("older than", REINSTALL);
  if (isNewer(runtime.version, program.version)) {
    return warning("newer than", "upgrade the command, to check it fully");
  }
  return await isOtherBuild(runtime, program) ? warning("another build than", REINSTALL) : [];
}
