import { isGap } from "../install/finding.ts";
import { type InstallOptions, type InstallPlan, planInstall } from "../install/install.ts";
import { readInstallation } from "../install/installation.ts";
import { exclusively, runSteps } from "../install/lock.ts";
import { runningProgram } from "../install/runtime.ts";
import type { Machine } from "../system/machine.ts";
import { examples, exitWith, type Register } from "./command.ts";
import { findingLines, stepLines } from "./findings.ts";
import { report } from "./terminal.ts";

export const register: Register = (program, machine) => {
  program.command("install")
    .option("--harnesses [ids...]").option("--approve").option("--keep-newer").option("--json")
    .action(async (flags) => {
      const options = { ...flags, program: runningProgram() };
      const plan = await exclusively(machine, async (made) => {
        const plan = await planInstall(await readInstallation(machine), { ...options, made });
        await runSteps(plan.steps);
        return plan;
      });
    });
};
