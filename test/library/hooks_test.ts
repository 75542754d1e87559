import assert from "node:assert/strict";
import { countingHooks, directoryHooks, Hooks, loggingHooks } from "../../src/mod.ts";
import { bash, PROGRAM, Sandbox } from "../support/sandbox.ts";

const never = () => assert.fail("must not run");

Deno.test("callbacks run in order, see the new output, and can stop the chain", async () => {
  const hooks = new Hooks({ warn: never })
    .on("PostToolUse", { matcher: "^Write$", hooks: [never] })
    .on("PostToolUse", {
      matcher: /as/g,
      hooks: [() => ({ updatedOutput: "new", additionalContext: "a" })],
    })
    .on(
      "PostToolUse",
      ({ tool_result }) => Promise.resolve({ additionalContext: tool_result, continue: false }),
    )
    .on("PostToolUse", never);
  for (const _ of [1, 2]) {
    const outcome = await hooks.run("PostToolUse", { ...bash("ls"), tool_result: "old" });
    assert.partialDeepStrictEqual(outcome, {
      updatedOutput: "new",
      additionalContext: ["a", "new"],
      stopped: true,
    });
    assert.equal(outcome.decision, undefined);
  }
});

Deno.test("a block beats an allow on either side of it", async () => {
  const allow = () => ({ decision: "allow" });
  const hooks = new Hooks().on("PreToolUse", {
    hooks: [allow, () => ({ decision: "block", reason: "no" }), allow],
  });
  assert.partialDeepStrictEqual(await hooks.run("PreToolUse", bash("ls")), {
    decision: "block",
    reason: "no",
  });
});

Deno.test("a callback that overruns or throws only warns, unless it fails closed", async () => {
  const warnings = [];
  let aborted;
  const hooks = new Hooks({ warn: (message) => warnings.push(message) }).add({
    PreToolUse: [
      {
        timeout: 0.01,
        hooks: [
          (_, { signal }) =>
            new Promise(() => {
              aborted = signal;
            }),
          never,
          () => ({ decision: "no" }),
        ],
      },
      {
        timeout: 0,
        hooks: [() => new Promise((done) => setTimeout(done, 20, { systemMessage: "late" }))],
      },
      { matcher: "Write", fail: "closed", hooks: [never] },
    ],
  });
  const { decision, systemMessages } = await hooks.run("PreToolUse", bash("ls"));
  assert.deepEqual([decision, systemMessages, aborted.aborted], [undefined, ["late"], true]);
  assert.match(warnings.join("\n"), /timed out.*\n.*must not run\n.*"allow" or "block"/);
  assert.equal((await hooks.run("PreToolUse", { tool_name: "Write" })).decision, "block");
  assert.throws(() => hooks.on("PreToolUze", never), /Unknown event/);
});

Deno.test("the ready-made hooks count calls, and log no input", async () => {
  const [counts, lines] = [{}, []];
  const hooks = new Hooks().add(countingHooks(counts)).add(
    loggingHooks((line) => lines.push(line)),
  );
  for (const event of ["PreToolUse", "PostToolUse", "PreToolUse"]) {
    await hooks.run(event, bash("private"));
  }
  assert.deepEqual(counts, { Bash: 2 });
  assert.partialDeepStrictEqual(JSON.parse(lines[1]), { event: "PostToolUse", tool_name: "Bash" });
  assert.doesNotMatch(lines.join(), /private/);
});

Deno.test("the user's directory guards an agent of one's own", async () => {
  using box = new Sandbox();
  box.hook("rule", { commands: ["deploy"], block: "Not today" });
  box.hook("note", { events: ["prompt_submit"], context: "Be brief" });
  const hooks = new Hooks({ warn: never }).add(directoryHooks({ command: PROGRAM, env: box.env }));
  const run = (event, input) => hooks.run(event, { cwd: box.project, session_id: "s", ...input });
  assert.partialDeepStrictEqual(await run("PreToolUse", bash("deploy")), {
    decision: "block",
    reason: "Not today",
  });
  assert.equal((await run("PreToolUse", bash("ls"))).decision, undefined);
  assert.deepEqual((await run("UserPromptSubmit", { prompt: "hi" })).additionalContext, [
    "Be brief",
  ]);

  const gone = new Hooks({ warn() {} }).add(
    directoryHooks({ command: [box.path("gone")], env: box.env, fail: "closed" }),
  );
  assert.equal((await gone.run("PreToolUse", bash("ls"))).decision, "block");
});
