// A file over a turn: its findings are noted before a change, and compared after it.
import { textOf } from "../../core/json.ts";
import { basename, relative } from "../../core/paths.ts";
import { type Job, lint } from "./lint.ts";
import { describeFinding, type Linter, type LintFinding, type LintInput } from "./linter.ts";
import { digest, type Marked, markFindings, without } from "./marks.ts";
import type { LintMemory, Note } from "./memory.ts";
import type { LintTarget } from "./targets.ts";
import { linterFor, readSource, sizeLimit } from "./toolbox.ts";

const MAX_SHOWN = 5;
const MAX_LINE_LENGTH = 240;
/** Each of these costs a search through the call's text. */
const MAX_GUESSES = 200;

export interface Turn extends Job {
  readonly memory: LintMemory;
}

export interface Report {
  readonly path: string;
  readonly findings: readonly LintFinding[];
}

export async function beforeChange({ path, linter }: LintTarget, turn: Turn): Promise<void> {
  const source = readSource(path, linter);
  if (source) await noteBaseline(source, linter, turn);
  else turn.memory.forget(path);
}

/** Notes the findings that a file has before a change. */
async function noteBaseline(source: LintInput, linter: Linter, turn: Turn): Promise<void> {
  const { path } = source;
  if (source.text.length > sizeLimit(linter)) return turn.memory.forget(path);
  const note = turn.memory.recall(path);
  if (note?.text === digest(source.text)) return;
  const found = await inspect(linter, source, turn);
  if (!found) return turn.memory.forget(path);
  // Whatever came in since our last look is not this call's doing.
  const waiting = note?.waiting ?? [];
  const known = [
    ...hiddenBy(found, linter, note),
    ...without(found, waiting).map(({ mark }) => mark),
  ];
  turn.memory.keep({ path, text: digest(source.text), known, waiting });
}

export async function afterChange(target: LintTarget, turn: Turn): Promise<Report | undefined> {
  const { path, linter } = target;
  const source = readSource(path, linter);
  if (!source) return undefined;
  const earlier = await target.earlierText?.();
  if (earlier !== undefined) {
    await noteBaseline({ path, text: earlier, differs: true }, linter, turn);
  }
  const note = turn.memory.recall(path);
  if (note?.text === digest(source.text)) return undefined;
  const found = await inspect(linter, source, turn);
  if (!found) return undefined;
  const fresh = note ? without(found, note.known) : writtenBy(target, found);
  const unused = new Set(fresh.filter(({ finding }) => linter.unused?.test(finding.code)));
  turn.memory.keep({
    path,
    text: digest(source.text),
    known: [
      ...hiddenBy(found, linter, note),
      ...found.filter((each) => !unused.has(each)).map(({ mark }) => mark),
    ],
    waiting: [...unused].map(({ mark }) => mark),
  });
  return {
    path,
    findings: fresh.filter((each) => !unused.has(each)).map(({ finding }) => finding),
  };
}

/** The names that the turn brought in and still does not use. */
export async function atTurnEnd({ path, waiting }: Note, turn: Turn): Promise<Report | undefined> {
  const linter = linterFor(path, turn);
  const source = linter && readSource(path, linter);
  const found = source && await inspect(linter, source, turn);
  const others = new Set(without(found ?? [], waiting));
  return found &&
    { path, findings: found.filter((each) => !others.has(each)).map(({ finding }) => finding) };
}

/** Undefined where the linter fails, which is not the model's problem. `nxtlint FILE` says why. */
async function inspect(
  linter: Linter,
  source: LintInput,
  turn: Turn,
): Promise<Marked[] | undefined> {
  const [findings] = await lint(linter, [source], turn).catch(() => []);
  return findings && markFindings(findings, source);
}

/** While a file does not parse, its old findings are out of sight but not gone. */
function hiddenBy(found: readonly Marked[], linter: Linter, note: Note | undefined): Note["known"] {
  if (!note || !found.some(({ finding }) => linter.fatal.test(finding.code))) return [];
  const visible = new Set(found.map(({ mark }) => mark[0]));
  return note.known.filter(([says]) => !visible.has(says));
}

/** With no note of what was there before, a finding counts if the call holds its line. */
function writtenBy(
  { uses, isNew, isCopy }: LintTarget,
  found: readonly Marked[],
): readonly Marked[] {
  if (uses.some(({ name }) => name === "Write") || (isNew && !isCopy)) return found;
  const written = uses.map(({ input }) => textOf(input.new_string, input.new_source, input.command))
    .filter(Boolean);
  // A finding on a blank line or in a notebook has no text to look for.
  return found.slice(0, MAX_GUESSES).filter(({ text }) =>
    text === "" ? !isCopy : written.some((piece) => piece.includes(text) || text.includes(piece))
  );
}

/** A few lines for the model. */
export function summarise(reports: readonly Report[], project: string): string[] {
  const all = reports.flatMap(({ path, findings }) =>
    findings.map((finding) => ({ path, finding }))
  );
  const hasTwin = (path: string): boolean =>
    reports.some((other) => other.path !== path && basename(other.path) === basename(path));
  const nameOf = (path: string): string => hasTwin(path) ? relative(project, path) : basename(path);
  const lines = all.slice(0, MAX_SHOWN).map(({ path, finding }) =>
    describeFinding(nameOf(path), finding)
  );
  const [first, ...others] = new Set(all.slice(MAX_SHOWN).map(({ path }) => path));
  if (first) {
    lines.push(
      `+${all.length - MAX_SHOWN} more in ${
        others.length > 0 ? `${others.length + 1} files` : nameOf(first)
      }`,
    );
  }
  return lines.map((line) => `[NxtLint] ${line.slice(0, MAX_LINE_LENGTH)}`);
}
