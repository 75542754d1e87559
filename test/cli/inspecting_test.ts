// list, enable, disable, check, try, log, stats, completions and schema.
import assert from "node:assert/strict";
import { bash, PROGRAM, Sandbox, write } from "../support/sandbox.ts";

const json = async (box: Sandbox, ...args: string[]) =>
  JSON.parse((await box.run([...args, "--json"])).stdout);
const verdictOf = async (box: Sandbox) => (await box.dispatch("before_tool", bash("ls"))).verdict;

Deno.test("list shows every tier, and a hook's text stays text", async () => {
  using box = new Sandbox();
  box.hook("guard", { block: "no\x1b[2J", matchers: "Write|Edit" });
  const { stdout } = await box.run(["list"]);
  assert.match(
    stdout,
    /\nguard +user +before_tool +Write,Edit +enforce +block: no\\u001b/,
  );
  assert.match(stdout, /\nsecret-scan +builtin/);
});

Deno.test("disable and enable switch a hook, and leave the user's config as it was", async () => {
  using box = new Sandbox();
  box.hook("guard", { block: "no" });
  const config = '# mine\n[policy]\ndefault = "enforce" # always\n';
  const file = box.config(config);
  await box.run(["disable", "guard", "--dry-run"]);
  assert.equal(box.read(file), config);
  for (const which of ["guard", "--all"]) {
    await box.run(["disable", which]);
    assert.equal(await verdictOf(box), "allow");
    await box.run(["enable", which]);
    assert.equal(await verdictOf(box), "block");
    assert.equal(box.read(file), config);
  }
});

Deno.test("a hook that is disabled for a while comes back by itself", async () => {
  using box = new Sandbox();
  box.hook("guard", { block: "no" });
  const { until } = await json(box, "disable", "guard", "--for", "30m");
  assert(Math.abs(Date.parse(until) - Date.now() - 30 * 60_000) < 5 * 60_000);
  assert.equal(await verdictOf(box), "allow");
  box.config("[hooks.guard]\noff_until = 2020-01-01T00:00:00Z");
  assert.equal(await verdictOf(box), "block");
});

Deno.test("enable overrides a manifest's own switch, or says that it is still off", async () => {
  using box = new Sandbox();
  box.hook("guard", { block: "no", enabled: false });
  assert.equal((await box.run(["enable", "guard"])).code, 0);
  assert.equal(await verdictOf(box), "block");
  box.hook("guard", { block: "no", policy: "off" });
  const { code, stdout } = await box.run(["enable", "guard"]);
  assert.deepEqual([code, /still off: its policy is off/.test(stdout)], [1, true]);
  assert.match((await box.run(["disable", "gaurd"])).stderr, /Did you mean "guard"\?/);
});

Deno.test("check grades hooks by harness, and --strict fails on the worse two grades", async () => {
  using box = new Sandbox();
  box.hook("asks", { ask: "sure?" });
  box.hook("failed", { script: "true", events: ["after_tool_failure"] });
  box.hook("rule", { block: "no" });
  box.hook("slow", { script: "true", events: ["session_end"], timeout_ms: 10_000 });
  const args = ["check", "--harnesses", "claude-code,codex"];
  const { ok, hooks } = await json(box, ...args);
  assert(ok);
  assert.deepEqual(
    hooks.map(({ harnesses }) => `${harnesses["claude-code"].grade} ${harnesses.codex.grade}`),
    [
      "native degraded",
      "native unsupported",
      "native transformed",
      "native degraded",
    ],
  );
  const strict = await box.run([...args, "--strict"]);
  assert.equal(strict.code, 1);
  assert.match(strict.stdout, /codex: it waits 3 s on session_end/);
});

Deno.test("check names missing sources, idle keys and events that are not wired yet", async () => {
  using box = new Sandbox();
  await box.run(["install", "--harnesses", "claude-code"]);
  box.hook("gone", { source: "gone.sh", matcher: "x", events: ["stop"] });
  box.hook("setup", { script: "true", events: ["claude-code:Setup"] });
  const { code, stdout } = await box.run(["check", "--harnesses", "claude-code"]);
  assert.equal(code, 1);
  assert.match(
    stdout,
    /claude-code:Setup is not wired yet[^]*"matcher" is ignored on stop[^]*source missing/,
  );
  await box.run(["install", "--harnesses", "claude-code"]);
  assert.doesNotMatch((await box.run(["check", "--harnesses", "claude-code"])).stdout, /not wired/);
});

