// The dispatcher as a resident child of a harness's plugin.
// docs/reference/plugins.md has the protocol.
import { type EventName, isGate, parseEvent } from "../core/events.ts";
import type { Hook } from "../core/hook.ts";
import { isObject, type JsonObject, messageOf, objectOf, parseJson, textOf } from "../core/json.ts";
import { blocksOnFailure } from "../core/merge.ts";
import { basename, dirname } from "../core/paths.ts";
import { VERSION } from "../core/version.ts";
import { type Harness, supportFor } from "../harnesses/harness.ts";
import { PLUGIN_HARNESSES } from "../harnesses/plugins.ts";
import { loadHarness } from "../harnesses/mod.ts";
import { attempt, readText, toJsonLine, toText, writeAll } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { dispatch } from "./dispatch.ts";
import { checkValueCount, MAX_PAYLOAD_BYTES, TOO_LARGE } from "./limits.ts";
import { chunksOf, type Line, readLines } from "../system/lines.ts";

const PROTOCOL = 1;
const PULSE_MS = 1_000;
/** Of the time that a client waits, this much is kept for answering. */
const MARGIN_MS = 1_500;
/** A host that never ends its sessions must not make us grow. */
const MAX_OPEN_SESSIONS = 256;
/** A child that took over in the middle of a turn hears of the session from the later ones. */
const OPENS_SESSION: readonly EventName[] = [
  "session_start",
  "prompt_submit",
  "before_tool",
  "after_tool",
  "stop",
];

export async function serve(args: string[], machine: Machine): Promise<number> {
  const ids = Object.keys(PLUGIN_HARNESSES);
  const id = ids.find((each) =>
    [`--harness ${each}`, `--harness=${each}`].includes(args.join(" "))
  );
  if (id) {
    await new Server((await loadHarness(id))!, machine).run();
    return 0;
  }
  const asked = args.includes("--help") || args.includes("-h");
  const usage = `Usage: nxthooks serve --harness ${
    ids.join("|")
  }\n\nAnswers a plugin's events, as JSON lines on stdio.\n`;
  writeAll(asked ? Deno.stdout : Deno.stderr, usage);
  return asked ? 0 : 1;
}

class Server {
  /** The ids of requests at work. */
  readonly #working = new Map<Promise<void>, unknown>();
  /** The directory of each session that has not ended. */
  readonly #sessions = new Map<string, unknown>();
  readonly #isOutdated = watchInstallation();
  readonly #done = Promise.withResolvers<void>();
  #retired = false;

  constructor(private readonly harness: Harness, private readonly machine: Machine) {}

  async run(): Promise<void> {
    // Another process may hold our input open, so its end is not the only sign that the harness has
    // gone.
    const parent = Deno.ppid;
    const pulse = setInterval(() => {
      if (Deno.ppid !== parent) this.#done.resolve();
      for (const id of this.#working.values()) send({ id });
    }, PULSE_MS);
    send({ protocol: PROTOCOL, version: VERSION });
    const input = readLines(chunksOf(Deno.stdin), MAX_PAYLOAD_BYTES, (line) => this.#receive(line))
      .catch(
        () => {},
      );
    await Promise.race([input, this.#done.promise]);
    await Promise.all(this.#working.keys());
    // After a handover the sessions go on, and the successor ends them.
    if (!this.#retired) await this.#endSessions();
    clearInterval(pulse);
  }

  #receive(line: Line): void {
    const text = toText(line.bytes);
    const why = line.tooLong ? TOO_LARGE : checkValueCount(text);
    // Past a limit, only the keys ahead of the payload are read.
    const request = objectOf(parseJson(why ? text.replace(/"payload".*/s, '"payload":{}}') : text));
    const { id = null, payload, waitMs, preflight, event: name } = request;
    const event = parseEvent(textOf(name));
    if (id === null || !event || !isObject(payload)) {
      return send({
        id,
        error: 'a request is a JSON object with an "id", a known "event" and a "payload" object',
      });
    }
    this.#retired ||= this.#isOutdated();
    if (this.#retired) {
      send({ id, retired: true });
      return this.#done.resolve();
    }
    this.#trackSession(event, payload);
    const wait = typeof waitMs === "number" && waitMs > 0 ? waitMs : Infinity;
    const work: Promise<void> = dispatch({
      harness: this.harness.id,
      event,
      payload,
      unreadable: why ? { why } : undefined,
      preflight: preflight === true,
      deadlineMs: Math.max(wait - MARGIN_MS, wait / 2),
      onSelected: (hooks) =>
        hooks.length > 0 && send({ id, guarded: this.#canBlock(event) && hooks.some(failsClosed) }),
    }, this.machine)
      .then(({ reply }) => send({ id, answer: parseJson(reply.stdout) ?? {} }))
      .catch((error) => send({ id, error: messageOf(error) }))
      .finally(() => this.#working.delete(work));
    this.#working.set(work, id);
  }

  #canBlock(event: EventName): boolean {
    return isGate(event) && supportFor(this.harness, event)?.can.includes("block") === true;
  }

  #trackSession(event: EventName, { session_id, cwd }: JsonObject): void {
    const id = textOf(session_id);
    if (event === "session_end") this.#sessions.delete(id);
    else if (id && OPENS_SESSION.includes(event)) this.#sessions.set(id, cwd);
    if (this.#sessions.size > MAX_OPEN_SESSIONS) {
      this.#sessions.delete(this.#sessions.keys().next().value!);
    }
  }

  async #endSessions(): Promise<void> {
    for (const [session_id, cwd] of this.#sessions) {
      const payload = { session_id, cwd, reason: "other" };
      await dispatch({ harness: this.harness.id, event: "session_end", payload }, this.machine);
    }
  }
}

/** A rule that matches has refused the call already, whatever becomes of us. */
function failsClosed(hook: Hook): boolean {
  const { action } = hook;
  return blocksOnFailure(hook, action.kind === "rule" && Boolean(action.block ?? action.ask));
}

/** The harness may have gone, and its sessions must still be ended. */
function send(line: JsonObject): void {
  attempt(() => writeAll(Deno.stdout, toJsonLine(line)));
}

/**
 * Tells whether `<root>/current` has come to name another version than ours,
 * `<root>/versions/<name>/`.
 */
function watchInstallation(): () => boolean {
  const folder = dirname(Deno.execPath());
  const read = (): string | undefined =>
    attempt(() => readText(`${dirname(dirname(folder))}/current`))?.trim();
  const atStart = basename(dirname(folder)) === "versions" ? read() : undefined;
  // The shims change just before that file does, so at first it may name our predecessor.
  return () => atStart !== undefined && ![atStart, basename(folder)].includes(read() ?? "");
}
