// What one tool use adds: the secrets and masks in it that its files do not hold already.
import type { ToolUse } from "../../core/call.ts";
import { textOf } from "../../core/json.ts";
import { memoize } from "../../core/memoize.ts";
import { MASK_MARK } from "../../secrets/detect/prefilter.ts";
import { isGuarded, type Scope } from "../../secrets/policy/allowed_files.ts";
import { lineEnd, type Located, PRAGMAS } from "../../secrets/policy/lines.ts";
import type { Original } from "../../secrets/policy/original.ts";
import { holdsSamples } from "../../secrets/policy/sample_files.ts";
import type { Search } from "../../secrets/search.ts";
import { type Destination, destinationsIn, writtenFiles } from "./destinations.ts";
import { type Passage, passagesOf } from "./passages.ts";
import { type Addition, shownPath } from "./wording.ts";

/** How much of the file's line, on each side of an edit, is read with it. */
const MAX_MARGIN = 200;
const MASK = new RegExp(`${MASK_MARK}[a-z\\d]`);
/** What a server under development issues for itself. A vendor's token is not among them. */
const LOCAL_KINDS = /^(?:password|secret value|JSON Web Token)/;

export interface Review {
  readonly scope: Scope;
  readonly search: Search;
  originalOf(path: string): Original;
}

/** A mask may stay on a line that the file has, as in a page about masks. */
export function addsMask(use: ToolUse, { originalOf }: Review): boolean {
  const files = writtenFiles(use);
  const isNew = (line: string): boolean =>
    files.length === 0 || files.some((path) => !originalOf(path).text.includes(line));
  return passagesOf(use).some(({ text }) =>
    text.includes(MASK_MARK) && text.split("\n").some((line) => MASK.test(line) && isNew(line))
  );
}

/** An edit, or a command such as `sed -i`, can excuse a secret that it never spells. */
export async function excusedSecrets(
  use: ToolUse,
  { search, originalOf, scope }: Review,
): Promise<Addition[]> {
  const oldText = textOf(use.input.old_string);
  const newText = textOf(use.name === "Bash" ? use.input.command : use.input.new_string);
  if (!PRAGMAS.test(newText) || PRAGMAS.test(oldText)) return [];
  for (const path of writtenFiles(use)) {
    if (!await isGuarded(path, scope)) continue;
    const { text } = originalOf(path);
    const after = use.name === "Bash"
      ? undefined
      : await search(text.replaceAll(oldText, () => newText));
    const isExcused = ({ value }: Located): boolean =>
      after?.some((it) => it.value === value && it.excused) ?? true;
    const secret = (await search(text)).find((secret) => !secret.excused && isExcused(secret));
    if (secret) return [{ ...secret, place: `${shownPath(path, scope.project)}:${secret.line}` }];
  }
  return [];
}

export async function* addedSecrets(use: ToolUse, review: Review): AsyncGenerator<Addition> {
  const { scope, search, originalOf } = review;
  const passages = passagesOf(use);
  const oldText = passages.find(({ role }) => role === "old")?.text ?? "";
  const destinationsOf = destinationsIn(use);
  const guards = memoize((path: string) => isGuarded(path, scope));

  async function mayGoTo(destination: Destination, secret: Located): Promise<boolean> {
    if (destination.kind !== "files") {
      return destination.kind === "search" ||
        (destination.kind === "local" && LOCAL_KINDS.test(secret.kind));
    }
    if (!secret.excused && oldText.includes(secret.value)) return true;
    for (const path of destination.paths) {
      const isSample = secret.doubtful && holdsSamples(path, scope.project);
      if (!isSample && await guards(path) && !originalOf(path).holds(secret)) return false;
    }
    return true;
  }

  for (const passage of passages.filter(({ role }) => role !== "old")) {
    const { text, linesBefore } = inContext(passage, use, review);
    for (const secret of await search(text, { ownPatternsOnly: passage.role === "path" })) {
      const verdicts = destinationsOf(secret.value).map((each) => mayGoTo(each, secret));
      if ((await Promise.all(verdicts)).every(Boolean)) continue;
      const line = linesBefore === undefined ? undefined : linesBefore() + secret.line;
      yield { ...secret, place: placeOf(use, passage, { line, project: scope.project }) };
    }
  }
}

/** A value's name may be outside it: in the file beside the edited text, or as its field's name. */
function inContext(
  { field, text }: Passage,
  use: ToolUse,
  { originalOf }: Review,
): { text: string; linesBefore?: () => number } {
  const isWhole = use.name === "Bash" || (use.name === "Write" && field === "content");
  if (isWhole) return { text, linesBefore: () => 0 };
  const [path] = writtenFiles(use);
  if (path === undefined) return { text: /["\n]/.test(text) ? text : `${field}: "${text}"` };
  const oldText = textOf(use.input.old_string);
  const file = field === "new_string" && oldText ? originalOf(path).text : "";
  const start = file ? file.indexOf(oldText) : -1;
  if (start < 0) return { text };
  const end = start + oldText.length;
  const head = file.slice(Math.max(0, start - MAX_MARGIN), start).replace(/^[^]*\n/, "");
  const tail = file.slice(end, Math.min(lineEnd(file, end), end + MAX_MARGIN));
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
  return shownPath(path, project) + (line === undefined ? "" : `:${line}`);
}
