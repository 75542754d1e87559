// What one tool use adds: the secrets and masks in it that its files do not hold already.
import type { ToolUse } from "../../core/call.ts";
import { textOf } from "../../core/json.ts";
import { isInside, relative } from "../../core/paths.ts";
import { isLooseEnvFile, mayHoldSecrets, type Scope } from "../../secrets/policy/allowed_files.ts";
import { MASK_MARK } from "../../secrets/detect/prefilter.ts";
import { fatesIn, writtenFiles } from "./destinations.ts";
import { lineEnd, type Located, PRAGMAS } from "../../secrets/policy/lines.ts";
import { holdsSamples } from "../../secrets/policy/sample_files.ts";
import type { Original } from "../../secrets/policy/original.ts";
import { type Passage, passagesOf } from "./passages.ts";
import type { Search } from "../../secrets/search.ts";

export interface Addition extends Located {
  readonly place: string;
}

/** How much of the file's line, on each side of an edit, is read with it. */
const MARGIN = 200;
const MASK = new RegExp(`${MASK_MARK}[a-z\\d]`, "g");
/** What a server under development issues for itself. A vendor's token is not among them. */
const LOCAL_KINDS = /^(?:password|secret value|JSON Web Token)/;

export interface Review {
  readonly scope: Scope;
  readonly search: Search;
  originalOf(path: string): Original;
}

/** A mask may stay on a line that the file has, as in a page about masks. */
export function addsMask(use: ToolUse, { originalOf }: Review): boolean {
  return passagesOf(use).some(({ text }) => {
    const lines = text.includes(MASK_MARK)
      ? text.split("\n").filter((line) => line.search(MASK) >= 0)
      : [];
    const files = writtenFiles(use);
    return lines.some((line) =>
      files.length === 0 || files.some((path) => !originalOf(path).text.includes(line))
    );
  });
}

/** A command can put a pragma beside a secret without spelling the secret, as `sed -i` does. So can an edit. */
export async function excusedSecrets(
  use: ToolUse,
  { search, originalOf, scope }: Review,
): Promise<Addition[]> {
  const oldText = textOf(use.input.old_string);
  const newText = textOf(use.name === "Bash" ? use.input.command : use.input.new_string);
  if (!PRAGMAS.test(newText) || PRAGMAS.test(oldText)) return [];
  for (const path of await filesThatAreGuarded(writtenFiles(use), scope)) {
    const { text } = originalOf(path);
    const after = use.name === "Bash"
      ? undefined
      : await search(text.replaceAll(oldText, () => newText));
    const isExcused = ({ value }: Located): boolean =>
      after?.some((it) => it.value === value && it.excused) ?? true;
    const secret = (await search(text)).find((secret) => !secret.excused && isExcused(secret));
    if (secret) return [{ ...secret, place: `${shown(path, scope.project)}:${secret.line}` }];
  }
  return [];
}

export async function* addedSecrets(use: ToolUse, review: Review): AsyncGenerator<Addition> {
  const files = writtenFiles(use);
  const passages = passagesOf(use);
  const oldText = passages.find(({ role }) => role === "old")?.text ?? "";
  let guarded: string[] | undefined;
  let fateOf: ReturnType<typeof fatesIn> | undefined;
  for (const passage of passages) {
    if (passage.role === "old") continue;
    const { text, linesBefore } = inContext(passage, use, review);
    for (const secret of await review.search(text, { ownPatternsOnly: passage.role === "path" })) {
      const fate = (fateOf ??= fatesIn(use))(secret.value);
      if (fate === "sought" || (fate === "local" && LOCAL_KINDS.test(secret.kind))) continue;
      if (fate === "written") {
        guarded ??= await filesThatAreGuarded(files, review.scope);
        const takes = (path: string): boolean =>
          (secret.doubtful && holdsSamples(path, review.scope.project)) ||
          review.originalOf(path).holds(secret);
        if (guarded.every(takes)) continue;
        if (!secret.excused && oldText.includes(secret.value)) continue;
      }
      const line = linesBefore === undefined ? undefined : linesBefore() + secret.line;
      yield { ...secret, place: placeOf(use, passage, { line, project: review.scope.project }) };
    }
  }
}

async function filesThatAreGuarded(files: readonly string[], scope: Scope): Promise<string[]> {
  const guarded: string[] = [];
  for (const path of files) {
    if (!isLooseEnvFile(path) && !await mayHoldSecrets(path, scope)) guarded.push(path);
  }
  return guarded;
}

/** A value's name may be outside it: in the file, beside the edited text, or as the name of its field. */
function inContext(
  { field, text }: Passage,
  use: ToolUse,
  { originalOf }: Review,
): { text: string; linesBefore?: () => number } {
  const [path] = writtenFiles(use);
  if (use.name === "Bash" || (use.name === "Write" && field === "content")) {
    return {
      text,
      linesBefore: () => 0,
    };
  }
  if (path === undefined) return { text: /["\n]/.test(text) ? text : `${field}: "${text}"` };
  const oldText = textOf(use.input.old_string);
  const file = field === "new_string" && oldText ? originalOf(path).text : "";
  const start = file ? file.indexOf(oldText) : -1;
  if (start < 0) return { text };
  const end = start + oldText.length;
  const head = file.slice(Math.max(0, start - MARGIN), start).replace(/^[^]*\n/, "");
  const tail = file.slice(end, Math.min(lineEnd(file, end), end + MARGIN));
  return {
    text: head + text + tail,
    linesBefore: () => file.slice(0, start).split("\n").length - 1,
  };
}

function placeOf(
  use: ToolUse,
  { field }: Passage,
  { line, project }: { line?: number; project: string },
): string {
  const [path] = writtenFiles(use);
  if (use.name === "Bash" && field === "command") return `line ${line} of the command`;
  if (use.name === "Bash" || path === undefined) return `${field} of ${use.name}`;
  return shown(path, project) + (line === undefined ? "" : `:${line}`);
}

function shown(path: string, project: string): string {
  return isInside(path, project) ? relative(project, path) : path;
}
