import { type Finding, isGap } from "../install/finding.ts";
import { install } from "../install/lifecycle.ts";
import { runningProgram } from "../install/runtime.ts";
import type { Machine } from "../system/machine.ts";
import { currentProject } from "../system/project.ts";
import { examples, exitWith, type Register } from "./command.ts";
import { findingLines, stepLines } from "./findings.ts";
import { askUser, print, report } from "./terminal.ts";

interface Flags {
  readonly harnesses?: string[] | true;
  readonly approve?: boolean;
  readonly keepNewer?: boolean;
  readonly dryRun?: boolean;
  readonly json?: boolean;
}

export const register: Register = (program, machine) => {
  program.command("install")
    .description("copy this program into place, and wire every harness on this machine to it")
    .option("--harnesses [ids...]", "wire these, found or not; others are left as they are")
    .option("--approve", "also take the step that a harness waits for: trust in Codex, enabling in Hermes")
    .option("--keep-newer", "keep the installed runtime where it is newer than this program")
    .option("--dry-run", "list the changes, and make none")
    .option("--json", "print the report as JSON")
    .addHelpText("after", examples("nxthooks install --approve", "nxthooks install --harnesses claude-code codex"))
    .action((flags: Flags) => run(flags, machine));
};

async function run({ json, dryRun = false, ...flags }: Flags, machine: Machine): Promise<void> {
  const harnesses = flags.harnesses === true ? [] : flags.harnesses?.flatMap((ids) => ids.split(","));
  const options = { ...flags, dryRun, harnesses, program: runningProgram(), project: currentProject(machine) };
  let { steps, findings } = await install(machine, options);
  if (!dryRun && !json && agreesToApprove(findings, machine)) {
    const said = findings.filter(({ subject }) => subject === "takeover");
    findings = [...(await install(machine, { ...options, approve: true })).findings, ...said];
  }
  const ok = !findings.some((finding) => isGap(finding) && !finding.approvable);
  report({ ok, dryRun, steps, findings }, { json }, () => {
    if (dryRun) return [...stepLines(steps, machine), ...findingLines(findings, machine)];
    const next = "Restart any agent that is running. `nxthooks doctor` proves that a call can be blocked.";
    return [...findingLines(findings, machine), summary(findings, ok), ...steps.length > 0 ? [next] : []];
  });
  exitWith(ok ? 0 : 1);
}

function agreesToApprove(findings: readonly Finding[], machine: Machine): boolean {
  const waiting = findings.filter(({ approvable }) => approvable).map((finding) => ({ ...finding, fix: undefined }));
  if (waiting.length === 0 || !Deno.stdin.isTerminal()) return false;
  print(...findingLines(waiting, machine));
  return askUser("Approve nxthooks there now? Nobody else's hooks are approved.");
}

function summary(findings: readonly Finding[], ok: boolean): string {
  if (!ok) return "Installed, with the gaps above.";
  return findings.some(isGap) ? "Installed, and waiting for the approval above." : "Installed.";
}
