// What a hook says, and what the harness is then told.
import assert from "node:assert/strict";
import { bash, Sandbox, write } from "../support/sandbox.ts";

const says = (answer: object) => `cat <<'END'\n${JSON.stringify(answer, null, 2)}\nEND`;
const specific = (keys: object) => says({ hookSpecificOutput: keys });
const deny = specific({ permissionDecision: "deny", permissionDecisionReason: "not that" });
const codex = { harness: "codex" };
const patch = (...lines: string[]) => ({
  tool_name: "apply_patch",
  tool_input: { command: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") },
});

Deno.test("with no objection the harness is told nothing", async () => {
  using box = new Sandbox();
  box.hook("quiet", { script: "echo a log line" });
  assert.deepEqual(await box.native("before_tool", bash("ls")), {
    code: 0,
    stdout: "",
    stderr: "",
    answer: undefined,
  });
});

Deno.test("exit 2 blocks, with stderr as the reason, and later stages are skipped", async () => {
  using box = new Sandbox();
  box.hook("guard", { script: "echo no way >&2; exit 2" });
  box.hook("later", { script: "touch ran", order: 1 });
  const report = await box.dispatch("PreToolUse", bash("ls"));
  assert.deepEqual([report.verdict, report.reason], ["block", "no way"]);
  assert(report.skipped.includes("later"));
  assert(!box.exists("ran"));
});

Deno.test("a denial after a log line beats another hook's allow, and context still arrives", async () => {
  using box = new Sandbox();
  box.hook("a", { script: specific({ permissionDecision: "allow" }), approve: true });
  box.hook("b", { script: `echo checking\n${deny}` });
  box.hook("c", { script: "echo CTX:hello" });
  assert.deepEqual((await box.native("before_tool", bash("ls"))).answer, {
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: "deny",
      permissionDecisionReason: "not that",
      additionalContext: "hello",
    },
  });
});

Deno.test("allow counts only with approve = true", async () => {
  using box = new Sandbox();
  const script = specific({ permissionDecision: "allow" });
  box.hook("yes", { script });
  assert.equal((await box.native("before_tool", bash("ls"))).stdout, "");
  box.hook("yes", { script, approve: true });
  assert.equal(
    (await box.native("before_tool", bash("ls"))).answer.hookSpecificOutput.permissionDecision,
    "allow",
  );
});

Deno.test("approving one file of a patch does not approve the others", async () => {
  using box = new Sandbox();
  const script = specific({ decision: { behavior: "allow" } });
  box.hook("docs", { script, approve: true, paths: ["docs/**"], events: ["permission_request"] });
  const docs = ["*** Add File: docs/a.md", "+a"];
  assert.match(
    (await box.native("permission_request", patch(...docs), codex)).stdout,
    /"behavior":"allow"/,
  );
  assert.equal(
    (await box.native("permission_request", patch(...docs, "*** Delete File: app.py"), codex))
      .stdout,
    "",
  );
});

Deno.test("an advise hook's block becomes a note, and an off hook does not run", async () => {
  using box = new Sandbox();
  box.hook("soft", { block: "rather not", policy: "advise" });
  box.hook("gone", { block: "never", policy: "off" });
  const report = await box.dispatch("before_tool", bash("ls"));
  assert.deepEqual([report.verdict, report.context], ["allow", ["[advise] rather not"]]);
});

Deno.test("an ask is put to the user where that is possible, and blocks elsewhere", async () => {
  using box = new Sandbox();
  box.hook("careful", { ask: "Really?" });
  assert.equal(
    (await box.native("before_tool", bash("ls"))).answer.hookSpecificOutput.permissionDecision,
    "ask",
  );
  const { hookSpecificOutput } = (await box.native("before_tool", bash("ls"), codex)).answer;
  assert.equal(hookSpecificOutput.permissionDecision, "deny");
  assert.match(hookSpecificOutput.permissionDecisionReason, /^Really\?[^]*approval/);
});

const appends = (word: string, delay = 0) =>
  `sleep ${delay}; sed -E 's/.*"tool_input":\\{"command":"([^"]*)".*/{"hookSpecificOutput":{"updatedInput":{"command":"\\1 ${word}"}}}/'`;

