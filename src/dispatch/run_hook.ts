// Runs one hook once, whatever its kind.
import type { Host } from "../builtins/builtin.ts";
import { BUILTINS } from "../builtins/mod.ts";
import { readExit } from "../core/answer.ts";
import type { Call, ToolUse } from "../core/call.ts";
import { buildEnvelope } from "../core/envelope.ts";
import type { Hook } from "../core/hook.ts";
import { messageOf } from "../core/json.ts";
import type { Answer, Failure } from "../core/verdict.ts";
import { attempt, stat, toText } from "../system/files.ts";
import { type Launch, runProcess, startDetached } from "../system/process.ts";
import { usersEnvironment } from "../system/self.ts";
import { commandLine, failedToStart, type Program } from "./launch.ts";

/** What all hooks of one dispatch share. */
export interface Setting extends Omit<Host<never>, "settings" | "timeoutMs"> {
  readonly builtinSettings: Readonly<Record<string, unknown>>;
  /** On the clock of `performance.now()`. */
  readonly deadline: number;
}

/** One run: of which hook, for which call, and for which use within it. */
export interface Job {
  readonly hook: Hook;
  readonly call: Call;
  readonly use?: ToolUse;
}

const OUTPUT_LIMIT = 1024 * 1024;

export async function runHook(job: Job, setting: Setting): Promise<Answer> {
  const { action } = job.hook;
  if (action.kind === "rule") {
    const { block, ask, context } = action;
    return {
      decision: block ? "block" : ask ? "ask" : undefined,
      reason: block ?? ask,
      context: context ? [context] : [],
    };
  }
  const left = Math.floor(setting.deadline - performance.now());
  if (left <= 0) return { failure: { cause: "not run: dispatch deadline passed", cut: true, unavailable: true } };
  const timeoutMs = Math.min(job.hook.timeoutMs || Infinity, left);
  const timedOut: Failure = timeoutMs === left
    ? { cause: `cut at the dispatch deadline after ${left}ms`, cut: true }
    : { cause: `timed out after ${timeoutMs}ms` };
  try {
    if (action.kind !== "builtin") return await runProgram(action, job, { ...setting, timeoutMs, timedOut });
    const { run } = await BUILTINS[action.id]!.code();
    return await run(job.call, { ...setting, timeoutMs, settings: setting.builtinSettings[action.id] as never });
  } catch (error) {
    // A call that is too deep or too large to hand to a guard must not get past it that way.
    if (error instanceof RangeError) {
      return { failure: { cause: "the call is too large or too deeply nested", cut: true } };
    }
    if (action.kind === "builtin") return { failure: { cause: "crashed", detail: messageOf(error) } };
    return { failure: { cause: messageOf(error), unavailable: true } };
  }
}

async function runProgram(
  program: Program,
  job: Job,
  setting: Setting & { timeoutMs: number; timedOut: Failure },
): Promise<Answer> {
  const command = commandLine(program, setting.machine);
  const launch = { ...launchOf(job, setting), timeoutMs: setting.timeoutMs, outputLimit: OUTPUT_LIMIT };
  if (job.hook.async) return await startDetached(command, launch).then(() => ({}));

  const ending = await runProcess(command, launch);
  const [stdout, stderr] = [toText(ending.stdout), toText(ending.stderr)];
  if (ending.code === 2 && failedToStart(program, stderr)) {
    return { failure: { cause: "its script is missing or does not parse", detail: stderr.trim() } };
  }
  const fault = ending.signal
    ? `killed by ${ending.signal}`
    : ending.overflowed
    ? "printed more than 1 MiB"
    : undefined;
  const answer = readExit({
    code: ending.code,
    stdout,
    stderr,
    fault: ending.timedOut ? setting.timedOut.cause : fault,
  });
  return ending.timedOut ? { ...answer, failure: setting.timedOut } : answer;
}

function launchOf({ hook, call, use }: Job, setting: Setting): Launch {
  const { machine, project } = setting;
  const folders = [hook.action.kind === "source" ? call.cwd : "", project, machine.home];
  return {
    cwd: folders.find((folder) => folder && attempt(() => stat(folder))?.isDirectory),
    stdin: `${JSON.stringify(buildEnvelope(call, setting, use))}\n`,
    clearEnv: true,
    env: {
      ...usersEnvironment(),
      NXTHOOKS_HARNESS: setting.harness,
      NXTHOOKS_EVENT: call.event,
      NXTHOOKS_TOOL: call.tool?.native ?? "",
      NXTHOOKS_CWD: call.cwd,
      CLAUDE_PROJECT_DIR: project,
    },
  };
}
