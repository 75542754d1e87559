// A guard gives its verdict wherever, and however, it is started.
import assert from "node:assert/strict";
import { Home } from "../install/home.ts";
import { bash, Sandbox, write } from "../support/sandbox.ts";

const posix = { ignore: Deno.build.os === "windows" };
const decisionOf = (stdout) => JSON.parse(stdout).hookSpecificOutput.permissionDecision;

Deno.test("the wired command answers from a deleted folder", posix, async () => {
  using home = new Home().with("claude-code");
  home.hook("h", { block: "No." });
  assert.equal((await home.run(["install"])).code, 0);
  const { hooks } = JSON.parse(home.read("~/.claude/settings.json"));
  const stdin = JSON.stringify({ cwd: home.path("gone"), ...bash("ls") });
  for (const after of [":", 'mkdir "$PWD"']) {
    home.write("gone/file", "");
    const line = `cd gone && rm -r "$PWD" && ${after} && ${hooks.PreToolUse[0].hooks[0].command}`;
    assert.equal(decisionOf((await home.exec(["bash", "-c", line], { stdin })).stdout), "deny");
  }
});

Deno.test(
  "the shim answers with no HOME, and with variables that are not UTF-8",
  posix,
  async () => {
    using home = new Home().with("claude-code");
    home.hook("h", { script: "echo No. >&2; exit 2" });
    assert.equal((await home.run(["install"])).code, 0);
    const stdin = JSON.stringify({ cwd: home.project, ...bash("ls") });
    for (
      const change of ["unset HOME", "HOME=", `export CLAUDE_PROJECT_DIR="$(printf '/\\377')"`]
    ) {
      const line = `${change}; ${home.runtimeRoot}/bin/cc-dispatch.sh before_tool`;
      const { stdout } = await home.exec(["sh", "-c", line], { stdin });
      assert.equal(JSON.parse(stdout).hookSpecificOutput.permissionDecisionReason, "No.", change);
    }
  },
);

Deno.test("byte order marks before a payload are read past", async () => {
  using box = new Sandbox();
  box.hook("h", { commands: ["deploy"], block: "No." });
  for (const [command, verdict] of [["deploy", "block"], ["ls", "allow"]]) {
    const stdin = `\ufeff\ufeff${JSON.stringify({ cwd: box.project, ...bash(command) })}\r\n`;
    assert.equal((await box.dispatch("before_tool", {}, { stdin })).verdict, verdict);
  }
});

Deno.test("a project's own guards hold whatever the project is called", posix, async () => {
  using box = new Sandbox();
  const rule =
    '[[hook]]\nname = "p"\nevents = ["before_tool"]\npaths = ["db/**"]\nsource = "g.sh"\n';
  const names = ["a\nb", "50%#?", "[id]{a,b}(c)!", `it's "$x" \`y\` \\z `, "é".repeat(127), "C:"];
  for (const name of names) {
    const cwd = `${box.root}/${name}`;
    Deno.mkdirSync(`${cwd}/.git`, { recursive: true });
    Deno.mkdirSync(`${cwd}/.nxt/hooks.d`, { recursive: true });
    Deno.writeTextFileSync(`${cwd}/.nxt/hooks.d/p.toml`, rule);
    Deno.writeTextFileSync(`${cwd}/.nxt/hooks.d/g.sh`, "echo No. >&2; exit 2\n");
    assert.equal((await box.run(["trust", "--yes"], { cwd })).code, 0, name);
    const payload = { cwd, session_id: name, ...write(`${cwd}/db/1.sql`) };
    assert.equal((await box.dispatch("before_tool", payload, { cwd })).reason, "No.", name);
  }
});

Deno.test("the log of Deno's code cache does not stay large", posix, async () => {
  using home = new Home().with("claude-code");
  assert.equal((await home.run(["install"])).code, 0);
  const { hooks } = JSON.parse(home.read("~/.claude/settings.json"));
  const stdin = JSON.stringify({ cwd: home.project, ...bash("ls") });
  for (let calls = 0; calls < 3; calls++) {
    const { stderr } = await home.exec(["sh", "-c", hooks.PreToolUse[0].hooks[0].command], {
      stdin,
    });
    assert.equal(stderr, "");
  }
  const version = `${home.runtimeRoot}/versions/${home.read(`${home.runtimeRoot}/current`).trim()}`;
  const sizeOf = (name) => Deno.statSync(`${version}/cache/${name}`).size;
  assert(sizeOf("v8_code_cache_v2") > 500_000 && sizeOf("v8_code_cache_v2-wal") < 100_000);
});
