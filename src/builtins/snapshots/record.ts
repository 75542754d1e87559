// What the hook does on each event.
import type { Call, ToolCall } from "../../core/call.ts";
import { messageOf, textOf } from "../../core/json.ts";
import { combine } from "../../core/merge.ts";
import type { Answer } from "../../core/verdict.ts";
import { isInside } from "../../core/paths.ts";
import { stat } from "../../system/files.ts";
import { fingerprint } from "../../system/hash.ts";
import { findProject, isOtherWorkTree } from "../../system/project.ts";
import { selfCommand } from "../../system/self.ts";
import type { Host } from "../builtin.ts";
import { capture, type Seen } from "../../workspace/changes/capture.ts";
import { Deadline, isTooMuch } from "../../workspace/changes/deadline.ts";
import type { SnapshotSettings as Settings } from "../../workspace/changes/settings.ts";
import { append, type Line, type Picture, readLog } from "../../workspace/changes/log.ts";
import { storeNamed, storeNamedAgain, withSwept } from "../../workspace/changes/named.ts";
import type { Reach } from "../../workspace/changes/reach.ts";
import { stepsOf } from "../../workspace/changes/steps.ts";
import {
  ensureStore,
  isWalkable,
  keyOf,
  locateStore,
  projectOf,
  readNote,
  sessionStore,
  type Store,
  writeNote,
} from "../../workspace/changes/store.ts";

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
/** How long the harness may take to start us once a call has ended. */
const HANDOVER_MS = 2000;
const SUMMARY_LENGTH = 160;
const MAX_TEXT_LENGTH = 2000;

export async function record(
  call: Call,
  host: Host<Settings>,
  reach: Reach | undefined,
): Promise<Answer> {
  return combine(
    await Promise.all(storesFor(call, host).map((store) => recordIn(store, { call, host, reach }))),
  );
}

async function recordIn(
  store: Store,
  { call, host, reach }: { call: Call; host: Host<Settings>; reach: Reach | undefined },
): Promise<Answer> {
  const time = Date.now();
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
    if (call.event !== "stop" || !projectOf(store.folder) || !hasOpenCall(store)) return {};
    const { picture, answer } = await photograph(store, deadline, tend);
    append(store, { kind: "stop", time: Date.now(), ...origin, ...picture });
    return answer;
  }

  ensureStore(store);
  const text = textOfCall(store, call.tool);
  const facts = {
    ...origin,
    call: call.toolCallId || undefined,
    digest: fingerprint(text).slice(-6),
  };
  if (call.event === "permission_request") {
    append(store, { kind: "asked", time, ...facts });
    return {};
  }
  if (call.event === "before_tool") {
    const [{ picture, answer }, named, description] = await Promise.all([
      photograph(store, deadline, tend),
      storeNamed(store, call.tool, reach),
      // Some harnesses report the end of a call that a guard refused, so only a call that is let through is quoted.
      describe(store, call.tool, text),
    ]);
    const whole = await withSwept(store, call, { ...picture, named }, deadline);
    append(store, { kind: "before", time, reach, ...description, ...facts, ...whole });
    return answer;
  }
  const { duration_ms: ran } = call.fields;
  const ranAfter = typeof ran === "number"
    ? Math.floor(time - performance.now() - ran - HANDOVER_MS)
    : undefined;
  const end = { kind: "after", ...facts, ranAfter } as const;
  const [{ picture, answer }, named] = await Promise.all([
    reach === "files" ? { picture: {}, answer: {} } : photograph(store, deadline, tend),
    reach === "files"
      ? storeNamed(store, call.tool, reach)
      : storeNamedAgain(store, { ...end, time, id: "" }),
  ]);
  append(store, { ...end, time: Date.now(), ...picture, named });
  return answer;
}

/** An agent that has moved to a work tree outside its project, or to another of its repository, is covered there too. */
function storesFor(call: Call, host: Host<Settings>): Store[] {
  const { machine, settings } = host;
  const own = sessionStore(call, host);
  if (!call.cwd || call.cwd === own.project) return [own];
  const there = locateStore(findProject(call.cwd, machine), machine, settings);
  const isCovered = isWalkable(own) && isInside(there.project, own.project) &&
    !isOtherWorkTree(there.project, own.project, machine);
  return isCovered || !isWalkable(there) || !stat(`${there.project}/.git`) ? [own] : [own, there];
}

function hasOpenCall(store: Store): boolean {
  const recent = stepsOf(readLog(store, { recent: true }));
  const steps = recent.length > 0 ? recent : stepsOf(readLog(store));
  return steps.some(({ start, end, next }) => start.kind === "before" && !end && !next);
}

/** Stores the project if time allows. The call's own files are worth keeping either way, so this does not throw. */
async function photograph(
  store: Store,
  deadline: Deadline,
  tend: (summary: string) => Promise<void>,
): Promise<{ picture: Picture; answer: Answer }> {
  const partial = (reason: string): Picture => ({
    partial: reason,
    state: readNote<Seen>(store, "seen")?.state,
  });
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
    if (!isTooMuch(error)) return { picture, answer: { failure: { cause: messageOf(error) } } };
    if (!isWalkable(store)) return { picture, answer: {} };
    await defer(error.message);
    const message =
      `snapshot-save: ${error.message}, so for now calls store only the files that they name, ` +
      `and the rest is left to the background. See \`nxthooks snapshots\`.`;
    return { picture, answer: { message } };
  }
}

async function startJob(store: Store, origin: Omit<Job, "project" | "settings">): Promise<void> {
  const { project, settings, machine } = store;
  writeNote<Tended>(store, "tended", { at: Date.now(), settings });
  const job = JSON.stringify({ project, settings, ...origin } satisfies Job);
  const { startDetached } = await import("../../system/process.ts");
  await startDetached(selfCommand("snapshots", "tend", job), { cwd: machine.home });
}

/** The start of a call's command, or of its list of files. */
function textOfCall(store: Store, { uses }: ToolCall): string {
  const { name, input } = uses[0]!;
  const files = new Set(uses.flatMap(({ files }) => files.map(({ path }) => keyOf(store, path))));
  return (name === "Bash" ? textOf(input.command).trim() : [...files].join(" ") || name).slice(
    0,
    MAX_TEXT_LENGTH,
  );
}

async function describe(
  { machine }: Store,
  { native, uses, split }: ToolCall,
  text: string,
): Promise<Pick<Line, "tool" | "summary">> {
  const { name } = uses[0]!;
  const mask = name === "Bash" && await (await import("../../secrets/mask.ts")).maskerFor(machine);
  const safe = mask ? mask(text) : text === name ? "" : text;
  const summary = safe.split("\n", 1)[0]!.slice(0, SUMMARY_LENGTH);
  return { tool: split ? native : name, summary: summary === safe ? summary : `${summary} ...` };
}
