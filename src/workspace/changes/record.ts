// Writes the start of a session, a turn or a call into the stores that it concerns.
import type { Call, ToolCall } from "../../core/call.ts";
import { describeCommands } from "../../core/commands.ts";
import { messageOf, textOf } from "../../core/json.ts";
import { combine } from "../../core/merge.ts";
import { isInside } from "../../core/paths.ts";
import type { Answer } from "../../core/verdict.ts";
import { attempt, realPath, stat } from "../../system/files.ts";
import { findGit } from "../../system/git.ts";
import { fingerprint } from "../../system/hash.ts";
import { isOtherWorkTree } from "../../system/project.ts";
import { Deadline } from "./deadline.ts";
import { keyOf } from "./keys.ts";
import { append, type DiskState, type Line, newId, readRecentLog } from "./log.ts";
import { changedFilesOf, storeNamed } from "./named.ts";
import { currentBase, readNote } from "./notes.ts";
import { commandsOf, type Reach, reachOf } from "./reach.ts";
import { failing, type RecordContext, Recorder } from "./recorder.ts";
import { findOpenCall, stepsOf } from "./steps.ts";
import {
  ensureStore,
  isWalkable,
  locateStore,
  sessionStore,
  type Store,
  treesInScope,
} from "./store.ts";

const MAX_TITLE_LENGTH = 160;
const MAX_READS_LOGGED = 20;
const MAX_DIGESTED_LENGTH = 2000;
/** A prompt does not wait long for the project, and is no reason to call it slow. */
const MAX_PROMPT_WAIT_MS = 1000;

export function recordStart(call: Call, context: RecordContext): Promise<Answer> {
  return record(call, context).catch((error) =>
    failing(context.project, { cause: "crashed", detail: messageOf(error) })
  );
}

async function record(call: Call, context: RecordContext): Promise<Answer> {
  const store = ownStore(call, context);
  ensureStore(store);
  if (call.tool && call.event === "before_tool") {
    return await recordCall(call, call.tool, store, context);
  }
  const recorder = new Recorder(store, call.sessionId, context);
  if (call.event === "session_start") await recorder.startJob("session start");
  if (call.event === "prompt_submit") await recordPrompt(recorder);
  if (call.event === "permission_request") {
    const { start } = findStart(call, store, context);
    for (const each of start ? storesOf(start, store) : []) {
      append(each, { kind: "asked", time: store.now(), ...recorder.origin, of: start?.id });
    }
  }
  return {};
}

/** The session's store, or that of the call's repository when the session began out of scope. */
export function ownStore(call: Call, context: RecordContext): Store {
  const project = treesInScope(call)[0] ?? context.project;
  return sessionStore(call, { ...context, project });
}

/** Edit tools do not look at the project, so this look holds what a person did between turns. */
async function recordPrompt({ store, origin }: Recorder): Promise<void> {
  const time = store.now();
  let state: string | undefined;
  if (currentBase(store) && !readNote(store, "slow")) {
    const { capture } = await import("./look.ts");
    const deadline = new Deadline(Math.min(store.settings.wait_ms, MAX_PROMPT_WAIT_MS));
    state = await capture(store, deadline).catch(() => undefined);
  }
  append(store, { kind: "prompt", time, ...origin, state });
}

async function recordCall(
  call: Call,
  tool: ToolCall,
  own: Store,
  context: RecordContext,
): Promise<Answer> {
  const reach = reachOf(tool);
  const others = otherStores(call, tool, own);
  const facts = {
    kind: "before",
    id: newId(),
    time: own.now(),
    tool: tool.split ? tool.native : tool.uses[0]!.name,
    ...identify(call, own),
    reach,
    usesGit: commandsOf(tool).some(({ git }) => git) || undefined,
    reads: reach === "files" ? undefined : pathsRead(tool),
  } as const;
  const also = others.length > 0 ? others.map(({ project }) => project) : undefined;

  const answers = await Promise.all([own, ...others].map(async (store) => {
    if (store !== own) ensureStore(store);
    const recorder = new Recorder(store, call.sessionId, context);
    // With no session start there is no first snapshot, so even an edit takes one.
    const isFirst = store === own && !readNote(store, "looked") && isWalkable(store);
    const mustLook = reach !== "files" || isFirst || !findGit(store.machine);
    const seen = await storeBefore(recorder, tool, { reach, mustLook });
    const link = store === own ? { also } : { home: own.project };
    append(store, { ...facts, ...recorder.origin, title: titleOf(tool, store), ...link, ...seen });
    await recorder.startJobIfDue();
    return recorder.answers;
  }));
  return combine(answers.flat());
}

