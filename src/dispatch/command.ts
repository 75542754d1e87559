// `nxthooks dispatch`. It starts on every tool call, so it reads its own few flags and loads no CLI
// library.
import { parseEvent } from "../core/events.ts";
import type { Hook } from "../core/hook.ts";
import { isObject, parseJson, textOf } from "../core/json.ts";
import { HARNESS_IDS } from "../harnesses/mod.ts";
import { toJsonLine, toText, writeAll } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { dispatch } from "./dispatch.ts";
import { checkValueCount, MAX_PAYLOAD_BYTES, TOO_LARGE } from "./limits.ts";
import type { Request } from "./outcome.ts";

type Flags = Partial<
  Record<"harness" | "event" | "out" | "deadline-ms" | "preflight" | "dry" | "positional", string>
>;

function parseFlags(args: readonly string[]): Flags {
  const flags: Flags = {};
  for (let at = 0; at < args.length; at++) {
    const argument = args[at]!;
    const [, name, value] = /^--(harness|event|out|deadline-ms)(?:=(.*))?$/s.exec(argument) ?? [];
    if (name) flags[name as keyof Flags] = value ?? args[++at] ?? "";
    else if (argument === "--preflight") flags.preflight = argument;
    else if (argument === "--dry-run") flags.dry = argument;
    else if (argument.startsWith("-") || flags.positional) {
      throw new Error(`unexpected argument "${argument}"`);
    } else flags.positional = argument;
  }
  if (!flags.harness) throw new Error("--harness NAME is required");
  if (!/^(json|native)$/.test(flags.out ?? "json")) throw new Error("--out takes json or native");
  if (!/^\d+$/.test(flags["deadline-ms"] ?? "0")) {
    throw new Error("--deadline-ms takes a whole number");
  }
  return flags;
}

/** Standard input as text, or undefined past the limit. */
function readInput(): string | undefined {
  let buffer = new Uint8Array(16 * 1024);
  let size = 0;
  while (size <= MAX_PAYLOAD_BYTES) {
    const count = Deno.stdin.readSync(buffer.subarray(size));
    if (!count) return toText(buffer.subarray(0, size));
    size += count;
    if (size < buffer.length) continue;
    // Untouched pages cost no memory, so a large payload is copied once.
    const larger = new Uint8Array(size < 1024 * 1024 ? 1024 * 1024 : MAX_PAYLOAD_BYTES + 2);
    larger.set(buffer);
    buffer = larger;
  }
  // The rest is drained, since a broken pipe makes some harnesses drop the answer.
  while (size < MAX_PAYLOAD_BYTES * 16) size += Deno.stdin.readSync(buffer) ?? Infinity;
}

function readPayload(): Pick<Request, "payload" | "unreadable"> {
  const text = readInput();
  const why = text === undefined ? TOO_LARGE : checkValueCount(text);
  if (why) return { payload: {}, unreadable: { why } };
  // Cursor on Windows sends two byte order marks.
  const payload = parseJson(text?.trimStart());
  return isObject(payload)
    ? { payload }
    : { payload: {}, unreadable: { why: "unparseable payload: it is not a JSON object" } };
}

function printJson(value: object): void {
  writeAll(Deno.stdout, toJsonLine(value));
}

function announce(hooks: readonly Hook[]): void {
  printJson({
    selected: hooks.map(({ name }) => name),
    enforce: hooks.some(({ policy }) => policy === "enforce"),
  });
}

export async function dispatchCommand(args: readonly string[], machine: Machine): Promise<number> {
  const flags = parseFlags(args);
  const { payload, unreadable } = readPayload();
  const named = textOf(flags.event, flags.positional, payload.event, payload.hook_event_name);
  if (!named) {
    printJson({ verdict: "allow", error: unreadable?.why ?? "no event specified", ran: [] });
    return 0;
  }
  const event = parseEvent(named);
  if (!event) throw new Error(`unknown event "${named}". \`nxthooks --contract\` lists them`);
  const harness = flags.harness!;
  const reports = flags.out !== "native" || !HARNESS_IDS.includes(harness);
  const deadlineMs = Number(flags["deadline-ms"] ?? 0);
  const probe = event === "before_tool" && machine.env("NXTHOOKS_DOCTOR");
  const outcome = await dispatch({
    harness,
    event,
    payload,
    unreadable,
    reports,
    deadlineMs,
    plain: reports && (await import("../harnesses/shared/plain.ts")).isPlain(payload),
    preflight: flags.preflight !== undefined,
    onSelected: reports && deadlineMs > 0 ? announce : undefined,
    dry: flags.dry !== undefined,
    ...probe && (await import("./probe.ts")).probeOptions(probe, machine),
  }, machine);
  if (reports) {
    printJson((await import("./report.ts")).jsonReport(outcome));
    return 0;
  }
  if (outcome.reply.stdout) writeAll(Deno.stdout, outcome.reply.stdout);
  if (outcome.reply.stderr) writeAll(Deno.stderr, outcome.reply.stderr);
  return outcome.reply.code;
}
