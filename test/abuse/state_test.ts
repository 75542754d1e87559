// Our own files are damaged or cannot be written, and guards stay in force.
import assert from "node:assert/strict";
import { parseJson } from "../../src/core/json.ts";
import { dispatch } from "../../src/dispatch/dispatch.ts";
import { listDirectory, remove } from "../../src/system/files.ts";
import { Home } from "../install/home.ts";
import { bash, REPOSITORY, Sandbox, write } from "../support/sandbox.ts";
import { dispatchCommand, effectOf, posix } from "./support.ts";

/**
 * A guard that fails open, so that no fault of ours can pass for its block; and hooks that leave
 * state behind.
 */
function guarded<Box extends Sandbox>(box: Box): Box {
  box.hook("guard", { commands: ["danger"], script: "echo refused >&2; exit 2" });
  box.hook("crashes", { script: "exit 1" });
  box.hook("again", { events: ["stop"], block: "keep going", context: "a note" });
  box.write(`${box.hooksDirectory}/broken.toml`, "[[hook");
  return box;
}

async function assertGuarded(box: Sandbox, what: string, options = {}) {
  assert.equal((await effectOf(box, bash("danger"), options)).block, "refused", what);
  const { block, message = "" } = await effectOf(box, write("a.txt"), options);
  assert.equal(block, undefined, what);
  assert.doesNotMatch(message, /could not judge/, what);
}

const foldersOf = ({ machine }: Sandbox) => [machine.folder("state"), machine.folder("cache")];

function filesIn(folder: string): string[] {
  return listDirectory(folder).flatMap(({ name, isDirectory }) =>
    isDirectory ? filesIn(`${folder}/${name}`) : `${folder}/${name}`
  );
}

Deno.test("with a full disk, guards hold and no file is spoilt", posix, async () => {
  using box = guarded(new Sandbox());
  // Unlike a file's mode, this limit binds root too.
  const full = { before: "trap '' XFSZ; ulimit -f 0" };
  await assertGuarded(box, "full from the start", full);
  await assertGuarded(box, "with room");
  const failures = `${box.machine.folder("state")}/hook-failures.json`;
  const before = box.read(failures);
  await assertGuarded(box, "full later", full);
  assert.equal(box.read(failures), before);
});

Deno.test(
  "with nowhere to write, guards hold and a stop hook cannot go on for ever",
  posix,
  async () => {
    using box = guarded(new Sandbox());
    for (const folder of foldersOf(box)) box.write(folder, "a file is in the way");
    await assertGuarded(box, "no state");
    const stop = async (payload: object) => (await effectOf(box, payload, { event: "stop" })).block;
    assert.equal(await stop({ stop_hook_active: false }), "keep going");
    assert.equal(await stop({ stop_hook_active: true }), undefined);
    assert.equal(
      await stop({}),
      undefined,
      "the harness does not say whether this is a continuation",
    );
  },
);

/** Every value below `depth` becomes `junk`. */
function spoil(value: unknown, depth: number, junk: unknown): unknown {
  if (depth === 0) return junk;
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value).map(([key, inner]) => [key, spoil(inner, depth - 1, junk)]);
  return Array.isArray(value) ? entries.map(([, inner]) => inner) : Object.fromEntries(entries);
}

const reshaped = (depth: number, junk: unknown) => (text: string) =>
  text.replace(/^\{.*\}$/gm, (line) => JSON.stringify(spoil(parseJson(line) ?? {}, depth, junk)));

const DAMAGE = {
  "cut short": (text: string) => text.slice(0, text.length / 2),
  "zeroed": (text: string) => "\0".repeat(text.length),
  "null": () => "null",
  "numbers inside": reshaped(1, 7),
  "nulls deeper": reshaped(2, null),
  "texts deeper still": reshaped(3, "x"),
  "numbers at the bottom": reshaped(4, 7),
};

Deno.test(
  "with the cache, journal, session, records and ledger damaged, guards hold",
  posix,
  async () => {
    using box = guarded(new Home().with("claude-code"));
    await box.install();
    const ledger = `${box.machine.family("state")}/projections.jsonl`;
    for (const [name, damage] of Object.entries(DAMAGE)) {
      await effectOf(box, {}, { event: "stop" });
      for (const file of new Set([ledger, ...foldersOf(box).flatMap(filesIn)])) {
        box.write(
          file,
          damage(box.read(file)!),
        );
      }
      await assertGuarded(box, name);
    }
    assert.match((await box.run(["log", "--blocked"])).stdout, /guard/);
    assert.match(await box.gaps(), /cannot be read/);
  },
);

Deno.test(
  "a hooks folder that can no longer be listed keeps its guards in force",
  posix,
  async () => {
    using box = guarded(new Sandbox());
    await assertGuarded(box, "before");
    remove(box.hooksDirectory);
    Deno.symlinkSync(box.hooksDirectory, box.hooksDirectory);
    const { block, message } = await effectOf(box, bash("danger"));
    assert.equal(block, "refused");
    assert.match(message, /hooks\.d: cannot be read/);
  },
);

Deno.test(
  "when the code that reads manifests is lost, the hooks that last loaded stay in force",
  posix,
  async () => {
    using box = guarded(new Sandbox());
    await box.exec(["cp", "-R", `${REPOSITORY}/dist/bundle`, "bundle"]);
    const command = dispatchCommand("before_tool").map((word) =>
      word.replace(`${REPOSITORY}/dist`, box.project)
    );
    const send = async () =>
      (await box.exec(command, { stdin: JSON.stringify(bash("danger")) })).stdout;
    await send();
    await box.exec(["sh", "-c", "rm bundle/read-*.js"]);
    box.hook("another", { context: "new" });
    assert.match(await send(), /stay in force.*"deny"/);
  },
);

Deno.test(
  "a fault of ours after a guard has refused does not undo the refusal",
  posix,
  async () => {
    using box = guarded(new Sandbox());
    const env = (name: string) =>
      name === "NXTHOOKS_CONTEXT_MAX_CHARS" ? assert.fail("a fault") : box.env[name];
    const request = {
      harness: "claude-code",
      event: "before_tool",
      payload: { cwd: box.project, ...bash("danger") },
    };
    const { verdict, fault } = await dispatch(request, { ...box.machine, env });
    assert.deepEqual([fault, verdict.decision, verdict.reason], ["a fault", "block", "refused"]);
  },
);
