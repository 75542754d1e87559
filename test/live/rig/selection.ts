// What main.ts was asked for. It is absent when a test file is run by itself, with the network
// still there.
import assert from "node:assert/strict";

const selected = Deno.env.get("NXTHOOKS_LIVE_SELECTION");
assert.ok(selected, "Run this through `deno task test:live`, which takes the network away first");

interface Selection {
  readonly harnesses: string[];
  readonly scenarios: string[];
  readonly ci: boolean;
  readonly keep: boolean;
}

export const SELECTION: Selection = JSON.parse(selected);
