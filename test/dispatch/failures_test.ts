// Hooks that misbehave.
import assert from "node:assert/strict";
import { bash, Sandbox, write } from "../support/sandbox.ts";
import { eventually } from "../support/wait.ts";

const posix = { ignore: Deno.build.os === "windows" };
const ls = bash("ls");
const resultOf = (report, name = "h") =>
  [...report.ran, ...report.unavailable].find(({ hook }) => hook === name);

const FAILURES = {
  "a missing source": { source: "gone.sh" },
  "a missing script behind python": { command: "python3 gone.py" },
  "a missing script behind sh": { command: "sh ./gone.sh" },
  "a missing program": { command: "no-such-program" },
  "a missing interpreter": { script: "#!/usr/bin/env no-such-shell" },
  "a script that does not parse": { script: "if then fi (" },
  "a command that does not parse": { command: "echo 'open" },
  "a crash": { script: "exit 1" },
  "a signal": { script: "kill -9 $$" },
  "a timeout": { script: "sleep 30", timeout_ms: 100 },
  "broken JSON": { script: `echo '{"decision": "block", "reason": "a "b""}'` },
  "output past the limit": { script: "head -c 3000000 /dev/zero" },
};

for (const [name, keys] of Object.entries(FAILURES)) {
  Deno.test(`${name} is a failure, and fail decides`, posix, async () => {
    using box = new Sandbox();
    box.hook("h", keys);
    const open = await box.dispatch("before_tool", ls);
    assert.equal(open.verdict, "allow");
    assert.notEqual(resultOf(open).error, "");
    assert.match(open.alerts[0], /'h' has failed 1 time/);
    box.hook("h", { ...keys, fail: "closed" });
    assert.equal((await box.dispatch("before_tool", ls)).verdict, "block");
  });
}

Deno.test("a guard's own report of a syntax error in someone's file is still a veto", async () => {
  using box = new Sandbox();
  box.write("theirs.sh", "if then fi (");
  box.hook("h", { script: "bash -n theirs.sh" });
  assert.equal((await box.dispatch("before_tool", ls)).verdict, "block");
});

Deno.test("a failure is recorded each time, and announced to the user and the model once an hour", async () => {
  using box = new Sandbox();
  box.hook("h", { script: "echo boom >&2; exit 3" });
  const { answer } = await box.native("before_tool", ls);
  assert.match(answer.systemMessage, /exit 3: boom/);
  assert.match(answer.hookSpecificOutput.additionalContext, /exit 3: boom/);
  assert.equal((await box.native("before_tool", ls)).stdout, "");
  const file = `${box.machine.folder("state")}/hook-failures.json`;
  const { h } = JSON.parse(box.read(file)!);
  assert.equal(h.count, 2);
  box.write(file, JSON.stringify({ h: { ...h, announced_at: h.announced_at - 3601 } }));
  assert.match((await box.native("before_tool", ls)).answer.systemMessage, /3 times/);
  box.hook("h", { script: "true" });
  await box.native("before_tool", ls);
  assert(JSON.parse(box.read(file)!).h.last_ok_at > h.last_at);
});

Deno.test("a crash never forces a continuation", async () => {
  using box = new Sandbox();
  box.hook("h", { script: "exit 1", fail: "closed", events: ["stop"] });
  assert.equal((await box.native("stop")).answer.decision, undefined);
});

Deno.test("a hook that never reads a large input is still obeyed", async () => {
  using box = new Sandbox();
  box.hook("h", { script: "exit 2" });
  assert.equal(
    (await box.dispatch("before_tool", write("a", "x".repeat(2_000_000)))).reason,
    "[h] blocked",
  );
});

Deno.test(
  "a background child that keeps the pipes open does not hold the verdict",
  posix,
  async () => {
    using box = new Sandbox();
    box.hook("h", { script: "sleep 600 & echo $! > pid; echo no >&2; exit 2", timeout_ms: 0 });
    const { reason } = await box.dispatch("before_tool", ls);
    const pid = Number(box.read("pid"));
    assert(pid > 0, "the hook did not run");
    // It throws unless the child is still there.
    Deno.kill(pid, "SIGKILL");
    assert.equal(reason, "no");
  },
);

Deno.test(
  "a timeout ends the whole process tree, also what has left its group",
  posix,
  async () => {
    using box = new Sandbox();
    box.hook("h", { script: "(set -m; sleep 600 & echo $! > pid; wait) & wait", timeout_ms: 1500 });
    await box.dispatch("before_tool", ls);
    const { stdout } = await box.exec(["ps", "-o", "stat=", "-p", box.read("pid")!.trim()]);
    assert.match(stdout.trim(), /^(Z.*)?$/);
  },
);

Deno.test("a verdict survives output that is not UTF-8, or endless", posix, async () => {
  using box = new Sandbox();
  box.hook("h", {
    script: "printf 'bad \\377\\376' >&2; head -c 30000000 /dev/zero; exit 2",
    timeout_ms: 60_000,
  });
  assert.equal((await box.dispatch("before_tool", ls)).reason, "bad \ufffd\ufffd");
  box.hook("h", { script: `echo '{"decision":"block","reason":"early"}'; yes`, timeout_ms: 1500 });
  assert.equal((await box.dispatch("before_tool", ls)).reason, "early");
});

