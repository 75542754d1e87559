import type { Settings } from "../builtins/lint/declaration.ts";
import { describeFinding } from "../builtins/lint/linter.ts";
import { survey } from "../builtins/lint/survey.ts";
import { resolvePath } from "../core/paths.ts";
import { loadDirectory } from "../directory/load.ts";
import { findProject } from "../system/project.ts";
import { examples, exitWith, type Register } from "./command.ts";
import { printable, printError, report } from "./terminal.ts";

const LINTER_TIMEOUT_MS = 60_000;

export const register: Register = (program, machine) => {
  program.command("nxtlint")
    .description("lint files, folders or what is staged, and exit 1 on any finding")
    .argument("[paths...]", "files and folders")
    .option("--staged", "also lint the added and changed files in git's index, as they are staged")
    .option("--cwd <dir>", "the repository for --staged", ".")
    .option("--json", "print JSON")
    .addHelpText("after", examples("nxtlint src tools/release.sh", "nxtlint --staged"))
    .action(async (paths: string[], options: { staged?: boolean; cwd: string; json?: boolean }) => {
      const absolute = (path: string): string => resolvePath(path, { ...machine, cwd: Deno.cwd() });
      const project = findProject(absolute(options.cwd), machine);
      const settings = (await loadDirectory(machine, project)).config.builtins.lint as Settings;
      const result = await survey(
        { paths: paths.map(absolute), staged: options.staged === true },
        { machine, project, settings, programs: new Map(), timeoutMs: LINTER_TIMEOUT_MS },
      );
      const { findings, skipped } = result;
      exitWith(findings.length > 0 ? 1 : 0);
      report(
        result,
        options,
        () => findings.map((finding) => printable(describeFinding(finding.path, finding))),
      );
      if (options.json) return;
      if (paths.length === 0 && !options.staged) {
        printError("nxtlint: nothing to lint. Give files, folders or --staged");
      }
      for (const why of skipped) printError(`nxtlint: ${why}`);
      if (findings.length > 0) printError(`\nnxtlint: ${findings.length} finding(s).`);
    });
};
