import assert from "node:assert/strict";
import type { Envelope } from "../../../src/core/envelope.ts";
import type { Request } from "./driver.ts";

/** All that the hooks, the model and the user saw of one run of a harness. */
export class Outcome {
  constructor(
    readonly envelopes: readonly Envelope[],
    readonly requests: readonly Request[],
    readonly shown: string,
  ) {}

  /** The envelopes of an event, or those of them whose tool input holds `text`. */
  heard(event: string, text = ""): Envelope[] {
    return this.envelopes.filter((each) =>
      each.event === event && JSON.stringify(each.tool_input).includes(text)
    );
  }

  modelSaw(text: string, from?: Request["from"]): boolean {
    return this.requests.some((request) =>
      (!from || request.from === from) && request.text.includes(text)
    );
  }

  assertModelSaw(text: string, from: Request["from"] = "agent"): void {
    assert.ok(this.modelSaw(text, from), `The ${from} never saw "${text}"`);
  }

  assertModelNeverSaw(text: string): void {
    assert.ok(!this.modelSaw(text), `The model saw "${text}"`);
  }

  toString(): string {
    return `Events: ${this.envelopes.map(({ event }) => event).join(" ")}\nOutput:\n${
      this.shown.slice(-3000)
    }`;
  }
}
