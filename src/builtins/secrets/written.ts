// Credentials that a call was found to have written, though its own text did not show them.
import type { Call } from "../../core/call.ts";
import { memoize } from "../../core/memoize.ts";
import { basename } from "../../core/paths.ts";
import type { Answer } from "../../core/verdict.ts";
import { PATTERN_SHARE } from "../../secrets/patterns/own_patterns.ts";
import { loadPatternFiles } from "../../secrets/patterns/pattern_files.ts";
import { isGuarded } from "../../secrets/policy/allowed_files.ts";
import { holdsSamples } from "../../secrets/policy/sample_files.ts";
import type { Settings } from "../../secrets/policy/settings.ts";
import { createSearch } from "../../secrets/search.ts";
import type { Host } from "../builtin.ts";
import type { ChangedText } from "./changed_texts.ts";
import { type Addition, ADVICE, listAdditions, shownPath } from "./wording.ts";

/** Each deleted file that is read back, to tell a move from a new credential, starts git. */
const MAX_DELETED_FILES = 20;

export async function reportWritten(
  texts: readonly ChangedText[],
  call: Call,
  host: Host<Settings>,
): Promise<Answer> {
  const { machine, project } = host;
  const files = await loadPatternFiles(machine, host);
  if (files.policy === "off") return {};
  const deadline = Date.now() + host.timeoutMs * PATTERN_SHARE / 2;
  const search = createSearch(files, host.settings, () => deadline - Date.now());
  const wasThere = earlierTest(call, host);

  const additions: Addition[] = [];
  const paths = new Set<string>();
  for (const { path, text } of texts) {
    const secrets = (await search(text))
      .filter(({ excused, doubtful }) => !excused && !(doubtful && holdsSamples(path, project)));
    if (secrets.length === 0 || !await isGuarded(path, host)) continue;
    for (const secret of secrets) {
      if (await wasThere(secret.value, path)) continue;
      additions.push({ ...secret, place: `${shownPath(path, project)}:${secret.line}` });
      paths.add(path);
      if (additions.length > files.maxReported) break;
    }
  }
  if (additions.length === 0) return {};

  const list = await listAdditions(additions, { machine, maxReported: files.maxReported });
  const news = `This call wrote a credential: ${list}.`;
  const undo = `\`${call.changeDetails!.undoCommand([...paths])}\` takes that back.`;
  return {
    context: [`${news} Take it out, and do not commit it. ${ADVICE} ${undo}`],
    message: `[nxthooks] ${news} ${undo}`,
  };
}

/** Gives a test of whether a file had a value before the call, under this or an earlier name. */
function earlierTest(
  { changed = [], changeDetails }: Call,
  host: Host<Settings>,
): (value: string, path: string) => Promise<boolean> {
  const edited = new Set(changed.filter(({ action }) => action === "edit").map(({ path }) => path));
  // A file in UTF-16 comes back with a zero byte beside each letter.
  const earlierText = memoize(async (path: string) =>
    (await changeDetails!.earlierText(path))?.replaceAll("\0", "")
  );
  const guards = memoize((path: string) => isGuarded(path, host));
  const deleted = changed.filter(({ action }) => action === "delete").map(({ path }) => path);
  const deletedByName = Map.groupBy(deleted, (path) => basename(path));
  return async (value, path) => {
    // Of a file that snapshots do not hold, nobody can say what is new.
    if ((await earlierText(path))?.includes(value) ?? edited.has(path)) return true;
    const namesakes = deletedByName.get(basename(path)) ?? [];
    for (const source of [namesakes, deleted].flatMap((all) => all.slice(0, MAX_DELETED_FILES))) {
      // A credential that leaves the file where it belongs is news.
      if ((await earlierText(source))?.includes(value) && await guards(source)) return true;
    }
    return false;
  };
}
