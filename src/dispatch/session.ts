// What is remembered between the events of one session.
import type { Call } from "../core/call.ts";
import type { PendingText } from "../core/fit.ts";
import { type JsonObject, listOf, objectOf, textOf } from "../core/json.ts";
import { attempt, listDirectory, remove, stat } from "../system/files.ts";
import { fingerprint } from "../system/hash.ts";
import type { Machine } from "../system/machine.ts";
import { findProject } from "../system/project.ts";
import { readStore, updateStore } from "../system/store.ts";

/** The main agent's share of a session, or a subagent's. */
export interface AgentState {
  waiting?: PendingText;
  /** Continuations forced in a row. */
  stops?: number;
  /** Fingerprint of the last one's reason, which some harnesses send back as a prompt. */
  continuation?: string;
}

export interface SessionState {
  version: 1;
  project: string;
  ended?: boolean;
  /** Fingerprint of the directory's notice, once the user has been given it. */
  noticed?: string;
  offered?: string[];
  agents?: Record<string, AgentState>;
}

/** Outside a subagent, `agent` is `main`. */
type Change<Result> = (state: SessionState, agent: AgentState, main: AgentState) => Result;

const MAIN_AGENT = "agent ";
const KEPT_FOR_MS = 30 * 24 * 60 * 60 * 1000;

export class Session {
  readonly state: SessionState;
  readonly #path: string;
  readonly #agentKey: string;
  readonly #stored: string;

  constructor(harness: string, call: Call, readonly machine: Machine, readonly dry: boolean) {
    const directory = call.startDirectory || call.cwd ||
      (attempt(() => Deno.cwd()) ?? machine.home);
    const key = `${harness} ${call.keptByDirectory ? directory : call.sessionId || directory}`;
    this.#path = `${machine.folder("state")}/sessions/${fingerprint(key)}.json`;
    this.#agentKey = MAIN_AGENT + textOf(call.fields.agent_id);
    const stored = dry ? {} : readStore(this.#path);
    this.#stored = JSON.stringify(repaired(stored));
    // A session that is resumed elsewhere starts there, or that project's guards would be missing.
    const starts = call.projectFromCwd ||
      (call.event === "session_start" && call.fields.source !== "compact");
    const project = (!starts && textOf(stored.project)) || findProject(directory, machine);
    this.state = { ...stored, version: 1, project };
  }

  get agent(): AgentState {
    return this.state.agents?.[this.#agentKey] ?? {};
  }

  /**
   * Applies `change` and keeps the result. Most events change nothing and take no lock. The rest apply it again under the
   * lock, to what is stored by then, so `change` must have no other effect.
   */
  update<Result>(change: Change<Result>): { result: Result; stored: boolean } {
    const apply = (stored: JsonObject): Result => {
      const state: SessionState = Object.assign(
        repaired(stored),
        { version: 1, project: this.state.project } as const,
      );
      const agents = { ...state.agents };
      const result = change(state, agents[this.#agentKey] ??= {}, agents[MAIN_AGENT] ??= {});
      const remembered = Object.entries(agents).filter(([, agent]) =>
        JSON.stringify(agent) !== "{}"
      );
      state.agents = remembered.length > 0 ? Object.fromEntries(remembered) : undefined;
      return result;
    };
    const trial = JSON.parse(this.#stored);
    const result = apply(trial);
    if (this.dry || JSON.stringify(trial) === this.#stored) return { result, stored: true };
    return updateStore(this.#path, apply);
  }
}

/** Drops, in place, whatever in a damaged file has the wrong shape. It would spoil every event of the session. */
function repaired(stored: JsonObject): JsonObject {
  const texts = (list: unknown): unknown[] =>
    listOf(list).filter((item) => typeof item === "string");
  stored.offered = stored.offered === undefined ? undefined : texts(stored.offered);
  if (stored.agents === undefined) return stored;
  stored.agents = Object.fromEntries(
    Object.entries(objectOf(stored.agents)).map(([key, agent]) => {
      const { waiting, stops, continuation } = objectOf(agent);
      const { reasons, context, messages } = objectOf(waiting);
      return [key, {
        stops: typeof stops === "number" && stops > 0 ? stops : undefined,
        continuation: textOf(continuation) || undefined,
        waiting: waiting
          ? { reasons: texts(reasons), context: texts(context), messages: texts(messages) }
          : undefined,
      }];
    }),
  );
  return stored;
}

/** Forgets sessions, and caches of projects, that have not changed for a month. */
export function forgetOldSessions(machine: Machine): void {
  for (
    const folder of [
      `${machine.folder("state")}/sessions`,
      `${machine.folder("cache")}/directories`,
    ]
  ) {
    attempt(() => {
      for (const { name } of listDirectory(folder)) {
        const age = Date.now() - Number(stat(`${folder}/${name}`)?.mtime);
        if (name !== ".lock" && age > KEPT_FOR_MS) remove(`${folder}/${name}`);
      }
    });
  }
}
