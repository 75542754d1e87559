// The whole reader of shell calls. It is slow to load, so dispatch goes through analyse.ts.
import type { ShellDialect, ShellFacts } from "../core/facts.ts";
import type { Place } from "../core/paths.ts";
import * as parser from "./bash/parser.ts";
import * as rare from "./rare.ts";
import { readWith } from "./whole_call.ts";

export { compileRuns } from "./runs.ts";
export { isProjectRunner } from "./table/mod.ts";

/** `variables` are those known to be set. Past the limits it throws a RangeError for the user. */
export function readShell(
  text: string,
  dialect: ShellDialect,
  place: Place,
  variables: Readonly<Record<string, string>> = {},
): ShellFacts {
  return readWith({ parser, rare }, { text, dialect, place, variables });
}
