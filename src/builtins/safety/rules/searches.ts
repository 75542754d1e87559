// A search of a whole folder, such as `grep -r TOKEN .`, reads the `.env` files in it too.
import { hasFlag } from "../../../core/commands.ts";
import type { Command, Effect } from "../../../core/facts.ts";
import { basename } from "../../../core/paths.ts";
import { FolderWalk } from "../../../workspace/folder_walk.ts";
import {
  choicesOf,
  exclusionsOf,
  isChosen,
  isExcluded,
  patternsOf,
  wouldShow,
} from "../../../workspace/searches.ts";
import { type CredentialFinder, secretLinesOf } from "./credential_finder.ts";

/** The nearest entries come first, and settings lie near the top. */
const MAX_ENTRIES = 2000;
const MAX_PATTERN_MS = 1000;
const NOT_WALKED = /^(\.git|node_modules|\.?venv)$/;

/** The first `.env` file of which the search would show a line with a secret. */
export function fileShownBySearch(
  { path: folder, glob, partial }: Effect,
  search: Command,
  finder: CredentialFinder,
): string | undefined {
  // ripgrep and its kin skip what git ignores, unless they are told otherwise.
  if (partial && !hasFlag(search, "--no-ignore", "--unrestricted")) return undefined;
  const globs = glob === undefined ? [] : choicesOf(glob);
  const exclusions = exclusionsOf(search);
  const walk = new FolderWalk((name) => NOT_WALKED.test(name), MAX_ENTRIES);
  return walk.filesBelow(folder, partial === true && !searchesHidden(search)).find((path) => {
    const below = path.slice(folder.length);
    return basename(path).includes(".env") && isChosen(below, globs) &&
      !isExcluded(below, exclusions) &&
      finder.find({ action: "read", target: "path", path, word: path }) !== undefined &&
      wouldShow(secretLinesOf(path), patternsOf(search), MAX_PATTERN_MS);
  });
}

/** `-uu` is `--no-ignore --hidden`. */
function searchesHidden(search: Command): boolean {
  return hasFlag(search, "--hidden") ||
    search.flags.filter(({ name }) => name === "--unrestricted").length > 1;
}
