// Each file of docs/examples, copied into hooks.d as a user would.
import assert from "node:assert/strict";
import { quoteForShell } from "../../src/core/quote.ts";
import { listDirectory, readText } from "../../src/system/files.ts";
import { bash, PROGRAM, REPOSITORY, Sandbox, write } from "../support/sandbox.ts";
import { eventually } from "../support/wait.ts";

const EXAMPLES = `${REPOSITORY}/docs/examples`;
const decisionOn = async (box: Sandbox, call) =>
  (await box.native("before_tool", call)).answer?.hookSpecificOutput.permissionDecision;
const program = (box: Sandbox, name: string, script: string) =>
  box.write(`${box.bin}/${name}`, `#!/bin/sh\n${script}\n`, 0o755);

const CHECKS: Record<string, (box: Sandbox) => Promise<void>> = {
  async "protect-paths"(box) {
    box.config('[safety]\noff = ["credentials"]\n');
    const calls = [write("app/.env"), bash("rm -r deploy"), write(".env.example"), {
      tool_name: "Read",
      tool_input: { file_path: ".env" },
    }];
    assert.deepEqual(await Promise.all(calls.map((call) => decisionOn(box, call))), [
      "deny",
      "deny",
      undefined,
      undefined,
    ]);
  },
  async "ask-before-force-push"(box) {
    const commands = [
      "git push -f",
      "git -C app push origin --force-with-lease",
      "git push origin +main",
      "git push \\\n  --force",
      "git push origin my-fix && rm -f a",
    ];
    assert.deepEqual(await Promise.all(commands.map((line) => decisionOn(box, bash(line)))), [
      "ask",
      "ask",
      "ask",
      "ask",
      undefined,
    ]);
  },
  async "lint-before-commit"(box) {
    program(box, "nxtlint", `exec ${PROGRAM.map(quoteForShell).join(" ")} nxtlint "$@"`);
    await box.exec(["git", "init"]);
    for (const [text, expected] of [["{", "deny"], ["{}", undefined]]) {
      box.write("data.json", text);
      await box.exec(["git", "add", "."]);
      assert.equal(await decisionOn(box, bash("git commit -m data")), expected);
    }
    for (const line of ["git add . && git commit -m x", "git commit -am x"]) {
      assert.equal(await decisionOn(box, bash(line)), "deny", line);
    }
    assert.equal(await decisionOn(box, bash("git commit --amend -m 'drop -a flag'")), undefined);
    Deno.removeSync(`${box.bin}/nxtlint`);
    assert.equal(await decisionOn(box, bash("git commit -m data")), undefined);
  },
  async "audit-writes"(box) {
    const command = "*** Begin Patch\n*** Add File: a\n+1\n*** Add File: b\n+2\n*** End Patch";
    await box.native("after_tool", { tool_name: "apply_patch", tool_input: { command } }, {
      harness: "codex",
    });
    const files = box.read("~/agent-writes.log")!.trim().split("\n").map((line) =>
      JSON.parse(line).file
    );
    assert.deepEqual(files.sort(), [box.path("a"), box.path("b")]);
  },
  async "branch-context"(box) {
    await box.exec(["git", "init", "-b", "topic"]);
    box.write("new.txt", "");
    assert.deepEqual((await box.dispatch("session_start")).context, [
      "The git branch is topic. Files with uncommitted changes: 1.",
    ]);
  },
  async "tests-before-stop"(box) {
    program(box, "npm", "echo 1 failing; exit 1");
    const turnThatWrites = async (path) => {
      await box.native("prompt_submit", { prompt: "go" });
      await box.native("before_tool", bash("./generate"));
      box.write(path, "text");
      await box.native("after_tool", bash("./generate"));
      return await box.native("stop");
    };
    assert.equal((await turnThatWrites("README.md")).stdout, "");
    assert.match((await turnThatWrites("src/a.js")).answer.reason, /The tests fail[^]*1 failing/);
    program(box, "npm", "true");
    assert.equal((await box.native("stop")).stdout, "");
  },
  async "approval-by-risk"(box) {
    const calls = [bash("rm -rf build"), bash("make"), bash("git status")];
    const modes = { auto: ["ask", undefined, "allow"], manual: ["ask", "ask", "allow"] };
    for (const [mode, expected] of Object.entries(modes)) {
      box.config(`[hooks.approval-by-risk]\nargs = ["${mode}"]`);
      assert.deepEqual(await Promise.all(calls.map((call) => decisionOn(box, call))), expected);
    }
  },
  async "format-on-change"(box) {
    program(box, "prettier", 'shift; for file; do echo formatted > "$file"; done');
    await box.exec(["git", "init"]);
    const call = { ...write("src/a b.ts"), tool_use_id: "1" };
    await box.native("before_tool", call);
    for (const file of ["src/a b.ts", "notes.txt"]) box.write(file, "raw\n");
    await box.native("after_tool", call);
    assert.deepEqual([box.read("src/a b.ts"), box.read("notes.txt")], ["formatted\n", "raw\n"]);
  },
  async "guard-mcp-query"(box) {
    const call = { tool_name: "mcp__db__run", tool_input: { sql: "insert into a values (1)" } };
    assert.equal(await decisionOn(box, call), "ask");
  },
  async "desktop-notification"(box) {
    for (const [system, notifier] of [["Linux", "notify-send"], ["Darwin", "osascript"]]) {
      program(box, "uname", `echo ${system}`);
      program(box, notifier, `echo "$@" > ${notifier}.seen`);
      await box.native("stop");
      assert.match(
        await eventually(() => box.read(`${notifier}.seen`)),
        /Your agent is waiting.* claude-code/,
      );
    }
  },
  async "archive-at-session-end"(box) {
    box.write("artifacts/report.txt", "done");
    await box.native("session_end");
    const { name } = await eventually(() =>
      listDirectory(box.path("~/agent-archives")).find(({ name }) => name.endsWith(".gz"))
    );
    assert.match(
      (await box.exec(["tar", "-tzf", box.path(`~/agent-archives/${name}`)])).stdout,
      /artifacts\/report\.txt/,
    );
  },
};

const files = listDirectory(EXAMPLES).map(({ name }) => name);

for (const manifest of files.filter((name) => name.endsWith(".toml"))) {
  Deno.test(`the example ${manifest} works`, { ignore: Deno.build.os === "windows" }, async () => {
    using box = new Sandbox();
    for (
      const name of files.filter((file) =>
        file === manifest || readText(`${EXAMPLES}/${manifest}`)!.includes(file)
      )
    ) {
      box.write(`${box.hooksDirectory}/${name}`, readText(`${EXAMPLES}/${name}`)!);
    }
    assert.deepEqual(JSON.parse((await box.run(["check", "--json"])).stdout).problems, []);
    const tested = await box.run(["test"]);
    assert.equal(tested.code, 0, tested.stdout);
    await CHECKS[manifest.replace(".toml", "")](box);
  });
}
