// The reads in the table of programs, against what strace sees real programs open.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readShell } from "../../src/shell/mod.ts";
import { readText } from "../../src/system/files.ts";
import {
  CHANGES,
  covers,
  environmentAt,
  pictureOf,
  placeAt,
  plantTree,
  READS,
  scriptsFrom,
} from "../shell/scratch.ts";
import { Sandbox } from "../support/sandbox.ts";

const CASES = Number(Deno.env.get("SHELL_TEST_CASES") ?? 200);
/** With -y, strace shows the path behind the descriptor that a call gives back. */
const OPENED_FOR_READING = /O_RDONLY(?![^)]*O_(?:PATH|DIRECTORY))[^)]*\) += \d+<([^>]*)>/g;

Deno.test("every file that a known command opens to read is among its files", async () => {
  using box = new Sandbox();
  const root = `${box.project}/tree`;
  const missed = [];
  let checked = 0;
  const scripts = await fc.sample(scriptsFrom(READS, READS, CHANGES), { seed: 1, numRuns: CASES });
  for (const script of scripts) {
    plantTree(root);
    const { reach, files, commands } = readShell(script, "bash", placeAt(root));
    const isNamed = commands.every(({ effects }) =>
      effects.every(({ target }) => target !== "unknown")
    );
    // After a `cd` that fails, only the files that a read names are found in the old folder.
    if (reach === "unknown" || !isNamed || script.includes("cd missing")) continue;
    const planted = new Set(
      [...pictureOf(root).keys()].filter((path) => Deno.statSync(path).isFile),
    );
    // One file for each process keeps a call and its result on one line.
    const traces = Deno.makeTempDirSync({ dir: box.root });
    new Deno.Command("strace", {
      args: [
        "-ff",
        "-y",
        "-e",
        "trace=open,openat",
        "-o",
        `${traces}/t`,
        "/bin/bash",
        "-c",
        script,
      ],
      cwd: root,
      clearEnv: true,
      env: environmentAt(root),
      stdin: "null",
    }).outputSync();
    const trace = [...Deno.readDirSync(traces)].map(({ name }) => readText(`${traces}/${name}`))
      .join("");
    const opened = [...trace.matchAll(OPENED_FOR_READING)].map(([, path]) => path)
      .filter((path) => planted.has(path));
    const claims = files.filter(({ action }) => action === "read" || action === "edit");
    const missing = opened.filter((path) => !claims.some((file) => covers(file, path)));
    if (missing.length > 0) missed.push({ script, missing });
    if (opened.length > 0) checked++;
  }
  assert.deepEqual(missed, []);
  assert(checked > CASES / 5, `strace saw only ${checked} scripts read anything`);
});
