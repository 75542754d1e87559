// The two built-ins as a harness meets them, through the built program.
import assert from "node:assert/strict";
import { bash, Sandbox, write } from "../../support/sandbox.ts";
import { githubToken } from "./fakes.ts";
import { filesHolding } from "./hook.ts";

Deno.test("a refused secret is in no answer and no file of ours", async () => {
  using box = new Sandbox();
  const token = githubToken();
  const edits = [{ old_string: "a", new_string: "b" }, { old_string: "c", new_string: token }];
  const batch = { tool_name: "MultiEdit", tool_input: { file_path: "a.txt", edits } };
  for (const call of [write("a.txt", token), bash(`echo ${token} > a.txt`), batch]) {
    const { stdout, stderr } = await box.native("before_tool", call);
    assert.match(stdout + stderr, /GitHub personal access token/);
    assert.ok(!(stdout + stderr).includes(token));
  }
  assert.notDeepEqual(filesHolding("secret-scan", box.machine.folder("state")), []);
  assert.deepEqual(filesHolding(token, box.home), []);
});

Deno.test("Claude Code is given masked output, and [secrets] can switch that off", async () => {
  using box = new Sandbox();
  const payload = { ...bash("env"), tool_response: { stdout: `A=${githubToken()}`, stderr: "" } };
  const { answer } = await box.native("after_tool", payload);
  assert.equal(
    answer.hookSpecificOutput.updatedToolOutput.stdout,
    "A=[nxthooks-masked:github-personal-access-token]",
  );
  box.config("[secrets]\nmask_output = false\n");
  assert.equal((await box.native("after_tool", payload)).answer, undefined);
});

Deno.test("self-guard asks before a change to our files, wherever the home is", async () => {
  using box = new Sandbox({ homeName: "a [home] {b}" });
  const decision = async (call: Record<string, unknown>) =>
    (await box.native("before_tool", call)).answer?.hookSpecificOutput?.permissionDecision;
  const { machine } = box;
  const guarded = [
    write(`${box.hooksDirectory}/guard.toml`),
    write(`${machine.folder("state")}/trust.json`),
    write(`${machine.folder("data")}/bin/cc-dispatch.sh`),
    write(`${machine.folder("cache")}/directories/a.json`),
    write(`${machine.folder("config", "grep")}/patterns.conf`),
    write(".nxt/hooks.toml"),
    bash(`echo x >> '${machine.folder("config")}/config.toml'`),
    bash(`rm -r '${machine.family("config")}'`),
    bash("nxthooks disable secret-scan"),
  ];
  for (const call of guarded) assert.equal(await decision(call), "ask", JSON.stringify(call));
  const read = {
    tool_name: "Read",
    tool_input: { file_path: `${machine.folder("config")}/config.toml` },
  };
  for (const call of [read, write("src/nxt.ts"), bash("cp .nxt/hooks.toml copy.toml")]) {
    assert.equal(await decision(call), undefined, JSON.stringify(call));
  }
});

Deno.test("self-guard asks before a change to a harness's wiring or its switches", {
  ignore: Deno.build.os === "windows",
}, async () => {
  using box = new Sandbox({ homeName: "a [home] {b}" });
  box.env.CODEX_HOME = `${box.root}/codex`;
  box.write("~/.qwen/installation_id", "");
  Deno.symlinkSync(box.write("~/dotfiles/qwen.json", "{}"), `${box.home}/.qwen/settings.json`);
  const decision = async (call: Record<string, unknown>) =>
    (await box.native("before_tool", call)).answer?.hookSpecificOutput?.permissionDecision;
  const guarded = [
    write("~/.claude/settings.json"),
    write(".claude/settings.local.json"),
    write(`${box.root}/codex/config.toml`),
    write("~/dotfiles/qwen.json"),
    write("~/.pi/agent/extensions/nxthooks/index.ts"),
    write("~/.hermes/config.yaml"),
    bash("jq 'del(.hooks)' ~/.claude/settings.json > new && mv new ~/.claude/settings.json"),
    bash("rm -r ~/.config/opencode/plugins"),
  ];
  for (const call of guarded) assert.equal(await decision(call), "ask", JSON.stringify(call));
  const others = [
    write("~/.claude/CLAUDE.md"),
    write(".claude/commands/a.md"),
    bash("cp a.txt ~/.config"),
  ];
  for (const call of others) assert.equal(await decision(call), undefined, JSON.stringify(call));
});
