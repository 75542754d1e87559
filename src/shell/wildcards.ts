// The paths on disk that a word with `*`, `?` or `[...]` stands for.
import { resolvePath } from "../core/paths.ts";
import { matchesWildcard } from "../core/wildcards.ts";
import type { Context } from "./reading.ts";

/** Stops when the steps of the call are used up. Depth first, so that it still gives some paths. */
export function expandWildcards(
  folder: string,
  [part, ...rest]: readonly string[],
  context: Context,
): string[] {
  const { reading } = context;
  if (reading.wildcardSteps-- <= 0) return [];
  if (part === undefined) return [folder];
  const { os, home } = reading.place;
  const names = /^\.{0,2}$/.test(part) ? [part] : namesMatching(folder, part, context);
  return names.flatMap((name) => {
    if (reading.wildcardSteps <= 0) return [];
    return expandWildcards(resolvePath(`./${name}`, { os, home, cwd: folder }), rest, context);
  });
}

function namesMatching(folder: string, pattern: string, { reading, language }: Context): string[] {
  const names = reading.namesIn(folder);
  if (language !== "bash") {
    return names.filter((name) => matchesWildcard(pattern.toLowerCase(), name.toLowerCase()));
  }
  const showsHidden = pattern.startsWith(".") || reading.matchesHidden;
  // Brackets stand for themselves where nothing else matches: app/[id]/*.tsx.
  return names.filter((name) =>
    name === pattern || ((showsHidden || !name.startsWith(".")) && matchesWildcard(pattern, name))
  );
}
