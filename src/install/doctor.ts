// `verify` reads files. `doctor` also sends events down the wired path, and judges what comes back.
import { isObject, type JsonObject, messageOf, objectOf, parseJson } from "../core/json.ts";
import { dirname } from "../core/paths.ts";
import { NO_OBJECTION } from "../core/verdict.ts";
import { commandLine, throughCmd } from "../dispatch/launch.ts";
import type { Reply } from "../harnesses/harness.ts";
import type { WindowsShell } from "../harnesses/setup.ts";
import { toText } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { runProcess } from "../system/process.ts";
import { backslashes } from "../system/quoting.ts";
import { usersEnvironment } from "../system/self.ts";
import type { HarnessReport } from "./check_harness.ts";
import { type Finding, REINSTALL } from "./finding.ts";
import type { Installation } from "./installation.ts";
import { commandName } from "./shims.ts";

const MAX_WAIT_MS = 120_000;
/** What V8 prints as it aborts under a limit on virtual memory. */
const NO_ADDRESS_SPACE = /Fatal process out of memory:.*reserv/i;
const HARMLESS = "echo nxthooks doctor";

interface Start {
  readonly command: readonly string[];
  readonly variables?: Record<string, string>;
}

interface Message {
  readonly payload: JsonObject;
  readonly variables?: Record<string, string>;
  readonly cwd?: string;
}

/** Sends a payload to a command. What cannot be started answers as a shell would. */
async function send(start: () => Start, { payload, variables, cwd }: Message): Promise<Reply> {
  try {
    const { command, variables: needed } = start();
    const { code, stdout, stderr } = await runProcess(command, {
      cwd,
      env: { ...usersEnvironment(), ...needed, ...variables },
      clearEnv: true,
      timeoutMs: MAX_WAIT_MS,
      stdin: JSON.stringify(payload),
    });
    return { code, stdout: toText(stdout), stderr: toText(stderr) };
  } catch (error) {
    return { code: 127, stdout: "", stderr: messageOf(error) };
  }
}

function inShell(line: string, shell: WindowsShell, machine: Machine): Start {
  if (machine.os !== "windows" || shell === "bash") {
    return { command: commandLine({ kind: "command", posix: line }, machine) };
  }
  if (shell === "powershell") {
    return { command: commandLine({ kind: "command", windows: line }, machine) };
  }
  // The line travels in a variable, and cmd does not expand one inside another.
  return throughCmd({
    kind: "command",
    posix: line.replaceAll("%USERPROFILE%", () => backslashes(machine.home)),
  })!;
}

/**
 * Whether `actual` has all that `expected` has. Where the reason goes, the dispatcher may add
 * words.
 */
function holds(actual: unknown, expected: unknown, reason: string): boolean {
  if (isObject(expected)) {
    return Object.keys(expected).every((key) =>
      holds(objectOf(actual)[key], expected[key], reason)
    );
  }
  if (typeof expected === "string" && expected.includes(reason)) {
    return String(actual).includes(reason);
  }
  return expected === "" || JSON.stringify(actual) === JSON.stringify(expected);
}

function summary({ code, stdout, stderr }: Reply): string {
  if (NO_ADDRESS_SPACE.test(stderr)) {
    return "the runtime cannot reserve its 33 GB of addresses: see `ulimit -v`";
  }
  return `exit ${code}, ${(stderr.trim() || stdout.trim() || "no output").slice(0, 300)}`;
}

/**
 * Sends a shell call with a rule that must block it, and compares the answer with what the harness
 * obeys.
 */
export async function proveBlock(
  { local, slots }: HarnessReport,
  { machine }: Installation,
): Promise<Finding[]> {
  const { harness, setup: { wiring, shellPayload }, command } = local;
  const slot = slots.find(({ stanza }) => !stanza || stanza.event === "before_tool");
  // `verify` has already said what is wrong with any other.
  if (slot?.state !== "intact") return [];
  const reason = `doctor-${crypto.randomUUID()}`;
  const payload = shellPayload(HARMLESS, Deno.cwd());
  const line = slot.stanza?.command;
  const start = (): Start => {
    if (line && "windowsShell" in wiring) return inShell(line, wiring.windowsShell, machine);
    return {
      command: [command, "dispatch", "--harness", harness.id, "--out", "native", "before_tool"],
    };
  };
  const cwd = "unquotedOnWindows" in wiring ? dirname(slot.record.file) : undefined;
  const reply = await send(start, { payload, cwd, variables: { NXTHOOKS_DOCTOR: reason } });

  const call = harness.decode(payload, "before_tool", machine);
  const refusal = harness.encode({ ...NO_OBJECTION, decision: "block", reason }, call);
  const parsed = (it: Reply) => ({ ...it, stdout: parseJson(it.stdout) ?? it.stdout });
  const way = line ? "the wired command" : "the command that the plugin starts";
  return holds(parsed(reply), parsed(refusal), reason)
    ? [{ level: "ok", subject: harness.id, message: `${way} blocked a test call` }]
    : [{
      level: "gap",
      subject: harness.id,
      message: `${way} did not block a test call: ${summary(reply)}`,
      fix: REINSTALL,
    }];
}

/**
 * Runs the user's own hooks on a harmless call and a harmless prompt, as if from `harness`. One
 * that blocks is doing its job.
 */
export async function tryHooks(
  { machine, root }: Installation,
  harness = "manual",
): Promise<Finding[]> {
  const program = `${root}/bin/${commandName("nxthooks", machine)}`;
  const command = [program, "dispatch", "--harness", harness, "--dry-run"];
  const samples = [
    { event: "before_tool", tool: "Bash", args: { command: HARMLESS } },
    { event: "prompt_submit", prompt: "hello" },
  ];
  const findings = await Promise.all(samples.map(async (sample) => {
    const reply = await send(() => ({ command }), { payload: { ...sample, cwd: Deno.cwd() } });
    return judgeReport(reply, sample.event);
  }));
  return findings.flat();
}

function judgeReport(reply: Reply, event: string): Finding[] {
  const finding = (level: Finding["level"], text: string): Finding => (
    { level, subject: "dispatch", message: `${event}: ${text}` }
  );
  const { ran, error } = objectOf(parseJson(reply.stdout));
  if (!Array.isArray(ran) || error) {
    return [{ ...finding("gap", `${error ?? summary(reply)}`), fix: REINSTALL }];
  }
  const failed = ran.map(objectOf).filter((run) => run.error);
  if (failed.length === 0) return [finding("ok", `${ran.length} ran, none failed`)];
  return failed.map((run) => finding("gap", `${run.hook} failed: ${run.error}`));
}