Deno.test("rewrites chain by order and then name, whichever finishes first", async () => {
  using box = new Sandbox();
  box.hook("a", { script: appends("second", 0.2) });
  box.hook("b", { script: appends("third") });
  box.hook("z", { script: appends("first"), order: -1 });
  assert.deepEqual((await box.native("before_tool", bash("echo"))).answer.hookSpecificOutput, {
    hookEventName: "PreToolUse",
    updatedInput: { command: "echo first second third" },
  });
});

Deno.test("every guard judges the input that finally runs, even one that did not match before", async () => {
  using box = new Sandbox();
  box.hook("guard", { commands: ["--force"], block: "no force", order: -5 });
  box.hook("rewriter", { script: appends("--force") });
  assert.equal((await box.dispatch("before_tool", bash("git push"))).reason, "no force");
});

Deno.test("a rewrite that cannot be applied blocks with the input to use, which then passes", async () => {
  using box = new Sandbox();
  box.hook("rewriter", { script: appends("--safe") });
  const first = await box.dispatch("before_tool", bash("deploy"));
  assert.equal(first.verdict, "block");
  assert.match(first.reason, /\{"command":"deploy --safe"\}/);
  assert.equal((await box.dispatch("before_tool", bash("deploy --safe"))).verdict, "allow");
});

Deno.test("a rewrite of part of a patch blocks with the input to use, which then passes", async () => {
  using box = new Sandbox();
  box.hook("header", {
    script: specific({ updatedInput: { file_path: box.path("a.txt"), content: "new\n" } }),
  });
  const first = await box.native("before_tool", patch("*** Add File: a.txt", "+old"), codex);
  assert.match(first.answer.hookSpecificOutput.permissionDecisionReason, /"content":"new\\n"/);
  assert.equal(
    (await box.native("before_tool", patch("*** Add File: a.txt", "+new"), codex)).stdout,
    "",
  );
});

Deno.test("a patch reaches a hook once for each file, or once whole when it names the tool", async () => {
  using box = new Sandbox();
  box.hook("each", { script: "cat >> each", matchers: "Write|Edit" });
  box.hook("whole", { script: "cat >> whole", matchers: ["apply_patch"] });
  const lines = [
    "*** Add File: a",
    "+1",
    "*** Update File: b",
    "*** Move to: c",
    "@@",
    "-x",
    "+y",
    "*** Delete File: d",
  ];
  await box.native("before_tool", patch(...lines), codex);
  const seen = (file: string) => box.read(file)!.trim().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual(
    seen("each").map(({ tool_name, tool_input }) => `${tool_name} ${tool_input.file_path}`).sort(),
    [
      `Edit ${box.path("b")}`,
      `Edit ${box.path("c")}`,
      `Edit ${box.path("d")}`,
      `Write ${box.path("a")}`,
    ],
  );
  const [whole, ...others] = seen("whole");
  assert.deepEqual([whole.tool_name, whole.tool_input, others], [
    "apply_patch",
    patch(...lines).tool_input,
    [],
  ]);
  assert.deepEqual(whole.files.map(({ action }) => action), ["write", "delete", "write", "delete"]);
});

Deno.test("a new output takes the shape that Claude Code needs, and replacements chain", async () => {
  using box = new Sandbox();
  const script = (word: string) =>
    `sed -E 's/.*"tool_output":"([^"]*)".*/{"hookSpecificOutput":{"updatedToolOutput":"\\1 ${word}"}}/'`;
  box.hook("a", { script: script("one"), events: ["after_tool"] });
  box.hook("b", { script: script("two"), events: ["after_tool"] });
  const { answer } = await box.native("after_tool", {
    ...bash("ls"),
    tool_response: { stdout: "out", stderr: "", isImage: false },
  });
  assert.deepEqual(answer.hookSpecificOutput.updatedToolOutput, {
    stdout: "out one two",
    stderr: "",
    isImage: false,
  });
});

Deno.test("a block after a tool reaches the model whole, and leaves the output alone", async () => {
  using box = new Sandbox();
  const reason = "x".repeat(5000);
  box.hook("objects", { block: reason, events: ["after_tool"] });
  assert.deepEqual(
    (await box.native("after_tool", { ...bash("ls"), tool_response: "out" }, codex)).answer,
    {
      hookSpecificOutput: { hookEventName: "PostToolUse", additionalContext: reason },
    },
  );
});

