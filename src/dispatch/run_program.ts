// Runs a script or a command line, in the dialect that it was written in.
import { readAnswer } from "../core/answer.ts";
import { buildEnvelope } from "../core/envelope.ts";
import { quoteForPowerShell } from "../core/quote.ts";
import type { Answer } from "../core/verdict.ts";
import { loadDialect } from "../harnesses/load_dialect.ts";
import type { Dialect } from "../harnesses/shared/dialect.ts";
import { toJsonLine, toText } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { type Ending, type Launch, runProcess, startDetached } from "../system/process.ts";
import { usersEnvironment } from "../system/self.ts";
import { commandLine, isOurs, type Program, throughCmd } from "./launch.ts";
import type { Job, RunContext, Timeout } from "./run_hook.ts";
import { MAX_OUTPUT_BYTES, startingFolder, variablesFor } from "./hook_environment.ts";

export async function runProgram(
  program: Program,
  job: Job,
  context: RunContext & Timeout,
): Promise<Answer> {
  const { hook, call } = job;
  const dialect = hook.dialect ? await loadDialect(hook.dialect) : undefined;
  const { command, launch } = launchOf(program, job, { ...context, dialect });
  if (hook.async) return await startDetached(command, launch).then(() => ({}));

  const ending = await runProcess(command, {
    ...launch,
    timeoutMs: context.timeoutMs,
    outputLimit: MAX_OUTPUT_BYTES,
  });
  const [stdout, stderr] = [toText(ending.stdout), toText(ending.stderr)];
  const wasSilent = call.event === "before_tool" && ending.code === 0 && stdout.trim() === "";
  const startFailure = stderr &&
    (await import("./start_faults.ts")).startFault(program, stderr, wasSilent);
  if (startFailure && ending.code === 2) return { failure: startFailure };
  const exit = {
    code: ending.code,
    stdout,
    stderr,
    fault: ending.timedOut ? context.timedOut.cause : faultOf(ending),
  };
  const answer = dialect ? dialect.read(exit, call.event, hook) : readAnswer(exit, call.event);
  const failure = ending.timedOut ? context.timedOut : startFailure;
  return failure ? { ...answer, failure } : answer;
}

function faultOf({ overflowed, signal }: Ending): string | undefined {
  if (overflowed) return "printed more than 1 MiB";
  return signal ? `killed by ${signal}` : undefined;
}

function launchOf(
  program: Program,
  job: Job,
  context: RunContext & { dialect?: Dialect },
): { command: string[]; launch: Launch } {
  const { hook, call, use } = job;
  const { dialect, machine } = context;
  const envelope = buildEnvelope(call, context, use);
  const translation = dialect?.translate(envelope, hook);
  // On Windows, Python and PowerShell read a pipe in a local code page, where only ASCII is safe.
  const isWindows = machine.os === "windows";
  const cmd = isWindows && dialect?.usesCmd ? throughCmd(program) : undefined;
  const command = cmd?.command ?? commandLineWith(job.files ?? [], program, machine);
  const followsAgent = dialect ? dialect.startsIn === "cwd" : program.kind === "source";
  const ownFolder = dialect ? context.project : job.workTree;
  return {
    command,
    launch: {
      cwd: startingFolder(followsAgent ? job.folder : ownFolder, context),
      stdin: toJsonLine(translation?.payload ?? envelope, { ascii: isWindows }),
      clearEnv: true,
      env: {
        ...isWindows && { PYTHONUTF8: "1" },
        // Our runtime needs our variables to start, and then gives the script the user's.
        ...isOurs(command) ? Deno.env.toObject() : usersEnvironment(),
        ...variablesFor(job, context),
        ...translation?.variables,
        ...cmd?.variables,
      },
    },
  };
}

/** A shell takes arguments after its command line. PowerShell would run them as more of it. */
function commandLineWith(files: readonly string[], program: Program, machine: Machine): string[] {
  const isPowerShell = program.kind === "command" && machine.os === "windows" && program.windows;
  if (!isPowerShell || files.length === 0) return [...commandLine(program, machine), ...files];
  const windows = `$args = @(${files.map(quoteForPowerShell).join(", ")})\n${program.windows}`;
  return commandLine({ ...program, windows }, machine);
}
