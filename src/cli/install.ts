import { resolvePath } from "../core/paths.ts";
import { type Finding, isGap } from "../install/finding.ts";
import { readInstallation } from "../install/installation.ts";
import { install } from "../install/lifecycle.ts";
import { printFiles } from "../install/print.ts";
import { runningProgram } from "../install/runtime.ts";
import { stat, writeAll } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { currentProject } from "../system/project.ts";
import { entryFile, RUN_FLAGS } from "../system/self.ts";
import { isExecutable, which } from "../system/which.ts";
import { examples, exitWith, type Register } from "./command.ts";
import { findingLines, stepLines } from "./findings.ts";
import { askUser, print, printable, report } from "./terminal.ts";

interface Flags {
  readonly harnesses?: string[] | true;
  readonly approve?: boolean;
  readonly keepNewer?: boolean;
  readonly from?: string;
  readonly print?: boolean;
  readonly dryRun?: boolean;
  readonly json?: boolean;
}

const NEXT_STEPS = [
  "Restart any agent that is running. Then:",
  "  nxthooks doctor   proves that a call can be blocked",
  "  nxthooks replay   shows what the guards would have stopped in your past sessions",
];

export const register: Register = (program, machine) => {
  program.command("install")
    .description("copy this program into place, and wire every harness on this machine to it")
    .option("--harnesses [ids...]", "wire these, found or not; others are left as they are")
    .option(
      "--approve",
      "also approve nxthooks in each harness that waits for that",
    )
    .option("--keep-newer", "keep the installed runtime where it is newer than this program")
    .option("--from <path>", "install another copy of nxthooks: its binary, or a built checkout")
    .option("--print", "print our entries, to declare in Nix or a managed policy; change nothing")
    .option("--dry-run", "list the changes, and make none")
    .option("--json", "print the report as JSON")
    .addHelpText(
      "after",
      examples("nxthooks install --approve", "nxthooks install --harnesses claude-code codex"),
    )
    .action((flags: Flags) =>
      flags.from === undefined ? run(flags, machine) : handOver(flags.from, flags, machine)
    );
};

/** Only a program itself knows how it is wired, so the other copy does the work. */
async function handOver(
  from: string,
  { harnesses, ...flags }: Flags,
  machine: Machine,
): Promise<void> {
  const path = resolvePath(from, { ...machine, cwd: Deno.cwd() });
  const bundle = `${path}/dist/bundle/main.js`;
  const deno = entryFile() ? Deno.execPath() : which("deno", machine);
  const [program, ...args]: string[] = isExecutable(path, machine)
    ? [path]
    : deno && stat(bundle)
    ? [deno, "run", ...RUN_FLAGS, bundle]
    : [];
  if (!program) {
    throw new Error(
      `Cannot install from ${path}: name a binary, or with Deno at hand a built checkout`,
    );
  }
  const switches = {
    "--approve": flags.approve,
    "--keep-newer": flags.keepNewer,
    "--print": flags.print,
    "--dry-run": flags.dryRun,
    "--json": flags.json,
  };
  args.push("install", ...Object.entries(switches).filter(([, on]) => on).map(([name]) => name));
  if (harnesses) args.push("--harnesses", ...harnesses === true ? [] : harnesses);
  const { success } = await new Deno.Command(program, { args }).spawn().status;
  exitWith(success ? 0 : 1);
}

async function run({ json, dryRun = false, ...flags }: Flags, machine: Machine): Promise<void> {
  const harnesses = flags.harnesses === true
    ? []
    : flags.harnesses?.flatMap((ids) => ids.split(","));
  if (flags.print) return printEntries({ ...flags, harnesses, json }, machine);
  const options = {
    ...flags,
    dryRun,
    harnesses,
    program: runningProgram(),
    project: currentProject(machine),
  };
  let { steps, findings } = await install(machine, options);
  if (!dryRun && !json && agreesToApprove(findings, machine)) {
    const said = findings.filter(({ subject }) => subject === "takeover");
    findings = [...(await install(machine, { ...options, approve: true })).findings, ...said];
  }
  const ok = !findings.some((finding) => isGap(finding) && !finding.approvable);
  report({ ok, dryRun, steps, findings }, { json }, () => {
    if (dryRun) return [...stepLines(steps, machine), ...findingLines(findings, machine)];
    return [
      ...findingLines(findings, machine),
      summary(findings, ok),
      ...steps.length > 0 ? NEXT_STEPS : [],
    ];
  });
  exitWith(ok ? 0 : 1);
}

/** A single file's text comes alone on standard output, so that it can be redirected. */
async function printEntries(
  flags: { harnesses?: string[]; approve?: boolean; json?: boolean },
  machine: Machine,
): Promise<void> {
  const installation = await readInstallation(machine, currentProject(machine));
  const { files, findings } = await printFiles(installation, flags);
  const ok = findings.length === 0;
  if (ok && files.length === 0) throw new Error("No harness was found: name one with --harnesses");
  if (flags.json) console.log(JSON.stringify({ ok, files, findings }, null, 2));
  else {
    const writeHeading = files.length === 1 ? console.error : console.log;
    for (const { harness, path, managedPath, text } of files) {
      const managed = managedPath ? `, or for every user in ${managedPath}` : "";
      writeHeading(printable(`# ${harness}: in ${path}${managed}`));
      writeAll(Deno.stdout, text);
    }
    const next = "Declare that after any hooks of your own, then run `nxthooks install`.";
    console.error([...findingLines(findings, machine), next].join("\n"));
  }
  exitWith(ok ? 0 : 1);
}

function agreesToApprove(findings: readonly Finding[], machine: Machine): boolean {
  const waiting = findings.filter(({ approvable }) => approvable).map((finding) => ({
    ...finding,
    fix: undefined,
  }));
  if (waiting.length === 0 || !Deno.stdin.isTerminal()) return false;
  print(...findingLines(waiting, machine));
  return askUser("Approve nxthooks there now? Nobody else's hooks are approved.");
}

function summary(findings: readonly Finding[], ok: boolean): string {
  if (!ok) return "Installed, with the gaps above.";
  return findings.some(isGap) ? "Installed, and waiting for the approval above." : "Installed.";
}
