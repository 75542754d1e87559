// Runs one hook once, whatever its kind.
import type { Host } from "../builtins/builtin.ts";
import { BUILTINS } from "../builtins/mod.ts";
import type { Call, ToolUse } from "../core/call.ts";
import type { Hook } from "../core/hook.ts";
import { messageOf } from "../core/json.ts";
import { onHarness } from "../core/select.ts";
import type { Answer, Failure } from "../core/verdict.ts";

/** What one hook is run with. */
export interface RunContext extends Omit<Host<never>, "settings" | "timeoutMs"> {
  readonly builtinSettings: Readonly<Record<string, unknown>>;
  /** On the clock of `performance.now()`. */
  readonly deadline: number;
}

/** One run: of which hook, for which call, and for which use within it. */
export interface Job {
  readonly hook: Hook;
  readonly call: Call;
  readonly use?: ToolUse;
  /** Where a script starts. */
  readonly folder?: string;
  /** Where a `command` starts, and the files that it gets as "$@". */
  readonly workTree?: string;
  readonly files?: readonly string[];
}

/** The timeout of one run, and the failure to report when it expires. */
export interface Timeout {
  readonly timeoutMs: number;
  readonly timedOut: Failure;
}

/** The answer holds no credential, whatever the hook printed. */
export async function runHook(job: Job, runContext: RunContext): Promise<Answer> {
  const answer = await answerOf(job, runContext);
  const { action } = job.hook;
  // The scanner has masked its own answer.
  if (action.kind === "builtin" && action.id === "secrets") return answer;
  const { reason, context, message, halt, output, failure } = answer;
  if (![reason, context?.length, message, halt, output, failure?.detail].some(Boolean)) {
    return answer;
  }
  const { maskAnswer } = await import("../secrets/answers.ts");
  return await maskAnswer(answer, {
    ...runContext,
    settings: runContext.builtinSettings.secrets as never,
  });
}

async function answerOf(job: Job, runContext: RunContext): Promise<Answer> {
  const { action } = job.hook;
  if (action.kind === "rule") {
    const { block, ask, context } = action;
    const told = { context: context ? [context] : [] };
    if (block) return { ...told, decision: "block", reason: block };
    return ask ? { ...told, decision: "ask", reason: ask } : told;
  }
  const left = Math.floor(runContext.deadline - performance.now());
  if (left <= 0) {
    return {
      failure: { cause: "not run: dispatch deadline passed", hitLimit: true, unavailable: true },
    };
  }
  const timeoutMs = Math.min(onHarness(job.hook, runContext.harness).timeoutMs || Infinity, left);
  const timedOut: Failure = timeoutMs === left
    ? { cause: `cut at the dispatch deadline after ${left}ms`, hitLimit: true }
    : { cause: `timed out after ${timeoutMs}ms` };
  try {
    const timed = { ...runContext, timeoutMs, timedOut };
    if (action.kind === "typed") {
      return await (await import("./run_typed.ts")).runTyped(action, job, timed);
    }
    if (action.kind !== "builtin") {
      return await (await import("./run_program.ts")).runProgram(action, job, timed);
    }
    const { run } = await BUILTINS[action.id]!.code();
    return await run(job.call, {
      ...runContext,
      timeoutMs,
      settings: runContext.builtinSettings[action.id] as never,
    });
  } catch (error) {
    // A call that is too deep or too large to hand to a guard must not get past it that way.
    if (error instanceof RangeError) {
      return { failure: { cause: "the call is too large or too deeply nested", hitLimit: true } };
    }
    if (action.kind === "builtin") {
      return { failure: { cause: "crashed", detail: messageOf(error) } };
    }
    return { failure: { cause: messageOf(error), unavailable: true } };
  }
}
