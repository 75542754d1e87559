// What the hook does on each event.
import type { Call, ToolCall } from "../../core/call.ts";
import { messageOf, textOf } from "../../core/json.ts";
import type { Answer } from "../../core/verdict.ts";
import { realPath } from "../../system/files.ts";
import { sha256 } from "../../system/hash.ts";
import { startDetached } from "../../system/process.ts";
import { selfCommand } from "../../system/self.ts";
import type { Host } from "../builtin.ts";
import { capture, type Seen } from "./capture.ts";
import { Deadline, TooMuch } from "./deadline.ts";
import type { Settings } from "./declaration.ts";
import { Disk } from "./disk.ts";
import { append, type Line, mayEndInOpenCall, type Picture } from "./log.ts";
import type { Reach } from "./reach.ts";
import { ensureStore, isWalkable, keyOf, locateStore, projectOf, readNote, type Store, writeNote } from "./store.ts";

/** While this note exists, calls do not wait for the project, and the background stores it now and then. */
export interface Slow {
  readonly reason: string;
  readonly retryAt: number;
}

/** When the background was last started, and with which settings: each store expires by its own. */
export interface Tended {
  readonly at: number;
  readonly settings: Settings;
}

export interface Job {
  readonly project: string;
  readonly settings: Settings;
  readonly harness: string;
  readonly session: string;
  readonly summary: string;
}

export const RETRY_MS = 60_000;
const TEND_EVERY_MS = 24 * 3600_000;
/** An edit tool's own file is stored up to this size, whatever `max_file_mb` says. */
const EDITED_FILE_MB = 64;
const SUMMARY_LENGTH = 160;
const LONGEST_TEXT = 2000;

export async function record(call: Call, host: Host<Settings>, reach: Reach | undefined): Promise<Answer> {
  const time = Date.now();
  const store = await locateStore(host.project, host.machine, host.settings);
  const origin = { harness: host.harness, session: call.sessionId };
  const deadline = new Deadline(Math.min(host.settings.wait_ms, host.timeoutMs * 0.9 || Infinity));
  const tend = (summary: string): Promise<void> => startJob(store, { ...origin, summary });

  if (call.event === "session_start") {
    ensureStore(store);
    await tend("session start");
    return {};
  }
  if (!call.tool) {
    // The turn is over, so whatever changes from here on is not the work of a call that never reported back.
    if (call.event !== "stop" || !projectOf(store.folder) || !mayEndInOpenCall(store)) return {};
    const { picture, answer } = await photograph(store, deadline, tend);
    append(store, { kind: "stop", time: Date.now(), ...origin, ...picture });
    return answer;
  }

  ensureStore(store);
  const text = textOfCall(store, call.tool);
  const facts = { ...origin, call: call.toolCallId || undefined, digest: (await sha256(text)).slice(0, 6) };
  if (call.event === "permission_request") {
    append(store, { kind: "asked", time, ...facts });
    return {};
  }
  const before = call.event === "before_tool";
  const maxFileMb = Math.max(host.settings.max_file_mb, reach === "files" ? EDITED_FILE_MB : 0);
  const [named, { picture, answer }] = await Promise.all([
    new Disk(store, { maxFileMb }).entries(namedKeys(store, call.tool)),
    before || reach !== "files" ? photograph(store, deadline, tend) : { picture: {}, answer: {} },
  ]);
  // Some harnesses report the end of a call that a guard refused, so only a call that is let through is quoted.
  if (before) {
    append(store, { kind: "before", time, reach, ...await describe(call.tool, text), ...facts, ...picture, named });
  } else append(store, { kind: "after", time: Date.now(), ...facts, ...picture, named });
  return answer;
}

/** Stores the project if time allows. The call's own files are worth keeping either way, so this does not throw. */
async function photograph(
  store: Store,
  deadline: Deadline,
  tend: (summary: string) => Promise<void>,
): Promise<{ picture: Picture; answer: Answer }> {
  const partial = (reason: string): Picture => ({ partial: reason, state: readNote<Seen>(store, "seen")?.state });
  const defer = (reason: string): Promise<void> => {
    writeNote<Slow>(store, "slow", { reason, retryAt: Date.now() + RETRY_MS });
    return tend("in the background");
  };
  const slow = readNote<Slow>(store, "slow");
  try {
    if (slow) {
      if (Date.now() > slow.retryAt) await defer(slow.reason);
      return { picture: partial(slow.reason), answer: {} };
    }
    const tended = readNote<Tended>(store, "tended");
    if (!tended) writeNote<Tended>(store, "tended", { at: Date.now(), settings: store.settings });
    else if (Date.now() > tended.at + TEND_EVERY_MS) await tend("in the background");
    return { picture: { state: await capture(store, deadline) }, answer: {} };
  } catch (error) {
    const picture = partial(messageOf(error));
    if (!(error instanceof TooMuch)) return { picture, answer: { failure: { cause: messageOf(error) } } };
    if (!isWalkable(store)) return { picture, answer: {} };
    await defer(error.message);
    const message = `snapshot-save: ${error.message}, so for now calls store only the files that they name, ` +
      `and the rest is left to the background. See \`nxthooks snapshots\`.`;
    return { picture, answer: { message } };
  }
}

function startJob(store: Store, origin: Omit<Job, "project" | "settings">): Promise<void> {
  const { project, settings, machine } = store;
  writeNote<Tended>(store, "tended", { at: Date.now(), settings });
  const job = JSON.stringify({ project, settings, ...origin } satisfies Job);
  return startDetached(selfCommand("snapshots", "tend", job), { cwd: machine.home });
}

/** A write lands where a link points, and a deletion takes the link itself, so both are kept. */
function namedKeys(store: Store, { uses }: ToolCall): Set<string> {
  const paths = uses.flatMap(({ files }) => files).filter(({ action }) => action !== "read")
    .flatMap(({ path }) => [realPath(path), placeOf(path)]);
  return new Set(paths.filter((path) => !/^\/(dev|proc|sys)\//.test(path)).map((path) => keyOf(store, path)));
}

/** The real path of a file, or of a link rather than its target. */
export function placeOf(path: string): string {
  const cut = path.lastIndexOf("/");
  return cut > 0 ? realPath(path.slice(0, cut)).replace(/\/$/, "") + path.slice(cut) : path;
}

/** The start of a call's command, or of its list of files. */
function textOfCall(store: Store, { uses }: ToolCall): string {
  const { name, input } = uses[0]!;
  const files = new Set(uses.flatMap(({ files }) => files.map(({ path }) => keyOf(store, path))));
  return (name === "Bash" ? textOf(input.command).trim() : [...files].join(" ") || name).slice(0, LONGEST_TEXT);
}

async function describe({ native, uses, split }: ToolCall, text: string): Promise<Pick<Line, "tool" | "summary">> {
  const { name } = uses[0]!;
  const safe = name === "Bash" ? (await import("../secrets/mask.ts")).maskSecrets(text) : text === name ? "" : text;
  const summary = safe.split("\n", 1)[0]!.slice(0, SUMMARY_LENGTH);
  return { tool: split ? native : name, summary: summary === safe ? summary : `${summary} ...` };
}
