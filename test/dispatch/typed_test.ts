import assert from "node:assert/strict";
import { Conversation, isRunning, POSIX_ONLY, until } from "../support/plugins.ts";
import { bash, PROGRAM, Sandbox, write } from "../support/sandbox.ts";

const drop = (box: Sandbox, name: string, text: string) =>
  box.write(`${box.hooksDirectory}/${name}`, text);
const hook = (keys: string, run: string) =>
  `export default { ${keys}, async run(input, context) { ${run} } };`;
const BEFORE = 'event: "PreToolUse"';

Deno.test("hooks written for aaplugin run unchanged, on any harness", async () => {
  using box = new Sandbox();
  drop(
    box,
    "policy/hook.ts",
    `import type { Hook } from '@aaplugin/extension-hooks';
export default {
  event: 'PreToolUse',
  matcher: 'Write|Bash',
  timeout: 30,
  platforms: { codex: { matcher: 'Write', additionalContextLimit: 900 } },
  run: ({ toolName, toolInput }, { platform }) => toolInput.command === 'ls'
    ? { decision: 'allow', updatedInput: { ...toolInput, command: 'ls -a' } }
    : { decision: 'deny', reason: [platform, toolName, toolInput.filePath].join(' ') },
} satisfies Hook<'PreToolUse'>;`,
  );
  const says = "return { systemMessage: input.event };";
  drop(
    box,
    "setup/hook.ts",
    hook('event: { platform: "claude-code", name: "Setup" }, matcher: "init"', says),
  );
  drop(
    box,
    "notice.hook.ts",
    hook('event: { platform: "claude-code", name: "Notification" }', says),
  );

  assert.equal(
    (await box.dispatch("before_tool", write("a"))).reason,
    `claude-code Write ${box.path("a")}`,
  );
  const patch = {
    tool_name: "apply_patch",
    tool_input: { command: "*** Begin Patch\n*** Add File: b\n+1\n*** End Patch" },
  };
  assert.equal(
    (await box.dispatch("before_tool", patch, { harness: "codex" })).reason,
    `codex Write ${box.path("b")}`,
  );
  assert.equal(
    (await box.dispatch("before_tool", bash("rm"), { harness: "codex" })).verdict,
    "allow",
  );
  const { answer } = await box.native("before_tool", {
    tool_name: "Bash",
    tool_input: { command: "ls", run_in_background: true },
  });
  assert.deepEqual(answer.hookSpecificOutput, {
    hookEventName: "PreToolUse",
    updatedInput: { command: "ls -a", run_in_background: true },
  });
  assert.equal((await box.dispatch("claude-code:Setup", { trigger: "init" })).message, "Setup");
  assert.equal((await box.dispatch("claude-code:Setup", { trigger: "other" })).message, "");
  assert.equal((await box.dispatch("notification")).message, "Notification");
  assert.equal((await box.dispatch("notification", {}, { harness: "gemini" })).message, "");
});

Deno.test("a hook that throws, loops, prints or exits harms only itself", async () => {
  using box = new Sandbox();
  drop(
    box,
    "loop.hook.ts",
    hook(`${BEFORE}, commands: "loop", timeout: 0.3, fail: "closed"`, "for (;;);"),
  );
  const misdeeds = `switch (input.toolInput.command) {
    case "throw": throw new Error("boom");
    case "later": await new Promise(() => setTimeout(() => { throw new Error("late"); }));
    case "exit": process.exit(0);
    case "hang": await new Promise(() => {});
    case "huge": return { additionalContext: "x".repeat(2 << 20) };
    case "wrong": return { verdict: "deny" };
    case "print":
      console.log('{"decision":"block"}', "x".repeat(3 << 20));
      new Deno.Command(Deno.execPath(), { args: ["--version"], stdout: "inherit" }).outputSync();
  }`;
  drop(box, "wild.hook.ts", hook(`${BEFORE}, fail: "closed", order: 1`, misdeeds));
  for (
    const [command, reason] of Object.entries({
      loop: /timed out after 300ms/,
      throw: /threw: Error: boom/,
      later: /threw: Error: late/,
      exit: /exit 0 before it answered/,
      hang: /before it answered/,
      huge: /more than 1 MiB/,
      wrong: /takes no "verdict"/,
    })
  ) {
    assert.match(
      (await box.native("before_tool", bash(command))).answer.hookSpecificOutput
        .permissionDecisionReason,
      reason,
    );
  }
  assert.deepEqual(await box.native("before_tool", bash("print")), {
    code: 0,
    stdout: "",
    stderr: "",
    answer: undefined,
  });
});

