import { VERSION } from "../core/version.ts";
import { allHarnesses } from "../harnesses/mod.ts";
import type { HarnessReport } from "../install/check_harness.ts";
import { type Finding, isGap } from "../install/finding.ts";
import { readInstallation } from "../install/installation.ts";
import { runningProgram } from "../install/runtime.ts";
import { verify } from "../install/verify.ts";
import { currentProject } from "../system/project.ts";
import { examples, exitWith, type Register } from "./command.ts";
import { originOf } from "./directory_notes.ts";
import { findingLines, resultLine } from "./findings.ts";
import { matrixData, matrixLines } from "./matrix.ts";
import { ago } from "./snapshot_words.ts";
import { report, table } from "./terminal.ts";

const BLIND_SPOTS: Finding = {
  level: "note",
  subject: "not seen",
  message: "flags that start an agent without hooks, and policy that a server has yet to send",
  fix: 'use each agent once: "last called" should then be just now',
};

export const register: Register = (program, machine) => {
  program.command("verify")
    .description("check that every guard is on, and show what each harness can do")
    .option("--all", "show the matrix for every harness, not only those on this machine")
    .option("--json", "print the report as JSON")
    .addHelpText("after", examples("nxthooks verify", "nxthooks verify --all"))
    .action(async (flags: { all?: boolean; json?: boolean }) => {
      const installation = await readInstallation(machine, currentProject(machine));
      const { runtime, harnesses, unknown, ...found } = await verify(installation, {
        program: runningProgram(),
      });
      const findings = [...found.findings, ...harnesses.length > 0 ? [BLIND_SPOTS] : []];
      const shown = flags.all ? await allHarnesses() : harnesses.map(({ local }) => local.harness);
      const ok = !findings.some(isGap);
      const data = {
        ok,
        version: VERSION,
        root: installation.root,
        runtime: runtime ? { name: runtime.name, version: runtime.version } : null,
        harnesses: harnesses.map(harnessData),
        unknown,
        hooks: installation.directory.hooks.map(originOf),
        findings,
        matrix: matrixData(shown),
      };
      const calls = harnesses.map((
        { local, lastCalled },
      ) => [local.harness.id, lastCalled ? ago(lastCalled.getTime()) : "never"]);
      // The findings come last, where they stay on the screen.
      report(data, flags, () => [
        `nxthooks verify v${VERSION}`,
        "",
        ...shown.length > 0 ? [...matrixLines(shown), ""] : [],
        ...calls.length > 0 ? [...table([["harness", "last called"], ...calls]), ""] : [],
        ...findingLines(findings, machine),
        resultLine(findings),
      ]);
      exitWith(ok ? 0 : 1);
    });
};

function harnessData({ local, present, wired, lastCalled, slots }: HarnessReport): object {
  return {
    id: local.harness.id,
    present,
    wired,
    lastCalled: lastCalled ?? null,
    slots: slots.map(({ record: { file, slot }, stanza, state }) => ({
      file,
      slot,
      event: stanza?.event,
      state,
    })),
  };
}
