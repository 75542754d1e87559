import { type Finding, isGap } from "../install/finding.ts";
import { type InstallOptions, type InstallPlan, planInstall } from "../install/install.ts";
import { readInstallation } from "../install/installation.ts";
import { exclusively, runSteps } from "../install/lock.ts";
import { runningProgram } from "../install/runtime.ts";
import { verify } from "../install/verify.ts";
import type { Machine } from "../system/machine.ts";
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
    .action((flags: Flags) => install(flags, machine));
};

async function install({ dryRun, json, ...flags }: Flags, machine: Machine): Promise<void> {
  const harnesses = flags.harnesses === true ? [] : flags.harnesses?.flatMap((ids) => ids.split(","));
  const options = { ...flags, harnesses, program: runningProgram() };
  let { steps, findings } = dryRun
    ? await planInstall(await readInstallation(machine), options)
    : await apply(options, machine);
  const waiting = findings.filter(({ approvable }) => approvable);
  if (!dryRun && !json && waiting.length > 0 && Deno.stdin.isTerminal()) {
    print(...findingLines(waiting.map(({ fix: _, ...finding }) => finding), machine));
    if (askUser("Approve nxthooks there now? Nobody else's hooks are approved.")) {
      const notes = findings.filter(({ subject }) => subject === "takeover");
      findings = [...notes, ...(await apply({ ...options, approve: true }, machine)).findings];
    }
  }
  const ok = !findings.some((finding) => isGap(finding) && !finding.approvable);
  const waits = findings.some(({ approvable }) => approvable);
  report(
    { ok, dryRun: dryRun === true, steps, findings },
    { json },
    () =>
      dryRun ? [...stepLines(steps, machine), ...findingLines(findings, machine)] : [
        ...findingLines(findings, machine),
        !ok
          ? "Installed, with the gaps above."
          : waits
          ? "Installed, and waiting for the approval above."
          : "Installed.",
        ...steps.length > 0
          ? ["Restart any agent that is running. `nxthooks doctor` proves that a call can be blocked."]
          : [],
      ],
  );
  exitWith(ok ? 0 : 1);
}

/** Installs, then reports what `verify` finds, but for harnesses that were not asked for. */
function apply(options: InstallOptions, machine: Machine): Promise<Pick<InstallPlan, "steps" | "findings">> {
  return exclusively(machine, async (made) => {
    const plan = await planInstall(await readInstallation(machine), { ...options, made });
    await runSteps(plan.steps);
    const { findings, harnesses } = await verify(await readInstallation(machine), options);
    const skipped = harnesses.filter(({ site }) => !plan.harnesses.includes(site.harness.id)).flatMap((it) =>
      it.findings
    );
    const isNews = ({ message }: Finding): boolean => !findings.some((finding) => finding.message === message);
    const found = findings.filter((finding) => !skipped.includes(finding));
    return { steps: plan.steps, findings: [...found, ...plan.findings.filter(isNews)] };
  });
}
