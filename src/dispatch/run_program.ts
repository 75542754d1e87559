// Runs a script or a command line, in the dialect that it was written in.
import { readExit } from "../core/answer.ts";
import { buildEnvelope } from "../core/envelope.ts";
import type { Answer } from "../core/verdict.ts";
import type { Dialect } from "../harnesses/shared/dialect.ts";
import { toJsonLine, toText } from "../system/files.ts";
import { type Launch, runProcess, startDetached } from "../system/process.ts";
import { usersEnvironment } from "../system/self.ts";
import { commandLine, failedToStart, isOurs, type Program, throughCmd } from "./launch.ts";
import type { Job, RunContext, Timeout } from "./run_hook.ts";
import { OUTPUT_LIMIT, startingFolder, variablesFor } from "./hook_environment.ts";

export async function runProgram(
  program: Program,
  job: Job,
  setting: RunContext & Timeout,
): Promise<Answer> {
  const { hook, call } = job;
  const dialect = hook.dialect
    ? (await import("../harnesses/dialects.ts")).dialectOf(hook.dialect)
    : undefined;
  const { command, launch } = prepare(program, job, { ...setting, dialect });
  if (hook.async) return await startDetached(command, launch).then(() => ({}));

  const run = setting.runProcess ?? runProcess;
  const ending = await run(command, {
    ...launch,
    timeoutMs: setting.timeoutMs,
    outputLimit: OUTPUT_LIMIT,
  });
  const [stdout, stderr] = [toText(ending.stdout), toText(ending.stderr)];
  if (ending.code === 2 && failedToStart(program, stderr)) {
    return { failure: { cause: "its script is missing or does not parse", detail: stderr.trim() } };
  }
  const fault = ending.overflowed
    ? "printed more than 1 MiB"
    : ending.signal
    ? `killed by ${ending.signal}`
    : undefined;
  const exit = {
    code: ending.code,
    stdout,
    stderr,
    fault: ending.timedOut ? setting.timedOut.cause : fault,
  };
  const answer = dialect ? dialect.read(exit, call.event, hook) : readExit(exit);
  return ending.timedOut ? { ...answer, failure: setting.timedOut } : answer;
}

function prepare(
  program: Program,
  job: Job,
  setting: RunContext & { dialect?: Dialect },
): { command: string[]; launch: Launch } {
  const { hook, call, use } = job;
  const { dialect, machine } = setting;
  const envelope = buildEnvelope(call, setting, use);
  const translation = dialect?.translate(envelope, hook);
  const cmd = machine.os === "windows" && dialect?.usesCmd ? throughCmd(program) : undefined;
  const command = cmd?.command ?? commandLine(program, machine);
  const followsAgent = dialect ? dialect.startsIn === "cwd" : program.kind === "source";
  return {
    command,
    launch: {
      cwd: startingFolder(followsAgent ? call.cwd : "", setting),
      stdin: toJsonLine(translation?.payload ?? envelope),
      clearEnv: true,
      env: {
        // Our runtime needs our variables to start, and then gives the script the user's.
        ...isOurs(command) ? Deno.env.toObject() : usersEnvironment(),
        ...variablesFor(job, setting),
        ...translation?.variables,
        ...cmd?.variables,
      },
    },
  };
}
