// How much is read of one call. docs/reference/shell.md states these.

/** Words in all commands, after loops, functions and braces are opened up. More are refused. */
export const MAX_WORDS = 200_000;
/** Characters in all words, scripts and inputs, counted in the same way. More are refused. */
export const MAX_CHARACTERS = 64_000_000;
/** How far back a `cd` looks for what made its folder. Past that, the `cd` may fail. */
export const MAX_COMMANDS_BEFORE_CD = 100;
/** Substitutions, wrappers, functions and scripts within each other. Deeper ones are guessed. */
export const MAX_DEPTH = 40;
/** Rounds of all `for` loops. The items that are left then share one round. */
export const MAX_ROUNDS = 500;
/** Items of a range such as `{1..9}`. A longer range is an unknown word. */
export const MAX_RANGE = 100;
/** Folders listed and paths found for all wildcards. Past it, a wildcard means its whole folder. */
export const MAX_WILDCARD_STEPS = 2000;
/** Commands that are remembered as the origin of one value. */
export const MAX_SOURCES = 64;
/** Values that are remembered for a variable that conditions set. */
export const MAX_OTHERS = 8;

/** Exported variables that are remembered. The oldest then goes. */
export const MAX_EXPORTED = 64;

/** The name tells it from a stack overflow, and holds across copies of this module. */
const REFUSAL = "ShellLimitError";

export function refusal(what: string): RangeError {
  return Object.assign(new RangeError(`the shell command has more than ${what}`), {
    name: REFUSAL,
  });
}

export function isRefusal(error: unknown): boolean {
  return error instanceof Error && error.name === REFUSAL;
}

/** Of a file that `>>` has made longer than this, the start is no longer known. */
export const MAX_APPENDED = 16_000;
