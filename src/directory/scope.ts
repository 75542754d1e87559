// `[scope]`, compiled.
import type { Glob } from "../core/hook.ts";
import { escapeGlob, expandHome } from "../core/paths.ts";
import { realPath } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { flatGlob } from "../core/compile_patterns.ts";

/** A project's path has its links resolved, so the glob's literal start needs that too. */
export function scopeGlob(text: string, { home }: Machine): Glob {
  const steps = text.replace(/(?<=.)\/$/, "").split("/");
  const firstWild = steps.findIndex((step) => /[*?[{\\]/.test(step));
  const literal = firstWild < 0 ? steps : steps.slice(0, firstWild);
  const start = literal.join("/") && escapeGlob(realPath(expandHome(literal.join("/"), home)));
  return flatGlob(
    text,
    [...literal.length > 0 ? [start] : [], ...steps.slice(literal.length)].join("/"),
  );
}

/** Whether it can match an absolute path at all. */
export function isRooted(glob: string): boolean {
  return /^([/*?[{]|~(\/|$)|[a-z]:)/i.test(glob);
}
