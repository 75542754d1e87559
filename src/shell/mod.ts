// The one reading of a shell call. It loads a parser and the table, so dispatch goes through
// analyse.ts.
import type { Reach, ShellDialect, ShellFacts } from "../core/facts.ts";
import type { Place } from "../core/paths.ts";
import { readBash } from "./bash/script.ts";
import { runCommand } from "./command.ts";
import { filesOf } from "./effects.ts";
import { finishCommands } from "./flow.ts";
import { isRefusal, MAX_DEPTH } from "./limits.ts";
import { guessCommands } from "./plain_words.ts";
import { type Context, Reading } from "./reading.ts";
import { Scope } from "./scope.ts";
import { unknown, type Value } from "./value.ts";
import { readCmd } from "./windows/cmd.ts";
import { readPowerShell } from "./windows/powershell.ts";

export { compileRuns } from "./runs.ts";
export { isProjectRunner } from "./table/mod.ts";

const READERS = { bash: readBash, powershell: readPowerShell, cmd: readCmd } as const;
const WIDEST_FIRST: readonly Reach[] = ["unknown", "named", "nothing"];

/** `variables` are those known to be set. Past the limits it throws a RangeError for the user. */
export function readShell(
  text: string,
  dialect: ShellDialect,
  place: Place,
  variables: Readonly<Record<string, string>> = {},
): ShellFacts {
  const reading = new Reading(place, { script: readScript, command: runCommand });
  const scope = new Scope({ path: place.cwd });
  for (const [name, text] of Object.entries(variables)) scope.set(name, [{ text }]);
  readScript(text, { reading, scope, language: dialect, depth: 0, isOriginal: true });
  for (const { text, context } of reading.unread) guessCommands(text, context);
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
  try {
    if (depth <= MAX_DEPTH) {
      return READERS[language](text, context);
    }
  } catch (error) {
    // Any other RangeError is a full stack.
    if (isRefusal(error) || !(error instanceof RangeError)) throw error;
  }
  reading.unread.push({ why: "it nests too deeply", text, context });
  return unknown("");
}
