// What is remembered between the events of one session.
import type { Call } from "../core/call.ts";
import type { PendingText } from "../core/fit.ts";
import { type JsonObject, listOf, objectOf, textOf } from "../core/json.ts";
import { attempt, listDirectory, remove, stat } from "../system/files.ts";
import { fingerprint } from "../system/hash.ts";
import type { Machine } from "../system/machine.ts";
import type { State } from "./state.ts";

/** The main agent's share of a session, or a subagent's. */
export interface AgentState {
  waiting?: PendingText;
  /** Continuations forced in a row. */
  stops?: number;
  /** Fingerprint of the last continuation's reason, which some harnesses send back as a prompt. */
  continuation?: string;
}

export interface SessionState {
  version: 1;
  project: string;
  ended?: boolean;
  /** The last event that counted was a `Call.isBackup`. */
  onBackup?: boolean;
  /** Fingerprints of the notices that the user has been given. */
  noticed?: string[];
  /** Hashes of the inputs that blocks have told the model to use. */
  offered?: string[];
  agents?: Record<string, AgentState>;
}

/** Outside a subagent, `agent` is `main`. */
type SessionUpdate<Result> = (state: SessionState, agent: AgentState, main: AgentState) => Result;

const MAIN_AGENT = "agent ";
const KEPT_FOR_MS = 30 * 24 * 60 * 60 * 1000;

export class Session {
  /** The git work tree around the session's first directory, else that directory. */
  readonly project: string;
  readonly #state: State;
  readonly #path: string;
  readonly #agentKey: string;
  readonly #stored: Partial<SessionState>;

  constructor(harness: string, call: Call, state: State) {
    const { machine } = state;
    const directory = call.startDirectory || call.cwd ||
      (attempt(() => Deno.cwd()) ?? machine.home);
    const key = `${harness} ${call.sessionFromCwd ? directory : call.sessionId || directory}`;
    this.#state = state;
    this.#path = `${machine.folder("state")}/sessions/${fingerprint(key)}.json`;
    this.#agentKey = MAIN_AGENT + textOf(call.fields.agent_id);
    this.#stored = repaired(state.read(this.#path));
    // A session that is resumed elsewhere starts there, or that project's guards would be missing.
    const startsHere = call.projectFromCwd ||
      (call.event === "session_start" && call.fields.source !== "compact");
    const remembered = startsHere ? "" : textOf(this.#stored.project);
    this.project = remembered || state.projectOf(directory);
  }

  get agent(): AgentState {
    return this.#stored.agents?.[this.#agentKey] ?? {};
  }

  /** Hashes of the inputs that blocks have told the model to use. They are not rewritten again. */
  get retryInputs(): readonly string[] {
    return this.#stored.offered ?? [];
  }

  /**
   * Whether the event is a second end, a backup that is not needed, or our own "keep going" sent
   * back as a prompt.
   */
  isRepeat({ event, prompt = "", isBackup }: Call): boolean {
    const { project, ended, onBackup } = this.#stored;
    if (isBackup) return project !== undefined && !ended && !onBackup;
    if (event === "session_end") return ended === true;
    const { continuation } = this.agent;
    if (event !== "prompt_submit" || continuation === undefined) return false;
    return continuation === fingerprint(prompt.trim());
  }

  /**
   * Applies `change` and keeps the result. Most events change nothing and take no lock. The rest
   * apply it again under the lock, to what is stored by then, so it must have no other effect.
   */
  update<Result>(change: SessionUpdate<Result>): { result: Result; stored: boolean } {
    const apply = (stored: JsonObject): Result => {
      const identity = { version: 1, project: this.project } as const;
      const state: SessionState = Object.assign(repaired(stored), identity);
      const agents = { [MAIN_AGENT]: {}, [this.#agentKey]: {}, ...state.agents };
      const result = change(state, agents[this.#agentKey]!, agents[MAIN_AGENT]);
      const kept = Object.entries(agents).filter(([, agent]) => JSON.stringify(agent) !== "{}");
      state.agents = kept.length > 0 ? Object.fromEntries(kept) : undefined;
      return result;
    };
    const before = JSON.stringify(this.#stored);
    const trial = JSON.parse(before);
    const result = apply(trial);
    if (JSON.stringify(trial) === before) return { result, stored: true };
    return this.#state.update(this.#path, apply);
  }
}

/** Drops, in place, what has the wrong shape in a damaged file. It would spoil every event. */
function repaired(stored: JsonObject): Partial<SessionState> {
  if (stored.offered !== undefined) stored.offered = textsIn(stored.offered);
  if (stored.noticed !== undefined) stored.noticed = textsIn([stored.noticed].flat());
  if (stored.agents !== undefined) {
    const agents = Object.entries(objectOf(stored.agents));
    stored.agents = Object.fromEntries(agents.map(([key, agent]) => [key, repairedAgent(agent)]));
  }
  return stored;
}

function repairedAgent(agent: unknown): AgentState {
  const { waiting, stops, continuation } = objectOf(agent);
  const { reasons, context, messages } = objectOf(waiting);
  return {
    stops: typeof stops === "number" && stops > 0 ? stops : undefined,
    continuation: textOf(continuation) || undefined,
    waiting: waiting
      ? { reasons: textsIn(reasons), context: textsIn(context), messages: textsIn(messages) }
      : undefined,
  };
}

function textsIn(list: unknown): string[] {
  return listOf(list).filter((item) => typeof item === "string");
}

/** Forgets sessions, and caches of projects, that have not changed for a month. */
export function forgetOldSessions(machine: Machine): void {
  const folders = [`${machine.folder("state")}/sessions`, `${machine.folder("cache")}/directories`];
  for (const folder of folders) {
    attempt(() => {
      for (const { name } of listDirectory(folder)) {
        const age = Date.now() - Number(stat(`${folder}/${name}`)?.mtime);
        if (name !== ".lock" && age > KEPT_FOR_MS) remove(`${folder}/${name}`);
      }
    });
  }
}
