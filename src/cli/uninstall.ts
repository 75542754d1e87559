import { isGap } from "../install/finding.ts";
import { uninstall } from "../install/lifecycle.ts";
import type { UninstallOptions } from "../install/uninstall.ts";
import { examples, exitWith, type Register } from "./command.ts";
import { findingLines, stepLines } from "./findings.ts";
import { offerUndo } from "./import.ts";
import { report } from "./terminal.ts";

interface Flags extends UninstallOptions {
  readonly undoImport?: boolean;
  readonly dryRun?: boolean;
  readonly json?: boolean;
}

export const register: Register = (program, machine) => {
  program.command("uninstall")
    .description("unwire every harness and remove the runtime; your hooks and snapshots stay")
    .option("--keep-runtime", "only unwire")
    .option("--purge-config", "also remove config.toml, the journal and the other records")
    .option("--undo-import", "put imported hooks back where they came from, without asking")
    .option("--dry-run", "list the changes, and make none")
    .option("--json", "print the report as JSON")
    .addHelpText(
      "after",
      examples("nxthooks uninstall --dry-run", "nxthooks uninstall --purge-config"),
    )
    .action(async ({ dryRun = false, json, undoImport, ...options }: Flags) => {
      // First, so that each settings file is changed back in the reverse order.
      const imports = await offerUndo(machine, { undoImport, dryRun, json });
      const { steps, findings: own } = await uninstall(machine, { ...options, dryRun });
      const findings = [...imports, ...own];
      const ok = !findings.some(isGap);
      const shown = dryRun ? findings.filter(({ level }) => level !== "ok") : findings;
      const result = ok
        ? "Uninstalled."
        : "Not finished: the runtime stays while a harness still calls it.";
      report({ ok, dryRun, steps, findings: shown }, { json }, () => [
        ...dryRun ? stepLines(steps, machine) : [],
        ...findingLines(shown, machine),
        ...dryRun ? [] : [result],
      ]);
      exitWith(ok ? 0 : 1);
    });
};
