// Users' regular expressions, which must not outlast a deadline whatever they say.
import type { Glob } from "../core/hook.ts";

/**
 * V8's linear engine is slow per character, so a long text goes to the usual engine under a
 * watchdog.
 */
const LINEAR_UP_TO = 100_000;
/** Some tens of milliseconds of backtracking. */
const MAX_UNWATCHED_STEPS = 1e7;

/** A pattern with none of these has no repeat and no group, so it cannot backtrack far. */
const REPEAT_OR_GROUP = /[*+?{(]/;

const linearForms = new Map<string, RegExp | undefined>();

/** The pattern in a form that needs no watchdog on this text, if it has one. */
function safeForm(source: string, flags: string, text: string): RegExp | undefined {
  if (!REPEAT_OR_GROUP.test(source)) return new RegExp(source, flags);
  return text.length <= LINEAR_UP_TO ? linearForm(source, flags) : undefined;
}

function linearForm(source: string, flags: string): RegExp | undefined {
  const key = `${flags}/${source}`;
  if (!linearForms.has(key)) {
    try {
      linearForms.set(key, new RegExp(source, `${flags}l`));
    } catch {
      // It has lookaround, a back-reference or a flag that the linear engine lacks.
      linearForms.set(key, undefined);
    }
  }
  return linearForms.get(key);
}

/**
 * Runs synchronous work, and throws if it takes longer. Loading the watchdog costs as much as
 * starting Deno.
 */
export function within<T>(timeoutMs: number, work: () => T): T {
  // deno-lint-ignore no-process-global
  const vm = process.getBuiltinModule("node:vm");
  const timeout = Math.max(1, Math.ceil(timeoutMs));
  try {
    return vm.runInNewContext("work()", { work }, { timeout });
  } catch (error) {
    if ((error as { code?: string }).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new Error(`a pattern ran for more than ${timeout}ms`);
  }
}

/** The first match. Throws when the time runs out. */
export function execWithin(
  source: string,
  flags: string,
  text: string,
  timeoutMs: number,
): RegExpExecArray | null {
  const safe = safeForm(source, flags, text);
  if (!safe) return within(timeoutMs, () => new RegExp(source, flags).exec(text));
  safe.lastIndex = 0;
  return safe.exec(text);
}

/** Whether a line of the text matches. All lines share one watchdog, which is costly to start. */
export function someLineMatchesWithin(source: string, text: string, timeoutMs: number): boolean {
  const safe = safeForm(source, "", text);
  const regex = safe ?? new RegExp(source);
  const test = (): boolean => text.split(/\r?\n/).some((line) => regex.test(line));
  return safe ? test() : within(timeoutMs, test);
}

/**
 * A glob backtracks too: through every placing of its stars in the text, for every choice in its
 * braces.
 */
export function globMatchesWithin(
  { text: glob, regex }: Glob,
  flags: string,
  text: string,
  timeoutMs: number,
): boolean {
  const count = (separator: string | RegExp): number => glob.split(separator).length - 1;
  let steps = (count(",") + 1) ** count("{");
  for (let star = count(/\*+/); star > 0; star--) steps *= (text.length + star) / star;
  const test = (): boolean => new RegExp(regex, flags).test(text);
  return steps <= MAX_UNWATCHED_STEPS ? test() : within(timeoutMs, test);
}
