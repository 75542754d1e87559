// Holds a harness's table to account: each claim in it is shown by a scenario, or declared
// unproven.
import type { Ability } from "../../../src/core/abilities.ts";
import { EVENTS, type PortableEvent } from "../../../src/core/events.ts";
import { type Harness, supportFor } from "../../../src/harnesses/harness.ts";
import type { Outcome } from "./outcome.ts";
import { contextFrom, messageFrom } from "./probe.ts";

/** "event" is the claim that the event arrives at all. */
export type Claim = Ability | "event";

export class Claims {
  private readonly shown = new Set<string>();

  constructor(private readonly harness: Harness) {}

  made(event: PortableEvent, claim: Claim = "event"): boolean {
    const support = supportFor(this.harness, event);
    return support !== undefined && (claim === "event" || support.can.includes(claim));
  }

  /** Whether the suite has to show it. */
  due(event: PortableEvent, claim: Claim = "event"): boolean {
    const unproven = supportFor(this.harness, event)?.unproven ?? [];
    return this.made(event, claim) && !unproven.includes("event") && !unproven.includes(claim);
  }

  settle(event: PortableEvent, claim: Claim): void {
    this.shown.add(`${event} ${claim}`);
  }

  /** The probe gives context and a message on every event, so any run can show these three. */
  settleFrom(outcome: Outcome): void {
    for (const event of EVENTS) {
      if (outcome.heard(event).length > 0) this.settle(event, "event");
      if (outcome.modelSaw(contextFrom(event))) this.settle(event, "context");
      const message = messageFrom(event);
      if (outcome.shown.includes(message) && !outcome.modelSaw(message)) {
        this.settle(event, "message");
      }
    }
  }

  outstanding(): string[] {
    return EVENTS.flatMap((event) =>
      (["event", ...supportFor(this.harness, event)?.can ?? []] as const)
        .filter((claim) => this.due(event, claim))
        .map((claim) => `${event} ${claim}`)
    ).filter((claim) => !this.shown.has(claim));
  }
}