Deno.test("try shows each hook and the answer, and leaves nothing behind", async () => {
  using box = new Sandbox();
  box.hook("env", { paths: ["**/.env"], ask: "Not the environment." });
  box.hook("shell", { matchers: ["Bash"], script: "exit 1" });
  const { code, stdout } = await box.run(["try", "write", ".env", "--expect", "ask"]);
  assert.equal(code, 0);
  assert.match(
    stdout,
    /env +ask +[\d.]+ ms +Not the environment/,
  );
  assert.match(stdout, /shell +- +- +not selected: its matchers do not match Write[^]*told: ask/);
  assert.equal((await json(box, "try", "write", ".env", "--harness", "codex")).verdict, "block");
  assert.equal((await box.run(["try", "bash", "ls", "--expect", "block"])).code, 1);
  const stdin = JSON.stringify({
    hook_event_name: "BeforeTool",
    tool_name: "write_file",
    tool_input: { file_path: ".env", content: "" },
  });
  assert.match((await box.run(["try", "--harness", "gemini"], { stdin })).stdout, /env +ask/);
  assert.deepEqual([...Deno.readDirSync(box.home)].map(({ name }) => name).sort(), [
    ".config",
    "scripts",
  ]);
  assert(!box.exists(".env"));
});

Deno.test("the journal is private, and holds no content, command, prompt or reason", async () => {
  using box = new Sandbox();
  box.hook("guard", { matchers: ["Bash"], script: "cat >&2; exit 2" });
  box.hook("flaky", { events: ["prompt_submit"], script: "cat >&2; exit 1" });
  await box.native("before_tool", bash("echo PRIVATE"));
  await box.native("before_tool", write("a.txt", "PRIVATE"));
  await box.native("prompt_submit", { prompt: "PRIVATE" });
  const journal = `${box.machine.folder("state")}/journal/claude-code.jsonl`;
  assert.doesNotMatch(box.read(journal)!, /PRIVATE/);
  if (Deno.build.os !== "windows") assert.equal(Deno.statSync(journal).mode! & 0o077, 0);
  box.write(journal, `${box.read(journal)}\n{"v":1,"at":\nnull`);

  assert.equal((await box.run(["log"])).stdout.trim().split("\n").length, 3);
  assert.match(
    (await box.run(["log", "--blocked"])).stdout,
    /^[^\n]*before_tool +Bash +block .*guard: block[^\n]*\n$/,
  );
  assert.equal((await json(box, "log", "--failed")).runs[0].failure, "exit 1");
  const { hooks, tools } = await json(box, "stats");
  const counts = (rows, wanted: string) =>
    rows.filter(({ name }) => name === wanted).map((row) => [row.calls, row.blocks, row.failures]);
  assert.deepEqual([counts(hooks, "guard"), counts(hooks, "flaky"), counts(tools, "Write")], [
    [[1, 1, 0]],
    [[1, 0, 1]],
    [[1, 0, 0]],
  ]);
});

Deno.test("a full journal is set aside, and log --follow reads across that", async () => {
  using box = new Sandbox();
  const journal = `${box.machine.folder("state")}/journal/claude-code`;
  await box.native("stop");
  const [program, ...args] = [...PROGRAM, "log", "--follow", "--json"];
  const follower = new Deno.Command(program, {
    args,
    env: box.env,
    clearEnv: true,
    stdout: "piped",
  }).spawn();
  let seen = "";
  for await (const text of follower.stdout.pipeThrough(new TextDecoderStream())) {
    if (seen === "") {
      Deno.writeTextFileSync(`${journal}.jsonl`, `\n${"x".repeat(2 * 1024 * 1024)}`, {
        append: true,
      });
      await box.native("notification");
      await box.native("session_end");
    }
    seen += text;
    if (seen.includes("session_end")) follower.kill();
  }
  await follower.status;
  assert.deepEqual(seen.trim().split("\n").map((line) => JSON.parse(line).event), [
    "stop",
    "notification",
    "session_end",
  ]);
  assert(Deno.statSync(`${journal}.jsonl`).size < 1000);
});

Deno.test(
  "bash completes commands, hooks and choices",
  { ignore: Deno.build.os === "windows" },
  async () => {
    using box = new Sandbox();
    box.hook("guard", { block: "no" });
    box.write(
      `${box.bin}/nxthooks`,
      `#!/bin/sh\nexec ${PROGRAM.map((word) => `'${word}'`).join(" ")} "$@"`,
      0o755,
    );
    const script = `eval "$(nxthooks completions bash)"
    complete_line() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); COMPREPLY=()
      _nxthooks nxthooks "\${!#}"; echo "\${COMPREPLY[*]}"; }
    complete_line nxthooks dis; complete_line nxthooks disable gu
    complete_line nxthooks log --harness cod
    complete_line nxthooks try wr`;
    assert.equal(
      (await box.exec(["bash", "-c", script])).stdout,
      "disable dispatch\nguard\ncodex\nwrite\n",
    );
  },
);

