// Every finding in some files, folders or git's index, for the `nxtlint` command.
import { messageOf } from "../../core/json.ts";
import { stat } from "../../system/files.ts";
import { filesBelow, stagedSources } from "../sources.ts";
import { type Job, lint } from "./lint.ts";
import type { Linter, LintFinding, LintInput } from "./linter.ts";
import { linterFor, readSource, safeMachine, sizeLimit } from "./toolbox.ts";

export interface Survey {
  readonly findings: (LintFinding & { readonly path: string; readonly linter: string })[];
  /** What was not linted, and why. */
  readonly skipped: string[];
}

export interface Selection {
  readonly paths: readonly string[];
  /** Also the project's staged files. */
  readonly staged: boolean;
}

/** Bounds the text held in memory at once. */
const FILES_AT_ONCE = 256;
const INSTALLED = /\/(node_modules|\.?venv)\//;

export async function survey(selection: Selection, job: Job): Promise<Survey> {
  const { findings, skipped }: Survey = { findings: [], skipped: [] };
  const skip = (error: unknown): [] => (skipped.push(messageOf(error)), []);
  const paths: string[][] = [];
  for (const path of selection.paths) paths.push(await filesAt(path, job).catch(skip));
  const inIndex = selection.staged
    ? await Array.fromAsync(stagedSources(job.project, safeMachine(job))).catch(skip)
    : [];
  const staged = new Map(inIndex.map(({ path, text }) => [path, text]));

  function read(path: string, linter: Linter): LintInput[] {
    const onDisk = readSource(path, linter)?.text;
    const text = staged.has(path) ? staged.get(path) : onDisk;
    if (text !== undefined && text.length <= sizeLimit(linter)) {
      return [{ path, text, differs: text !== onDisk }];
    }
    return skip(`${path} cannot be read, or is over the limit of ${sizeLimit(linter) / 1024} KiB`);
  }

  const all = new Set([...paths.flat(), ...staged.keys()]);
  for (const [linter, files] of Map.groupBy(all, (path) => linterFor(path, job))) {
    for (let at = 0; linter && at < files.length; at += FILES_AT_ONCE) {
      const sources = files.slice(at, at + FILES_AT_ONCE).flatMap((path) => read(path, linter));
      for (const [index, found] of (await lint(linter, sources, job).catch(skip)).entries()) {
        for (const finding of found) {
          findings.push({ path: sources[index]!.path, linter: linter.name, ...finding });
        }
      }
    }
  }
  findings.sort((a, b) => a.path === b.path ? 0 : a.path < b.path ? -1 : 1);
  return { findings, skipped: [...new Set(skipped)] };
}

async function filesAt(path: string, job: Job): Promise<string[]> {
  const info = stat(path);
  if (!info) throw new Error(`${path} does not exist`);
  if (!info.isDirectory) return [path];
  return (await filesBelow(path, safeMachine(job))).filter((file) =>
    !INSTALLED.test(file.slice(path.length))
  );
}
