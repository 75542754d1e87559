// Whoever sent the event: how to read and answer them, what they obey and how long they wait.
import type { Ability } from "../core/abilities.ts";
import type { Call } from "../core/call.ts";
import type { Verdict } from "../core/verdict.ts";
import { type Harness, type Reply, SILENCE, supportFor } from "../harnesses/harness.ts";
import type { Machine } from "../system/machine.ts";
import type { Request } from "./outcome.ts";

const REPORT_READER: readonly Ability[] = ["block", "context", "message"];
/** We answer this much ahead of the harness's timeout, or a fifth of it when that is less. */
const MARGIN_MS = 5000;

export class Caller {
  readonly id: string;
  /** The harness, where it reads its own answer and not the JSON report. */
  readonly native?: Harness;
  readonly started = performance.now();

  constructor(
    readonly request: Request,
    readonly harness: Harness | undefined,
    readonly machine: Machine,
  ) {
    this.id = harness?.id ?? request.harness;
    this.native = request.reports ? undefined : harness;
  }

  async decode(): Promise<Call> {
    const { request: { payload, event, plain, unreadable }, harness, machine } = this;
    if (unreadable) throw new Error(unreadable.why);
    if (harness && !plain) return harness.decode(payload, event, machine);
    return (await import("../harnesses/shared/plain.ts")).decodePlain(payload, {
      event,
      machine,
      tools: harness?.tools,
    });
  }

  abilities({ event, cannot = [], tool, unknownTool }: Call): readonly Ability[] {
    if (!this.native) return REPORT_READER;
    // A guess at what a tool does is reason enough to stop it, but never to skip the user's prompt.
    const isGuess = unknownTool !== undefined && tool?.uses[0]?.name !== unknownTool;
    const lacking = isGuess ? [...cannot, "approve"] : cannot;
    const can = supportFor(this.native, event)?.can ?? [];
    return can.filter((ability) => !lacking.includes(ability));
  }

  /** Whether any of its events can show the user text. */
  get showsMessages(): boolean {
    return !this.native ||
      Object.values(this.native.events).some((it) => "can" in it && it.can.includes("message"));
  }

  /** On the clock of `performance.now()`. */
  deadline({ event }: Call): number {
    const seconds = this.native
      ? supportFor(this.native, event)?.timeoutSeconds ?? this.native.timeoutSeconds
      : Infinity;
    const ours = seconds * 1000 - Math.min(MARGIN_MS, seconds * 200);
    return this.started + Math.min(ours, this.request.deadlineMs || Infinity);
  }

  encode(verdict: Verdict, call: Call): Reply {
    return this.harness?.encode(verdict, call) ?? SILENCE;
  }
}