Deno.test("the deadline blocks for an enforce hook, whatever its fail, and not for an advise hook", async () => {
  using box = new Sandbox();
  const verdict = async () => {
    const { stdout } = await box.run([
      "dispatch",
      "--harness",
      "x",
      "--deadline-ms",
      "2500",
      "before_tool",
    ], {
      stdin: JSON.stringify(ls),
    });
    return JSON.parse(stdout.trim().split("\n").pop()!).verdict;
  };
  box.hook("h", { script: "sleep 60", timeout_ms: 0 });
  assert.equal(await verdict(), "block");
  box.hook("h", { script: "sleep 60", timeout_ms: 0, policy: "advise" });
  assert.equal(await verdict(), "allow");
});

Deno.test("scripts run as their authors meant, with no execute bit", posix, async () => {
  using box = new Sandbox();
  box.write("~/venv/bin/python", `#!/bin/sh\necho CTX:venv\nexec python3 "$@"\n`, 0o755);
  box.hook("a", {
    source: box.write(
      "~/a.py",
      `#!${box.home}/venv/bin/python\nimport sys; print("CTX:", sys.argv[1])`,
    ),
    args: ["two words"],
  });
  box.hook("b", {
    source: box.write("~/b", '#!/usr/bin/env -S WORD=split bash -u\necho "CTX:$WORD $-"'),
  });
  box.hook("c", { script: '#!/bin/sh\n[[ 1 == 1 ]] && echo "CTX:bashism"' });
  assert.match(
    (await box.dispatch("before_tool", ls)).context[0],
    /^venv\n\ntwo words\n\nsplit \w*u\w*\n\nbashism$/,
  );
});

Deno.test(
  "after the agent changes directory, the project, scope and sources hold",
  posix,
  async () => {
    using box = new Sandbox();
    const elsewhere = `${box.root}/elsewhere`;
    for (const folder of [elsewhere, box.path(".git"), box.path("sub")]) Deno.mkdirSync(folder);
    box.config(`[scope]\ninclude = [${JSON.stringify(box.project)}]`);
    box.write(
      `${box.hooksDirectory}/where.sh`,
      'echo "CTX:source $PWD $CLAUDE_PROJECT_DIR $NXTHOOKS_TOOL"',
    );
    box.hook("a", { source: "where.sh" });
    box.hook("b", { command: 'echo "CTX:command $PWD"' });
    await box.dispatch("session_start", { cwd: box.path("sub") });
    assert.deepEqual((await box.dispatch("before_tool", { ...ls, cwd: elsewhere })).context, [
      `source ${elsewhere} ${box.project} Bash\n\ncommand ${box.project}`,
    ]);
  },
);

Deno.test("hooks of equal order run side by side", posix, async () => {
  using box = new Sandbox();
  const meets = (me: string, other: string) =>
    `touch ${me}; until [ -e ${other} ]; do sleep 0.02; done`;
  box.hook("a", { script: meets("a", "b"), fail: "closed", timeout_ms: 30_000 });
  box.hook("b", { script: meets("b", "a"), fail: "closed", timeout_ms: 30_000 });
  assert.equal((await box.dispatch("before_tool", ls)).verdict, "allow");
});

Deno.test(
  "an async hook gets its input, outlives the dispatch and has no verdict",
  posix,
  async () => {
    using box = new Sandbox();
    box.hook("h", {
      script: "until [ -e go ]; do sleep 0.02; done; cat > part; mv part seen; exit 2",
      async: true,
    });
    assert.equal((await box.dispatch("before_tool", ls)).verdict, "allow");
    box.write("go", "");
    await eventually(() => box.exists("seen"));
    assert.equal(JSON.parse(box.read("seen")!).tool_input.command, "ls");
  },
);

Deno.test("a hook gets the variables that the shim set aside", posix, async () => {
  using box = new Sandbox();
  box.hook("h", {
    script: 'echo "CTX:${DENO_DIR-unset} $NODE_OPTIONS ${NXTHOOKS_USER_DENO_DIR-gone}"',
  });
  const env = { NXTHOOKS_USER_DENO_DIR: "", NXTHOOKS_USER_NODE_OPTIONS: "--theirs" };
  assert.deepEqual((await box.dispatch("before_tool", ls, { env })).context, [
    "unset --theirs gone",
  ]);
});

Deno.test("a payload that does not parse blocks wherever a guard was in play", async () => {
  using box = new Sandbox();
  const send = async () =>
    JSON.parse(
      (await box.run(["dispatch", "--harness", "claude-code", "--out", "native", "before_tool"], {
        stdin: "{oops",
      }))
        .stdout,
    );
  box.config("[policy]\nenabled = false\n");
  const open = await send();
  assert.equal(open.hookSpecificOutput.permissionDecision, undefined);
  assert.match(open.systemMessage, /unguarded/);
  box.config("");
  assert.equal((await send()).hookSpecificOutput.permissionDecision, "deny");
});
