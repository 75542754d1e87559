// What main.ts was asked for. It is absent when a test file is run by itself, with the network still there.
import assert from "node:assert/strict";

const selected = Deno.env.get("NXTHOOKS_LIVE_SELECTION");
assert.ok(selected, "Run this through `deno task test:live`, which takes the network away first");

export const SELECTION: { harnesses: string[]; scenarios: string[]; keep: boolean } = JSON.parse(
  selected,
);
