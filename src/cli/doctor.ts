import { VERSION } from "../core/version.ts";
import { proveBlock, tryHooks } from "../install/doctor.ts";
import { isGap } from "../install/finding.ts";
import { readInstallation } from "../install/installation.ts";
import { runningProgram } from "../install/runtime.ts";
import { verify } from "../install/verify.ts";
import { currentProject } from "../system/project.ts";
import { examples, exitWith, type Register } from "./command.ts";
import { findingLines, resultLine } from "./findings.ts";
import { report } from "./terminal.ts";

export const register: Register = (program, machine) => {
  program.command("doctor")
    .description("verify, then send real events through the wired commands and prove a block")
    .option("--json", "print the report as JSON")
    .addHelpText("after", examples("nxthooks doctor"))
    .action(async (flags: { json?: boolean }) => {
      const installation = await readInstallation(machine, currentProject(machine));
      const verified = await verify(installation, { program: runningProgram(), thorough: true });
      const findings = [...verified.findings];
      // A runtime that is not as we installed it is not started.
      if (!findings.some((finding) => isGap(finding) && finding.subject === "runtime")) {
        for (const harness of verified.harnesses) {
          findings.push(...await proveBlock(harness, installation));
        }
        findings.push(...await tryHooks(installation, verified.harnesses[0]?.local.harness.id));
      }
      const ok = !findings.some(isGap);
      report({ ok, version: VERSION, findings }, flags, () => [
        `nxthooks doctor v${VERSION}`,
        ...findingLines(findings, machine),
        resultLine(findings),
      ]);
      exitWith(ok ? 0 : 1);
    });
};
