// The globs of `[safety]`, which declaration.ts has compiled.
import type { Glob, PathGlob } from "../../core/hook.ts";
import { PathSet } from "../../core/path_globs.ts";
import { realPath } from "../../system/files.ts";
import { globMatchesWithin } from "../../system/patterns.ts";
import type { Subject } from "./rule.ts";

const MAX_GLOB_MS = 1000;

/** True where a glob matches the path, false where one with `!` does, and otherwise undefined. */
export type UserGlobs = (path: string) => boolean | undefined;

export function userGlobs(globs: readonly PathGlob[], { call, host }: Subject): UserGlobs {
  if (globs.length === 0) return () => undefined;
  const place = {
    os: host.machine.os,
    home: host.machine.home,
    roots: call.repositories ?? [host.project],
    realPath,
    matchesGlob: (glob: Glob, flags: string, text: string): boolean =>
      globMatchesWithin(glob, flags, text, MAX_GLOB_MS),
  };
  const sets = globs.map((glob) => ({
    excludes: glob.excludes,
    paths: new PathSet([{ ...glob, excludes: false }], place),
  }));
  return (path) => {
    const hits = sets.filter(({ paths }) => paths.hasAsWritten(path));
    return hits.length === 0 ? undefined : !hits.some(({ excludes }) => excludes);
  };
}
