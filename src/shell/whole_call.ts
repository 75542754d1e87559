// Reads a whole shell call: its script, then what could not be parsed, then where text flows.
import type { Reach, ShellDialect, ShellFacts } from "../core/facts.ts";
import type { Place } from "../core/paths.ts";
import { readBash } from "./bash/script.ts";
import { runCommand } from "./command.ts";
import { filesOf } from "./effects.ts";
import { finishCommands } from "./flow.ts";
import { isRefusal, MAX_DEPTH } from "./limits.ts";
import { type Context, type Parts, Reading } from "./reading.ts";
import { Scope } from "./scope.ts";
import { unknown, type Value } from "./value.ts";

export { missingPartOf } from "./reading.ts";
// A built-in that compiles its patterns during a call finds this module loaded already.
export { compileRuns } from "./runs.ts";

const WIDEST_FIRST: readonly Reach[] = ["unknown", "named", "nothing"];

export interface ShellCall {
  readonly text: string;
  readonly dialect: ShellDialect;
  readonly place: Place;
  readonly variables?: Readonly<Record<string, string>>;
}

/** It throws past the limits, and when it needs a part that it was not given. */
export function readWith(parts: Partial<Parts>, call: ShellCall): ShellFacts {
  const { text, dialect, place, variables = {} } = call;
  const reading = new Reading(place, { script: readScript, command: runCommand }, parts);
  const scope = new Scope({ path: place.cwd });
  for (const [name, text] of Object.entries(variables)) scope.set(name, [{ text }]);
  readScript(text, { reading, scope, language: dialect, depth: 0, isOriginal: true });
  for (const readTrap of reading.traps) readTrap();
  for (const { text, context } of reading.unread) reading.need("rare").guessCommands(text, context);
  const commands = finishCommands(reading.entries);
  const unread = reading.unread[0]?.why;
  const widest = WIDEST_FIRST.find((reach) => commands.some((it) => it.reach === reach));
  return {
    commands,
    files: filesOf(commands.flatMap(({ effects }) => effects)),
    reach: unread || reading.isUncertain ? "unknown" : widest ?? "nothing",
    ...(unread && { unread }),
  };
}

function readScript(text: string, context: Context): Value {
  const { reading, depth, language } = context;
  reading.spend(0, text.length);
  const read = language === "bash" ? readBash : reading.need("rare")[language];
  try {
    if (depth <= MAX_DEPTH) {
      return read(text, context);
    }
  } catch (error) {
    // Any other RangeError is a full stack.
    if (isRefusal(error) || !(error instanceof RangeError)) throw error;
  }
  reading.unread.push({ why: "it nests too deeply", text, context });
  return unknown("");
}
