// Compiles what users write into regular expressions, so that a dispatch needs no glob library.
// @ts-types="npm:@types/picomatch@4.0.2"
import picomatch from "picomatch/posix.js";
import type { Glob, PathGlob } from "./hook.ts";

const LITERAL = { dot: true, posix: true, nonegate: true, noextglob: true } as const;

/** picomatch would read these as a regular expression does. In a name they are text. */
function escapeGroups(glob: string): string {
  return glob.replace(/(?<!\\)[()|]/g, "\\$&");
}

/** A glob in which `*` also crosses `/`. */
export function flatGlob(text: string, pattern = text): Glob {
  return {
    text,
    regex: picomatch.makeRe(escapeGroups(pattern), { ...LITERAL, bash: true }).source,
  };
}

export function toolGlobs(matchers: readonly string[]): (Glob & { start: string })[] {
  const names = matchers.flatMap((matcher) => matcher.split(/\||,(?![^{]*\})/)).map((name) =>
    name.trim()
  );
  // `.*` is a habit from Claude Code's matchers, and no tool's name has a dot there.
  return names.filter(Boolean).map((name) => {
    const pattern = name.replace(/^multiedit$/i, "Edit").replaceAll(".*", "*");
    return { ...flatGlob(name, pattern), start: /^[\w-]*/.exec(pattern)![0].toLowerCase() };
  });
}

export function pathGlob(text: string, { windows }: { windows: boolean }): PathGlob {
  const written = text.replace(/^!/, "");
  const steps = (windows ? written.replace(/\\(?![[\]{}!])/g, "/") : written).split("/");
  const firstWild = steps.findIndex((step) => /[*?[{]/.test(step.replace(/\\./g, "")));
  const literal = firstWild < 0 ? steps : steps.slice(0, firstWild);
  const rest = steps.slice(literal.length).join("/").replace(/\/$/, "/**");
  return {
    text,
    excludes: text !== written,
    base: literal.join("/").replace(/\\(.)/g, "$1") || (written.startsWith("/") ? "/" : ""),
    regex: rest === "" || rest === "**" ? "" : picomatch.makeRe(escapeGroups(rest), LITERAL).source,
  };
}

/** JavaScript spells a leading `(?i)` as a group. */
export function toRegexSource(pattern: string): string {
  return pattern.replace(/^\(\?([ims]+)\)(.*)$/s, "(?$1:$2)");
}

/** A `matcher` as an expression over the whole name. It is empty where it matches everything. */
export function wholeName(matcher = "", translate: (pattern: string) => string = String): string {
  return matcher === "" || matcher === "*" ? "" : `^(?:${translate(toRegexSource(matcher))})$`;
}

/** The pattern that `wholeName` was given, once translated. */
export function withoutAnchors(matcher = ""): string {
  return matcher.slice("^(?:".length, -")$".length);
}
