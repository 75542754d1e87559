// The suite's side of hooks/probe.py.
import type { Envelope } from "../../../src/core/envelope.ts";
import { EVENTS, type PortableEvent } from "../../../src/core/events.ts";
import type { JsonObject } from "../../../src/core/json.ts";
import { REPOSITORY, type Sandbox } from "../../support/sandbox.ts";

export const HOOKS = `${REPOSITORY}/test/live/hooks`;
/** Long enough for a hook on a machine that is busy with much else. */
export const HOOK_TIMEOUT_MS = 60_000;

/** On `event`, if the tool's input holds `when`, the probe adds these keys to its answer. */
export interface Cue {
  readonly event: PortableEvent;
  readonly when?: string;
  readonly top?: JsonObject;
  readonly specific?: JsonObject;
}

export const HALT = { continue: false, stopReason: "reason-for-halting" };

export function deciding(
  when: string,
  permissionDecision: string,
  permissionDecisionReason?: string,
): Cue {
  return { event: "before_tool", when, specific: { permissionDecision, permissionDecisionReason } };
}

/** What the probe tells the model and the user on every event. */
export const contextFrom = (event: PortableEvent): string => `context-from-${event}.`;
export const messageFrom = (event: PortableEvent): string => `message-from-${event}.`;

export class Probe {
  private readonly folder: string;

  constructor(private readonly box: Sandbox, ownEvents: readonly string[]) {
    this.folder = `${box.root}/probe`;
    this.reset([]);
    box.hook("probe", {
      events: [...EVENTS, ...ownEvents],
      source: `${HOOKS}/probe.py`,
      args: [this.folder],
      approve: true,
      timeout_ms: HOOK_TIMEOUT_MS,
    });
  }

  reset(cues: readonly Cue[]): void {
    this.box.write(`${this.folder}/heard.jsonl`, "");
    this.cue(cues);
  }

  cue(cues: readonly Cue[]): void {
    Deno.renameSync(
      this.box.write(`${this.folder}/next.json`, JSON.stringify(cues)),
      `${this.folder}/cues.json`,
    );
  }

  heard(): Envelope[] {
    return this.box.read(`${this.folder}/heard.jsonl`)!.split("\n").slice(0, -1).map((line) =>
      JSON.parse(line)
    );
  }
}
