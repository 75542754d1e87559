// Commands whose work grows with their input, on a usual input and on one ten times larger.
import assert from "node:assert/strict";
import { Repository, rule } from "../collections/support.ts";
import { bash, type Sandbox } from "../support/sandbox.ts";
import { fillProject, ourHome } from "./homes.ts";
import { interleave, printTable } from "./timing.ts";

const SIZES = [20, 200];
const FILES_FOR_A_CALL = 5;

const COMMANDS: [line: string, prints: RegExp][] = [
  ["add SOURCE --dry-run", /\+echo third/],
  ["update --dry-run", /second/],
  ["remove guards --dry-run", /guards/],
  ["check", /guard0/],
  ["snapshots", /make/],
  ["snapshots diff --turn", /\+changed/],
  ["undo --turn --dry-run", /revert/],
];

/** Adds a collection whose scripts then all change upstream, and gives the source of another. */
async function addCollection(box: Sandbox, hooks: number) {
  const filesOf = (word: string) =>
    Object.fromEntries(
      Array.from({ length: hooks }, (_, at) => `guard${at}`).flatMap((name) => [
        [`hooks.d/${name}.toml`, rule(name, `matchers = ["mcp__${name}"]\nsource = "${name}.sh"`)],
        [`hooks.d/${name}.sh`, `#!/bin/sh\n${`echo ${word} ${name}\n`.repeat(30)}`],
      ]),
    );
  const source = await Repository.create(box, "guards", filesOf("first"));
  assert.equal((await box.run(["add", source.path, "--yes"])).code, 0);
  await source.commit(filesOf("second"));
  return (await Repository.create(box, "others", filesOf("third"))).path;
}

async function playTurn(box: Sandbox, calls: number) {
  await box.native("prompt_submit", { prompt: "Go." });
  for (let at = 0; at < calls; at++) {
    const call = { ...bash(`make step${at}`), tool_use_id: `call-${at}` };
    await box.native("before_tool", call);
    for (let file = at * FILES_FOR_A_CALL; file < (at + 1) * FILES_FOR_A_CALL; file++) {
      box.write(`src/m${Math.floor(file / 50)}/f${file}.txt`, "changed\n");
    }
    await box.native("after_tool", { ...call, tool_response: "" });
  }
}

export async function benchGrowth(rounds: number) {
  const subjects = {};
  for (const size of SIZES) {
    const box = await ourHome();
    await fillProject(box, 1000);
    await playTurn(box, size);
    const source = await addCollection(box, size);
    const program = `${box.machine.folder("data")}/bin/nxthooks`;
    for (const [line, prints] of COMMANDS) {
      const command = [program, ...line.split(" ").map((word) => word.replace("SOURCE", source))];
      subjects[`${line} ${size}`] = { command, cwd: box.project, env: box.env, prints };
    }
  }
  const figures = await interleave(subjects, rounds, { warmUp: 1 });
  const cell = ({ ms, mb }) => `${ms.toFixed(0)} ms, ${mb.toFixed(0)} MB`;
  printTable(`So many hooks in a collection, and calls in a turn. Medians of ${rounds} rounds.`, [
    ["Command", ...SIZES.map(String)],
    ...COMMANDS.map(([line]) => [line, ...SIZES.map((size) => cell(figures[`${line} ${size}`]))]),
  ]);
}
