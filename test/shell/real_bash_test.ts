import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readShell } from "../../src/shell/mod.ts";
import { Sandbox } from "../support/sandbox.ts";
import {
  CHANGES,
  covers,
  environmentAt,
  pictureOf,
  placeAt,
  plantTree,
  READS,
  scriptsFrom,
} from "./scratch.ts";

const CASES = Number(Deno.env.get("SHELL_TEST_CASES") ?? 300);
const SEED = Number(Deno.env.get("SHELL_TEST_SEED") ?? 1);

// The templates use GNU's flags.
Deno.test("where the effect is known, real bash changes nothing else", {
  ignore: Deno.build.os !== "linux",
}, async () => {
  using box = new Sandbox();
  const root = `${box.project}/tree`;
  const missed = [];
  let checked = 0;
  for (
    const script of await fc.sample(scriptsFrom(CHANGES, CHANGES, READS), {
      seed: SEED,
      numRuns: CASES,
    })
  ) {
    plantTree(root);
    const { reach, files, unread } = readShell(script, "bash", placeAt(root));
    assert.equal(unread, undefined, script);
    if (reach === "unknown") continue;
    const before = pictureOf(root);
    const options = { cwd: root, clearEnv: true, env: environmentAt(root), stdin: "null" };
    new Deno.Command("/bin/bash", { args: ["-c", script], ...options }).outputSync();
    const after = pictureOf(root);
    const changed = [...new Set([...before.keys(), ...after.keys()])]
      .filter((path) => before.get(path) !== after.get(path));
    const claims = files.filter(({ action }) => action !== "read");
    // `mkdir -p` also makes the folders on the way.
    const isOnTheWay = (path) =>
      !before.has(path) && claims.some((it) => it.path.startsWith(`${path}/`));
    const missing = changed.filter((path) =>
      !claims.some((file) => covers(file, path)) && !isOnTheWay(path)
    );
    if (missing.length > 0) missed.push({ script, missing });
    if (changed.length > 0) checked++;
  }
  assert.deepEqual(missed, []);
  // Calling everything unknown must not pass.
  assert(checked > CASES / 5, `only ${checked} scripts with a known effect changed anything`);
});
