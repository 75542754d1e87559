import { mayHoldSecrets } from "../secrets/policy/allowed_files.ts";
import { holdsSamples } from "../secrets/policy/sample_files.ts";
import type { Settings } from "../secrets/policy/settings.ts";
import { PRAGMA } from "../secrets/policy/lines.ts";
import { preview } from "../secrets/mask.ts";
import { Original } from "../secrets/policy/original.ts";
import { loadPatternFiles } from "../secrets/patterns/pattern_files.ts";
import { createSearch, type Search } from "../secrets/search.ts";
import { type SourceFile, sourcesAt, stagedSources } from "../builtins/sources.ts";
import { relative, resolvePath } from "../core/paths.ts";
import { loadDirectory } from "../directory/load.ts";
import { realPath } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { currentProject } from "../system/project.ts";
import { examples, exitWith, type Register } from "./command.ts";
import { color, printable, printError, report } from "./terminal.ts";

interface Result {
  files: number;
  readonly findings: {
    path: string;
    line: number;
    column: number;
    kind: string;
    preview: string;
  }[];
  /** Files that hold credentials and may: git ignores them, or `allow_paths` has them. */
  readonly allowed: string[];
  /** What was not scanned as the user meant. */
  readonly problems: string[];
}

const MAX_PATTERN_MS = 10_000;

export const register: Register = (program, machine) => {
  program.command("scan")
    .description("look for credentials in files, as secret-scan does in tool calls")
    .argument("[paths...]", "files and folders (default: the current folder)")
    .option("--staged", "scan what the next commit would add")
    .option("--json", "print the findings as JSON")
    .addHelpText(
      "after",
      examples("nxthooks scan", "nxthooks scan src config.yaml", "nxthooks scan --staged"),
    )
    .action(async (paths: string[], options: { staged?: boolean; json?: boolean }) => {
      if (options.staged && paths.length > 0) throw new Error("Give either paths or --staged");
      const result = await scan(options.staged ? "staged" : paths, machine);
      for (const problem of result.problems) printError(problem);
      report(result, options, () => render(result));
      exitWith(result.findings.length + result.problems.length > 0 ? 1 : 0);
    });
};

async function scan(what: "staged" | string[], machine: Machine): Promise<Result> {
  const project = currentProject(machine);
  const place = { ...machine, cwd: realPath(Deno.cwd()) };
  const settings = (await loadDirectory(machine, project)).config.builtins.secrets as Settings;
  const packs = await loadPatternFiles(machine, { dry: true });
  const search = createSearch(packs, settings, () => MAX_PATTERN_MS);
  const sources = what === "staged"
    ? [stagedSources(project, machine)]
    : (what.length > 0 ? what : ["."]).map((path) => sourcesAt(resolvePath(path, place), machine));

  const result: Result = { files: 0, findings: [], allowed: [], problems: [...packs.problems] };
  if (!packs.builtin && packs.patterns.length === 0) {
    result.problems.push(
      "No rule is in force: the built-in ones are switched off, and you have no patterns",
    );
  }
  for (const group of sources) {
    for await (const source of group) {
      const path = relative(place.cwd, source.path);
      if (source.text === undefined) {
        result.problems.push(`${path}: not scanned, as it is larger than 64 MiB`);
      } else result.files++;
      const secrets = await secretsIn(source, search, project);
      if (secrets.length > 0 && await mayHoldSecrets(source.path, { machine, project, settings })) {
        result.allowed.push(path);
        continue;
      }
      for (const { line, column, kind, value } of secrets) {
        result.findings.push({ path, line, column, kind, preview: preview(value) });
      }
    }
  }
  return result;
}

async function secretsIn({ path, text = "", before }: SourceFile, search: Search, project: string) {
  const original = new Original(() => before ?? "");
  return (await search(text)).filter((secret) =>
    !secret.excused && !(secret.doubtful && holdsSamples(path, project)) && !original.holds(secret)
  );
}

function render({ files, findings, allowed }: Result): string[] {
  const scanned = `${files} ${files === 1 ? "file" : "files"}`;
  const passed = allowed.map((path) =>
    `${printable(path)} holds credentials, and may: git ignores it, or allow_paths has it.`
  );
  if (findings.length === 0) {
    return [...passed, `No ${passed.length > 0 ? "other " : ""}credentials in ${scanned}.`];
  }
  return [
    ...passed,
    ...findings.map(({ path, line, column, kind, preview }) =>
      `${color.bold(`${printable(path)}:${line}:${column}`)} ${printable(`${kind} (${preview})`)}`
    ),
    `\n${findings.length} found in ${scanned}. ` +
    `For one that is no secret, put "${PRAGMA}" in a comment on its line.`,
  ];
}