Deno.test(
  "a resident dispatcher keeps a hook alive, follows changes, and outlasts a break",
  POSIX_ONLY,
  async () => {
    using box = new Sandbox();
    const source = `import { word } from "./word";\nlet calls = 0;\n` +
      hook(BEFORE, 'return { decision: "deny", reason: [word, ++calls, Deno.pid].join(" ") };');
    drop(box, "guard/word.ts", 'export const word = "one";');
    drop(box, "guard/hook.ts", source);
    await using server = new Conversation(box, [...PROGRAM, "serve", "--harness", "pi"]);
    async function call() {
      const payload = {
        session_id: "s",
        cwd: box.project,
        toolName: "bash",
        input: { command: "ls" },
      };
      let line = await server.say({ id: 1, event: "before_tool", payload });
      while (!line.answer) line = await server.next();
      return line.answer.block.split("\n")[0].split(" ");
    }
    const [, , first] = await call();
    assert.deepEqual(await call(), ["one", "2", first]);

    drop(box, "guard/word.ts", 'export const word = "two";');
    const [word, calls, second] = await call();
    assert.deepEqual([word, calls], ["two", "1"]);
    await until("the process has ended", () => !isRunning(Number(first)));

    for (
      const broken of [
        "export default {",
        source.replace("PreToolUse", "PreToolUze"),
        `throw 1;\n${source}`,
      ]
    ) {
      drop(box, "guard/hook.ts", broken);
      assert.equal((await call())[0], "two");
    }
    assert.match(
      (await box.run(["list"])).stderr,
      /hook\.ts: it does not load.*last good version stays in force/,
    );
    await server.end();
    await until("the process has ended", () => !isRunning(Number(second)));
  },
);

Deno.test("a hook that cannot load is reported, and runs once what it lacked is there", async () => {
  using box = new Sandbox();
  drop(
    box,
    "a.hook.ts",
    `import reason from "words";\n${hook(BEFORE, 'return { decision: "deny", reason };')}`,
  );
  drop(box, "b.hook.ts", hook(`${BEFORE}, matchr: "Write"`, 'return { decision: "deny" };'));
  const { verdict, alerts } = await box.dispatch("before_tool", bash("ls"));
  assert.equal(verdict, "allow");
  assert.match(
    alerts.join("\n"),
    /a\.hook\.ts: line 1: Could not resolve "words"\n.*Did you mean "matcher"/,
  );
  box.write("~/node_modules/words/index.js", 'module.exports = "found";');
  assert.equal((await box.dispatch("before_tool", bash("ls"))).reason, "found");
});

Deno.test("an async hook gives no verdict, and its process ends by itself once its work is done", async () => {
  using box = new Sandbox();
  // This event does not fire for a process that has to be ended.
  const run =
    `addEventListener("beforeunload", () => Deno.writeTextFileSync(context.pluginData + "/ended", ""));
    return { decision: "deny" };`;
  drop(box, "later.hook.ts", hook(`${BEFORE}, async: true`, run));
  assert.equal((await box.dispatch("before_tool", bash("ls"))).verdict, "allow");
  await until(
    "the process has ended",
    () => box.exists(`${box.machine.folder("state")}/hook-data/later/ended`),
  );
});