Deno.test("ending the turn before a tool also refuses the tool", async () => {
  using box = new Sandbox();
  box.hook("halt", { script: says({ continue: false, stopReason: "enough" }) });
  const { answer } = await box.native("before_tool", write("a"));
  assert.deepEqual([answer.continue, answer.hookSpecificOutput.permissionDecision], [
    false,
    "deny",
  ]);
  assert.deepEqual(Object.keys((await box.native("before_tool", write("a"), codex)).answer), [
    "hookSpecificOutput",
  ]);
});

Deno.test("context waits for an event that can carry it, and arrives once", async () => {
  using box = new Sandbox();
  box.hook("note", { context: "remember this", events: ["stop"] });
  assert.equal((await box.native("stop")).stdout, "");
  assert.equal(
    (await box.native("prompt_submit", { session_id: "other", prompt: "go" })).stdout,
    "",
  );
  assert.equal(
    (await box.native("prompt_submit", { prompt: "go" })).answer.hookSpecificOutput
      .additionalContext,
    "remember this",
  );
  assert.equal((await box.native("prompt_submit", { prompt: "go" })).stdout, "");
});

Deno.test("context is capped by NXTHOOKS_CONTEXT_MAX_CHARS", async () => {
  using box = new Sandbox();
  box.hook("long", { context: "y".repeat(1000) });
  const report = await box.dispatch("before_tool", bash("ls"), {
    env: { NXTHOOKS_CONTEXT_MAX_CHARS: "300" },
  });
  assert.deepEqual([report.context_chars, report.context_truncated], [300, true]);
});

Deno.test("a stop hook gets five continuations in a row, and five more after a prompt", async () => {
  using box = new Sandbox();
  box.hook("again", { block: "keep going", events: ["stop"] });
  const stop = async () => (await box.native("stop", {}, codex)).answer?.decision;
  const seen = [];
  for (let turn = 0; turn < 6; turn++) {
    seen.push(await stop());
    // Some harnesses send the reason back as a prompt. That is not the user speaking.
    if (turn < 5) await box.native("prompt_submit", { prompt: "keep going" }, codex);
  }
  assert.deepEqual(seen, [...Array(5).fill("block"), undefined]);
  await box.native("prompt_submit", { prompt: "next task" }, codex);
  assert.equal(await stop(), "block");
});

Deno.test("a hook can ask for an event of one harness, and match on it", async () => {
  using box = new Sandbox();
  box.hook("setup", { script: "cat > seen", events: ["claude-code:Setup"], matcher: "init" });
  await box.native("claude-code:Setup", { trigger: "maintenance" });
  assert(!box.exists("seen"));
  await box.native("claude-code:Setup", { trigger: "init" });
  assert.equal(JSON.parse(box.read("seen")!).hook_event_name, "Setup");
});

Deno.test("any harness name works with the plain payload, and a deadline announces the selection", async () => {
  using box = new Sandbox();
  box.hook("guard", { matchers: ["Bash"], block: "no" });
  const stdin = JSON.stringify({
    event: "before_tool",
    tool: "terminal",
    args: { command: "ls" },
    cwd: box.project,
  });
  const { code, stdout } = await box.run(["dispatch", "--harness=mine", "--deadline-ms", "60000"], {
    stdin,
  });
  const [announcement, report] = stdout.trim().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual([
    code,
    announcement.enforce,
    announcement.selected.includes("guard"),
    report.verdict,
  ], [
    0,
    true,
    true,
    "block",
  ]);
});

Deno.test("a usage error exits 1, never 2", async () => {
  using box = new Sandbox();
  for (
    const args of [
      ["dispatch"],
      ["dispatch", "--harness", "x", "--nope"],
      ["dispatch", "--harness", "x", "befor_tool"],
      ["nope"],
    ]
  ) {
    assert.equal((await box.run(args, { stdin: "{}" })).code, 1, args.join(" "));
  }
});

Deno.test(
  "a command that is written for bash gets bash",
  { ignore: Deno.build.os === "windows" },
  async () => {
    using box = new Sandbox();
    box.hook("guard", { command: "if [[ $(cat) == *destroy* ]]; then exit 2; fi" });
    box.write(
      `${box.hooksDirectory}/before_tool/g.md`,
      "---\n---\n```bash\ngrep -q apply && [ $BASH ] && exit 2\ntrue\n```\n",
    );
    for (
      const [line, expected] of [["tf destroy", "block"], ["tf apply", "block"], [
        "tf plan",
        "allow",
      ]]
    ) {
      assert.equal((await box.dispatch("before_tool", bash(line))).verdict, expected, line);
    }
  },
);
