import { isGap } from "../install/finding.ts";
import { uninstall } from "../install/lifecycle.ts";
import type { UninstallOptions } from "../install/uninstall.ts";
import { examples, exitWith, type Register } from "./command.ts";
import { findingLines, stepLines } from "./findings.ts";
import { report } from "./terminal.ts";

export const register: Register = (program, machine) => {
  program.command("uninstall")
    .description("unwire every harness and remove the runtime; your hooks and snapshots stay")
    .option("--keep-runtime", "only unwire")
    .option("--purge-config", "also remove config.toml, the journal and the other records")
    .option("--dry-run", "list the changes, and make none")
    .option("--json", "print the report as JSON")
    .addHelpText("after", examples("nxthooks uninstall --dry-run", "nxthooks uninstall --purge-config"))
    .action(async ({ dryRun = false, json, ...options }: UninstallOptions & { dryRun?: boolean; json?: boolean }) => {
      const { steps, findings } = await uninstall(machine, { ...options, dryRun });
      const ok = !findings.some(isGap);
      const shown = dryRun ? findings.filter(({ level }) => level !== "ok") : findings;
      const result = ok ? "Uninstalled." : "Not finished: the runtime stays while a harness still calls it.";
      report({ ok, dryRun, steps, findings: shown }, { json }, () => [
        ...dryRun ? stepLines(steps, machine) : [],
        ...findingLines(shown, machine),
        ...dryRun ? [] : [result],
      ]);
      exitWith(ok ? 0 : 1);
    });
};
