// The part of `verify` that looks at the installed copy of the program, and at its shims.
import { lstat } from "../system/files.ts";
import { type Finding, REINSTALL } from "./finding.ts";
import type { Installation } from "./installation.ts";
import { rootOf } from "./ledger.ts";
import type { LocalHarness } from "./local_harness.ts";
import { hasPythonRuntime } from "./python.ts";
import { faultyShims } from "./root.ts";
import {
  damagedFiles,
  isNewer,
  isOtherBuild,
  type Program,
  type Runtime,
  versionFolder,
} from "./runtime.ts";

interface RuntimeCheck {
  readonly runtime?: Runtime;
  readonly locals: readonly LocalHarness[];
  /** The command that is asking. */
  readonly program: Program;
  readonly thorough?: boolean;
}

export async function checkRuntime(
  installation: Installation,
  { runtime, locals, program, thorough }: RuntimeCheck,
): Promise<Finding[]> {
  const { root } = installation;
  if (!runtime) return [gap(`missing from ${root}${whereInstead(installation)}`)];
  const folder = versionFolder(root, runtime);
  const files = (await damagedFiles(folder, runtime, thorough)).map((name) => `${folder}/${name}`);
  const shims = faultyShims({ installation, locals, runtime }, program).map(({ path }) => path);
  const findings = [
    ...gapFor([...files, ...shims].filter((path) => !lstat(path)), "missing"),
    ...gapFor(files.filter((path) => lstat(path)), "altered"),
    ...gapFor(
      shims.filter((path) => lstat(path)),
      "altered, or written by another version or for other NXT_* or XDG_* folders",
    ),
  ];
  if (findings.length === 0) {
    findings.push({ level: "ok", subject: "runtime", message: `${runtime.name} in ${root}` });
  }
  return [...findings, ...await checkVersion(runtime, program)];
}

function gap(message: string): Finding {
  return { level: "gap", subject: "runtime", message, fix: REINSTALL };
}

function gapFor([first, ...others]: readonly string[], state: string): Finding[] {
  const more = others.length > 0 ? ` and ${others.length} more` : "";
  return first ? [gap(`${first}${more}: ${state}`)] : [];
}

function whereInstead({ root, ledger }: Installation): string {
  if (hasPythonRuntime(root)) return ", which holds the Python NxtHooks";
  const former = ledger.live.map(rootOf).find((other) => other !== root);
  return former ? `; the harnesses call the one in ${former}` : "";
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
