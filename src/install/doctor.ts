// `verify` reads files. `doctor` also sends events down the wired path, and judges what comes back.
import { isObject, type JsonObject, listOf, messageOf, objectOf, parseJson } from "../core/json.ts";
import { dirname } from "../core/paths.ts";
import { NO_OBJECTION } from "../core/verdict.ts";
import { commandLine, throughCmd } from "../dispatch/launch.ts";
import type { Reply } from "../harnesses/harness.ts";
import type { WindowsShell } from "../harnesses/setup.ts";
import { toText } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { runProcess } from "../system/process.ts";
import { usersEnvironment } from "../system/self.ts";
import type { HarnessReport } from "./check_harness.ts";
import { type Finding, REINSTALL } from "./finding.ts";
import type { Installation } from "./installation.ts";
import { backslashes } from "../system/quoting.ts";
import { commandName } from "./shims.ts";

const PATIENCE_MS = 120_000;
const HARMLESS = "echo nxthooks doctor";

interface Start {
  readonly command: readonly string[];
  readonly variables?: Record<string, string>;
}

/** What cannot be started answers as a shell would. */
async function send(start: () => Start, payload: JsonObject, cwd?: string): Promise<Reply> {
  try {
    const { command, variables } = start();
    const launch = {
      cwd,
      env: { ...usersEnvironment(), ...variables },
      clearEnv: true,
      timeoutMs: PATIENCE_MS,
    };
    const { code, stdout, stderr } = await runProcess(command, {
      ...launch,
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

/** Whether `actual` has all that `expected` has. Where the reason goes, the dispatcher may add words. */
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
  return `exit ${code}, ${(stderr.trim() || stdout.trim() || "no output").slice(0, 300)}`;
}

/** Sends a shell call with a rule that must block it, and compares the answer with what the harness obeys. */
export async function proveBlock(
  { site, slots }: HarnessReport,
  { machine }: Installation,
): Promise<Finding[]> {
  const { harness, setup: { wiring, shellPayload }, entrance } = site;
  const slot = slots.find(({ stanza }) => !stanza || stanza.event === "before_tool");
  // `verify` has already said what is wrong with any other.
  if (slot?.state !== "intact") return [];
  const reason = `doctor-${crypto.randomUUID()}`;
  const payload = { ...shellPayload(HARMLESS, Deno.cwd()), nxthooks_doctor: { block: reason } };
  const line = slot.stanza?.command;
  const start = (): Start =>
    line !== undefined && "windowsShell" in wiring ? inShell(line, wiring.windowsShell, machine) : {
      command: [entrance, "dispatch", "--harness", harness.id, "--out", "native", "before_tool"],
    };
  const reply = await send(
    start,
    payload,
    "unquotedOnWindows" in wiring ? dirname(slot.record.file) : undefined,
  );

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

/** Runs the user's own hooks on a harmless call and a harmless prompt. One that blocks is doing its job. */
export async function tryHooks({ machine, root }: Installation): Promise<Finding[]> {
  const program = `${root}/bin/${commandName("nxthooks", machine)}`;
  const samples = {
    before_tool: { tool_name: "Bash", tool_input: { command: HARMLESS } },
    prompt_submit: { prompt: "hello" },
  };
  const findings = await Promise.all(
    Object.entries(samples).map(async ([event, keys]): Promise<Finding[]> => {
      const payload = { ...keys, cwd: Deno.cwd(), nxthooks_doctor: {} };
      const command = [program, "dispatch", "--harness", "claude-code", "--out", "json", event];
      const reply = await send(() => ({ command }), payload);
      const { ran, error } = objectOf(parseJson(reply.stdout));
      if (!Array.isArray(ran) || error) {
        return [{
          level: "gap",
          subject: "dispatch",
          message: `${event}: ${error ?? summary(reply)}`,
          fix: REINSTALL,
        }];
      }
      const failed = listOf(ran).map(objectOf).filter((run) => run.error);
      if (failed.length === 0) {
        return [{
          level: "ok",
          subject: "dispatch",
          message: `${event}: ${ran.length} ran, none failed`,
        }];
      }
      return failed.map((run) => ({
        level: "gap",
        subject: "dispatch",
        message: `${event}: ${run.hook} failed: ${run.error}`,
      }));
    }),
  );
  return findings.flat();
}