Deno.test("the schemas describe the keys", async () => {
  using box = new Sandbox();
  const manifest = JSON.parse((await box.run(["schema", "manifest"])).stdout).properties.hook.items;
  assert.deepEqual([
    manifest.required,
    manifest.additionalProperties,
    manifest.properties.fail.enum,
  ], [
    ["name"],
    false,
    ["open", "closed"],
  ]);
  assert.match(manifest.properties.paths.description, /globs/);
  assert("secrets" in JSON.parse((await box.run(["schema", "config"])).stdout).properties);
});

Deno.test("list shows what narrows a hook, and its JSON has no control character", async () => {
  using box = new Sandbox();
  box.hook("guard", { block: "no\u009b2J", paths: "**/.env", commands: "rm" });
  assert.match((await box.run(["list"])).stdout, /paths \*\*\/\.env; commands rm/);
  assert.match((await box.run(["list", "--json"])).stdout, /no\\u009b2J/);
});

Deno.test("--all says which hooks it has not moved", async () => {
  using box = new Sandbox();
  await box.run(["disable", "nxtlint"]);
  assert.match((await box.run(["enable", "--all"])).stdout, /"nxtlint" is still off/);
  box.write(".nxt/hooks.toml", "[policy]\nenabled = true");
  await box.run(["trust", "--yes"]);
  assert.partialDeepStrictEqual(await json(box, "disable", "--all"), {
    enabled: true,
    unmoved: ["secret-scan"],
  });
});

Deno.test("check names a tool that only some harnesses have", async () => {
  using box = new Sandbox();
  box.hook("guard", { block: "no", matchers: ["write_file"] });
  assert.match((await box.run(["check"])).stdout, /"write_file"\. "Write" matches it on all/);
});

Deno.test("try --expect is not met by a guard that crashed, and shows the cause", async () => {
  using box = new Sandbox();
  box.hook("guard", { fail: "closed", script: `echo ${"x".repeat(90)} the end >&2; exit 1` });
  const { code, stdout } = await box.run(["try", "bash", "ls", "--expect", "block"]);
  assert.equal(code, 1);
  assert.match(stdout, /guard +failed .*the end/);
});

Deno.test("log tells an empty journal from filters that pass nothing", async () => {
  using box = new Sandbox();
  await box.native("stop");
  assert.match((await box.run(["log", "--harness", "claude"])).stderr, /holds 1, from claude-code/);
});

Deno.test("try says why an allow did not count, and refuses a tool event with no tool", async () => {
  using box = new Sandbox();
  box.hook("yes", { script: `echo '{"decision":"approve"}'` });
  assert.match(
    (await box.run(["try", "bash", "ls"])).stdout,
    /yes +approve .*without approve = true/,
  );
  const { code, stderr } = await box.run(["try", "--expect", "allow"], {
    stdin: '{"command": "rm -rf /"}',
  });
  assert.deepEqual([code, /needs a tool/.test(stderr)], [1, true]);
});

Deno.test("list names a project's own file, and not its trusted copy", async () => {
  using box = new Sandbox();
  box.write(".nxt/hooks.d/stop.sh", "");
  await box.run(["trust", "--yes"]);
  assert.match((await box.run(["list"])).stdout, / \.\/\.nxt\/hooks\.d\/stop\.sh\n/);
});

Deno.test("try drops no word of a text that was left unquoted", async () => {
  using box = new Sandbox();
  box.write(
    `${box.hooksDirectory}/no-todo.toml`,
    `[[hook]]\nname = "a"\nevents = ["before_tool"]\ninput.content = 'one TODO'\nblock = "no"`,
  );
  assert.equal((await json(box, "try", "write", "a.py", "one", "TODO")).verdict, "block");
  assert.equal((await json(box, "try", "edit", "a.py", "old", "one", "TODO")).verdict, "block");
  assert.match((await box.run(["try", "read", "a.py", ".env"])).stderr, /takes one path/);
});

Deno.test("disable refuses a time of nothing", async () => {
  using box = new Sandbox();
  assert.match((await box.run(["disable", "safety", "--for", "0m"])).stderr, /not a duration/);
});
