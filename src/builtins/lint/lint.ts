import { parseJson } from "../../core/json.ts";
import { basename, resolvePath } from "../../core/paths.ts";
import { realPath, remove, toText, writeAtomic } from "../../system/files.ts";
import { runProcess } from "../../system/process.ts";
import { usersEnvironment } from "../../system/self.ts";
import type { Linter, LintFinding, LintInput, Program } from "./linter.ts";
import { findProgram, type LintContext, safePath } from "./toolbox.ts";

/** Keeps a command line within what Windows allows a batch file. */
const MAX_FILES_PER_RUN = 32;
const MAX_REPORT_BYTES = 32 * 1024 * 1024;

export interface Job extends LintContext {
  /** For each run of a program. */
  readonly timeoutMs: number;
}

/** Each source's findings, in line order. Throws, saying why, if the linter gives no report. */
export async function lint(
  linter: Linter,
  sources: readonly LintInput[],
  job: Job,
): Promise<LintFinding[][]> {
  const found = new Map<LintInput, LintFinding[]>(sources.map((source) => [source, []]));
  if ("load" in linter) {
    const { check } = await linter.load();
    for (const source of sources) found.set(source, check(source));
  } else {
    for (const batch of batches(sources)) {
      for (const [source, finding] of await runProgram(linter, batch, job)) {
        found.get(source)?.push(finding);
      }
    }
  }
  return sources.map((source) =>
    (found.get(source) ?? []).filter(({ code }) => !job.settings.ignore.includes(code))
      .sort((a, b) => (a.cell ?? 0) - (b.cell ?? 0) || a.line - b.line)
  );
}

/** Files on disk go many at a time, and other text alone. */
function* batches(sources: readonly LintInput[]): Generator<LintInput[]> {
  const onDisk = sources.filter(({ differs }) => !differs);
  for (let at = 0; at < onDisk.length; at += MAX_FILES_PER_RUN) {
    yield onDisk.slice(at, at + MAX_FILES_PER_RUN);
  }
  for (const source of sources) if (source.differs) yield [source];
}

async function runProgram(
  linter: Program,
  batch: LintInput[],
  job: Job,
): Promise<[LintInput, LintFinding][]> {
  const program = findProgram(linter.name, job);
  if (!program) throw new Error(`${linter.name} is not on PATH`);
  const piped = linter.stdin && batch.find(({ differs }) => differs);
  const copied = piped ? undefined : batch.find(({ differs }) => differs);
  const scratch = linter.needs || copied
    ? realPath(Deno.makeTempDirSync({ prefix: "nxtlint-" }))
    : undefined;
  // Never the project: there, a version manager's shim would obey the repository's files.
  const cwd = scratch ?? job.machine.home;
  try {
    const paths = batch.map(({ path }) => copied ? `${cwd}/source/${basename(path)}` : path);
    for (const [name, text] of Object.entries(linter.needs ?? {})) {
      writeAtomic(`${cwd}/${name}`, text);
    }
    if (copied) writeAtomic(paths[0]!, copied.text);
    const ending = await runProcess([
      program,
      ...linter.args,
      ...(piped ? linter.stdin!(piped.path) : paths),
    ], {
      cwd,
      env: environment(job),
      clearEnv: true,
      stdin: piped?.text,
      timeoutMs: job.timeoutMs,
      outputLimit: MAX_REPORT_BYTES,
    });
    if (ending.timedOut) {
      throw new Error(`${linter.name} took longer than ${job.timeoutMs / 1000} s`);
    }
    const report = ending.code <= 1 ? parseJson(toText(ending.stdout)) : undefined;
    if (report === undefined && linter.withoutConfig) {
      const plain = {
        ...linter,
        args: [...linter.args, linter.withoutConfig],
        withoutConfig: undefined,
      };
      return await runProgram(plain, batch, job);
    }
    if (report === undefined) {
      const said = toText(ending.stderr).trim().replace(/\s+/g, " ").slice(0, 300);
      throw new Error(`${linter.name} gave no report (exit ${ending.code})${said && `: ${said}`}`);
    }
    return linter.read(report).flatMap(({ file, ...finding }): [LintInput, LintFinding][] => {
      const source =
        batch[batch.length === 1 ? 0 : paths.indexOf(resolvePath(file, { ...job.machine, cwd }))];
      return source ? [[source, finding]] : [];
    });
  } finally {
    if (scratch) remove(scratch);
  }
}

function environment(job: Job): Record<string, string> {
  // With RUFF_OUTPUT_FILE, ruff would write its report over a file.
  const kept = Object.entries(usersEnvironment()).filter(([name]) =>
    !/^(PATH|RUFF_OUTPUT_FILE)$/i.test(name)
  );
  return { ...Object.fromEntries(kept), HOME: job.machine.home, PATH: safePath(job) };
}
