import { createTwoFilesPatch } from "diff";
import { isInside } from "../core/paths.ts";
import { isCode } from "../directory/hook_files.ts";
import { loadDirectory } from "../directory/load.ts";
import {
  gatherProjectFiles,
  PROJECT_HOOKS,
  type ProjectFile,
} from "../directory/project/gather.ts";
import {
  type Change,
  changesSince,
  grantTrust,
  readTrust,
  revokeTrust,
  type Trust,
} from "../directory/project/trust.ts";
import { Reader } from "../directory/reader.ts";
import { readBytes, toText } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { currentProject } from "../system/project.ts";
import { examples, exitWith, type Register } from "./command.ts";
import { describeProblem } from "./directory_notes.ts";
import { askUser, color, print, printable, report } from "./terminal.ts";

interface Options {
  yes?: boolean;
  revoke?: boolean;
  dryRun?: boolean;
  json?: boolean;
}

function diffOf(
  { path, kind }: Change,
  trust: Trust | undefined,
  files: ReadonlyMap<string, ProjectFile>,
): string {
  const before = kind === "added" ? undefined : readBytes(`${trust?.copy}/${path}`);
  const [old = "", now = ""] = [before, files.get(path)?.bytes].map((bytes) =>
    bytes && toText(bytes)
  );
  // A shell skips a NUL byte, so one must not keep a script from being shown.
  if (isBinary(path, now)) return `(binary, ${files.get(path)?.bytes.length} bytes)`;
  const patch = createTwoFilesPatch(path, path, old, now, "", "", { timeout: 2000 }) ??
    createTwoFilesPatch(path, path, "", now);
  return patch.slice(patch.indexOf("\n@@") + 1).trimEnd();
}

function isBinary(path: string, text: string): boolean {
  return !text.startsWith("#!") && !isCode(path) &&
    text.slice(0, 1000).replace(/[^\0\ufffd]/g, "").length > 100;
}

function colored(diff: string): string[] {
  const paint = (line: string): string =>
    line.startsWith("+") ? color.green(line) : line.startsWith("-") ? color.red(line) : line;
  return printable(diff.replaceAll("\r\n", "\n")).split("\n").map(paint);
}

async function revoke(project: string, machine: Machine, options: Options): Promise<void> {
  const trusted = await readTrust(project, machine) !== undefined;
  if (!options.dryRun) await revokeTrust(project, machine);
  const done = options.dryRun ? "Would revoke trust in" : "Revoked trust in";
  report(
    { project, trusted: trusted && !!options.dryRun },
    options,
    () => [printable(trusted ? `${done} ${project}.` : `${project} was not trusted.`)],
  );
}

async function review(project: string, machine: Machine, options: Options): Promise<void> {
  const trust = await readTrust(project, machine);
  // What is shown and what is stored are the same bytes, read once.
  const files = await gatherProjectFiles(project, machine, new Reader());
  if (!trust && files.size === 0) throw new Error(`${project} has no hooks in ${PROJECT_HOOKS}`);
  const changes = (await changesSince(trust, files)).map((change) => ({
    ...change,
    diff: diffOf(change, trust, files),
  }));
  if (!options.json) {
    for (const { path, kind, diff } of changes) {
      print(color.bold(printable(`${kind}: ${path}`)), ...colored(diff), "");
    }
  }
  const question =
    "These will run on your machine, with your rights, on your agents' events. Trust them?";
  const agreed = changes.length === 0 ||
    (!options.dryRun && (options.yes === true || (!options.json && askUser(question))));
  if (agreed && !options.dryRun) await grantTrust(project, machine, files);
  if (!agreed && !options.dryRun) exitWith(1);
  const verdict = changes.length === 0
    ? "Nothing has changed since you trusted these hooks."
    : agreed
    ? "Trusted. This copy runs until you trust a change or run `nxthooks trust --revoke`."
    : `Nothing was trusted.${
      options.dryRun || Deno.stdin.isTerminal() ? "" : " With no terminal to ask at, pass --yes."
    }`;
  // Only now may a typed hook be loaded, so only now are all mistakes known.
  const problems = agreed
    ? (await loadDirectory(machine, project)).problems.filter(({ file }) => isInside(file, project))
    : [];
  if (problems.some(({ severity }) => severity === "error")) exitWith(1);
  report({ project, trusted: agreed, changes, problems }, options, () => [
    verdict,
    ...problems.map((problem) => describeProblem(problem, machine.home)),
  ]);
}

export const register: Register = (program, machine) => {
  program.command("trust")
    .description("review this project's hooks (.nxt), and let a copy of them run")
    .option("-y, --yes", "do not ask")
    .option("--revoke", "stop running them")
    .option("--dry-run", "only show what would be trusted")
    .option("--json", "print JSON")
    .addHelpText("after", examples("nxthooks trust", "nxthooks trust --revoke"))
    .action((options: Options) =>
      (options.revoke ? revoke : review)(currentProject(machine), machine, options)
    );
};
