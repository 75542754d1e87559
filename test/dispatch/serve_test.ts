import assert from "node:assert/strict";
import * as fc from "fast-check";
import { MAX_PAYLOAD_BYTES } from "../../src/dispatch/limits.ts";
import { chunksOf, readLines } from "../../src/system/lines.ts";
import { toBytes, toText } from "../../src/system/files.ts";
import { Conversation, isRunning, listen, POSIX_ONLY, until } from "../support/plugins.ts";
import { PROGRAM, Sandbox } from "../support/sandbox.ts";

const SERVE = [...PROGRAM, "serve", "--harness", "pi"];

async function start(box: Sandbox) {
  const server = new Conversation(box, SERVE);
  assert.equal((await server.next()).protocol, 1);
  return server;
}

async function answerTo(server: Conversation, request: unknown) {
  let line = await server.say(request);
  while (!line.answer && !line.error) line = await server.next();
  return line;
}

const call = (box: Sandbox, command: string, session_id = "s1") => (
  {
    id: 1,
    event: "before_tool",
    payload: { session_id, cwd: box.project, toolName: "bash", input: { command } },
  }
);

Deno.test("a hook that is added, changed or removed counts from the next event", async () => {
  using box = new Sandbox();
  await using server = await start(box);
  const block = async () => (await answerTo(server, call(box, "ls"))).answer.block;
  assert.equal(await block(), undefined);
  box.hook("rule", { block: "one" });
  assert.match(await block(), /one/);
  const manifest = box.hook("rule", { block: "two" });
  assert.match(await block(), /two/);
  Deno.removeSync(manifest);
  assert.equal(await block(), undefined);
});

Deno.test("a bad or oversized request is answered, and the server carries on", async () => {
  using box = new Sandbox();
  box.hook("rule", { commands: ["forbidden"], block: "No" });
  await using server = await start(box);
  assert.partialDeepStrictEqual(await answerTo(server, "{torn"), { id: null });
  assert.match(
    (await answerTo(server, { id: "a", event: "nonsense", payload: {} })).error,
    /known "event"/,
  );
  assert.match(
    (await answerTo(server, call(box, "x".repeat(MAX_PAYLOAD_BYTES)))).answer.block,
    /larger than 64 MiB/,
  );
  assert.match((await answerTo(server, call(box, "forbidden"))).answer.block, /No/);
});

Deno.test(
  "a request at work says whether it is guarded, and then that it lives",
  POSIX_ONLY,
  async () => {
    using box = new Sandbox();
    box.hook("slow", {
      script: "until [ -e ~/go ]; do sleep 0.02; done",
      fail: "closed",
      timeout_ms: 60_000,
    });
    await using server = await start(box);
    await server.send(call(box, "ls"));
    while ((await server.next()).guarded !== true);
    assert.deepEqual(await server.next(), { id: 1 });
    box.write("~/go", "");
  },
);

Deno.test("the end of input ends each session that is still open", POSIX_ONLY, async () => {
  using box = new Sandbox();
  const heard = listen(box, ["session_end"]);
  await using server = await start(box);
  for (const session of ["a", "b"]) await answerTo(server, call(box, "ls", session));
  // As after a handover in the middle of a turn.
  await answerTo(server, { id: 2, event: "stop", payload: { session_id: "c", cwd: box.project } });
  await answerTo(server, {
    id: 2,
    event: "session_end",
    payload: { session_id: "b", reason: "new" },
  });
  assert.equal(await server.end(), 0);
  assert.deepEqual(heard().map(({ session_id, reason }) => [session_id, reason]), [["b", "clear"], [
    "a",
    "other",
  ], [
    "c",
    "other",
  ]]);
});

Deno.test("the server exits with its parent, though its input stays open", POSIX_ONLY, async () => {
  using box = new Sandbox();
  await using parent = new Conversation(box, [
    "sh",
    "-c",
    'exec 3<&0; "$@" <&3 & echo $! > ~/pid; wait',
    "sh",
    ...SERVE,
  ]);
  await parent.next();
  await until("its id", () => box.read("~/pid"));
  parent.process.kill("SIGKILL");
  await until("the server to end", () => !isRunning(Number(box.read("~/pid"))));
});

Deno.test("a harness that loads no plugin is a usage error", async () => {
  using box = new Sandbox();
  const { code, stderr } = await box.run(["serve", "--harness", "codex"]);
  assert.equal(code, 1);
  assert.match(stderr, /--harness opencode\|.*\|hermes\|agentix/);
});

Deno.test("lines come out the same however the input is cut", async () => {
  const line = fc.string({ unit: fc.constantFrom("a", "é", "😀"), minLength: 1, maxLength: 12 });
  const property = fc.asyncProperty(
    fc.array(line),
    fc.integer({ min: 1, max: 40 }),
    async (lines, step) => {
      let rest = toBytes(lines.join("\n"));
      const read = (buffer: Uint8Array) => {
        const chunk = rest.subarray(0, step);
        rest = rest.subarray(step);
        buffer.set(chunk);
        return Promise.resolve(chunk.length || null);
      };
      const seen: string[] = [];
      await readLines(
        chunksOf({ read }),
        20,
        ({ bytes, tooLong }) => seen.push(tooLong ? "too long" : toText(bytes)),
      );
      assert.deepEqual(
        seen,
        lines.map((each) => toBytes(each).length > 20 ? "too long" : each),
      );
    },
  );
  await fc.assert(property, { seed: 1 });
});