/** Only those that exist, since any other word may be a value, which the log must not hold. */
function pathsRead({ uses }: ToolCall): string[] | undefined {
  const paths = uses.flatMap(({ files }) => files).filter(({ action }) => action === "read")
    .slice(0, MAX_READS_LOGGED).map(({ path }) => path).filter((path) => attempt(() => stat(path)));
  return paths.length > 0 ? paths.map((path) => realPath(path)) : undefined;
}

async function storeBefore(
  recorder: Recorder,
  tool: ToolCall,
  { reach, mustLook }: { reach: Reach; mustLook: boolean },
): Promise<DiskState> {
  const { store, deadline } = recorder;
  const [whole, named] = await Promise.all([
    mustLook ? recorder.look() : {},
    storeNamed(store, tool, reach),
  ]);
  let seen: DiskState = { ...whole, ...named };
  if (reach === "files") return seen;
  if (changedFilesOf(tool).some(({ action }) => action === "delete")) {
    seen = await (await import("./at_risk.ts")).saveBeforeDelete(store, tool, seen, deadline);
  }
  if (seen.partial && commandsOf(tool).some(({ git }) => git)) {
    seen = await (await import("./at_risk.ts")).saveUncommitted(store, seen);
  }
  return seen;
}

/** The other repositories that a call may change, but for those that the session's store covers. */
function otherStores(call: Call, tool: ToolCall, own: Store): Store[] {
  const folders = reachOf(tool) === "files"
    ? []
    : [call.cwd, ...commandsOf(tool).map(({ cwd }) => cwd)];
  const paths = [...folders, ...changedFilesOf(tool).map(({ path }) => path)];
  const isCovered = ({ project }: Store): boolean =>
    !readNote(own, "slow") && currentBase(own)?.nested.includes(keyOf(own, project)) === true &&
    !isOtherWorkTree(project, own.project, own.machine);
  return treesInScope(call).filter((tree) => tree !== own.project)
    .filter((tree) => paths.some((path) => isInside(realPath(path), tree)))
    .map((tree) => locateStore(tree, own))
    .filter((store) => isWalkable(store) && !isCovered(store));
}

/** Every store that holds the call that began with `start`. */
export function storesOf(start: Line, own: Store): Store[] {
  return [own, ...(start.also ?? []).map((project) => locateStore(project, own))];
}

/** The line with which a call began, and the end of the log that holds it. */
export function findStart(
  call: Call,
  store: Store,
  { harness }: RecordContext,
): { start?: Line; lines: Line[] } {
  const wanted = { harness, session: call.sessionId, ...identify(call, store) };
  const startIn = (lines: Line[]): Line | undefined => findOpenCall(stepsOf(lines), wanted)?.start;
  const lines = readRecentLog(store, (recent) => startIn(recent) !== undefined);
  return { start: startIn(lines), lines };
}

/** What a call's events have in common. The digest is too short to give the text away. */
function identify({ tool, toolCallId }: Call, store: Store): Pick<Line, "call" | "digest"> {
  const { name = "", input = {} } = tool?.uses[0] ?? {};
  const files = new Set(
    tool?.uses.flatMap(({ files }) => files.map(({ path }) => keyOf(store, path))),
  );
  const text = name === "Bash" ? textOf(input.command).trim() : [...files].join(" ") || name;
  return {
    call: toolCallId || undefined,
    digest: fingerprint(text.slice(0, MAX_DIGESTED_LENGTH)).slice(-6),
  };
}

/** The call's programs, sub-commands and flags, and the paths that it changes. */
function titleOf(tool: ToolCall, store: Store): string {
  const paths = changedFilesOf(tool).map(({ path }) => keyOf(store, path)).filter(Boolean);
  const title = [describeCommands(commandsOf(tool)), ...new Set(paths)].join(" ").trim();
  return title.length > MAX_TITLE_LENGTH ? `${title.slice(0, MAX_TITLE_LENGTH)} ...` : title;
}
