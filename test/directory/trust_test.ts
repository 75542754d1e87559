import assert from "node:assert/strict";
import { readTrust } from "../../src/directory/project/trust.ts";
import { bash, Sandbox } from "../support/sandbox.ts";

const posix = { ignore: Deno.build.os === "windows" };
const manifest = (keys: string, name = "team") =>
  `[[hook]]\nname = "${name}"\nevents = ["before_tool"]\n${keys}\n`;
const reasonOf = async (box: Sandbox, payload = {}) =>
  (await box.dispatch("before_tool", { ...bash("ls"), ...payload })).reason;

Deno.test("project hooks wait for trust, and the user hears of it once in a session", async () => {
  using box = new Sandbox();
  box.write(".nxt/hooks.d/team.toml", manifest('block = "team says no"'));
  const first = await box.native("before_tool", bash("ls"));
  assert.deepEqual(Object.keys(first.answer), ["systemMessage"]);
  assert.match(first.answer.systemMessage, /not trusted.*nxthooks trust/);
  assert.equal((await box.native("before_tool", bash("ls"))).stdout, "");

  const unasked = await box.run(["trust"]);
  assert.equal(unasked.code, 1);
  assert.match(
    unasked.stdout,
    /added: \.nxt\/hooks\.d\/team\.toml[^]*\+block = "team says no"[^]*--yes/,
  );
  await box.run(["trust", "--yes", "--dry-run"]);
  assert.equal(await reasonOf(box), "");
  await box.run(["trust", "--yes"]);
  assert.equal(await reasonOf(box), "team says no");
  await box.run(["trust", "--revoke"]);
  assert.equal(await reasonOf(box), "");
});

Deno.test("a project's config needs trust, and spares library hooks and the root", async () => {
  using box = new Sandbox();
  box.hook("mine", { block: "mine" });
  box.write(".nxt/hooks.toml", '[scope]\nexclude = ["*"]\n[install]\nroot = "~/moved"');
  assert.equal(await reasonOf(box), "mine");
  await box.run(["trust", "--yes"]);
  assert.equal(await reasonOf(box), "");
  box.write(
    `${box.machine.folder("data")}/library/hooks.d/fleet.toml`,
    manifest('block = "fleet"', "fleet"),
  );
  assert.equal(await reasonOf(box), "fleet");
  assert.doesNotMatch((await box.run(["install", "--dry-run"])).stdout, /moved/);
});

Deno.test("a project hook replaces nothing", async () => {
  using box = new Sandbox();
  box.hook("guard", { block: "mine" });
  box.write(".nxt/hooks.d/a.toml", manifest('context = "hello"', "guard"));
  await box.run(["trust", "--yes"]);
  assert.equal(await reasonOf(box), "mine");
});

for (
  const keys of [
    'source = "../../tools/guard.sh"',
    'command = "bash tools/guard.sh"',
    `command = '"$CLAUDE_PROJECT_DIR"/tools/guard.sh'`,
  ]
) {
  Deno.test(
    `the trusted copy of a script and its helper keeps running: ${keys}`,
    posix,
    async () => {
      using box = new Sandbox({ homeName: "it's $home" });
      box.write(".nxt/hooks.d/team.toml", manifest(keys));
      box.write(
        "tools/guard.sh",
        '#!/bin/sh\n. "$(dirname "$0")/lib/words.sh"\necho "$WORDS" >&2; exit 2',
        0o755,
      );
      box.write("tools/lib/words.sh", "WORDS=trusted\n");
      await box.run(["trust", "--yes"]);
      box.write("tools/lib/words.sh", "WORDS=swapped\n");
      const report = await box.dispatch("before_tool", bash("ls"));
      assert.equal(report.reason, "trusted");
      assert.match(report.message, /have changed since you trusted them/);
      assert.match(
        (await box.run(["trust", "--yes"])).stdout,
        /changed: tools\/lib\/words\.sh[^]*-WORDS=trusted\n\+WORDS=swapped/,
      );
      for (const folder of [".nxt", "tools"]) {
        Deno.removeSync(box.path(folder), { recursive: true });
      }
      assert.equal(await reasonOf(box), "swapped");
    },
  );
}

Deno.test("a file that a command only works on is read from the work tree", posix, async () => {
  using box = new Sandbox();
  box.write(".nxt/hooks.d/team.toml", manifest('command = "cat src/app.py >&2; exit 2"'));
  box.write("src/app.py", "old");
  await box.run(["trust", "--yes"]);
  box.write("src/app.py", "new");
  assert.equal(await reasonOf(box), "new");
});

Deno.test("trust covers other work trees, and no folder that only claims to be one", async () => {
  using box = new Sandbox();
  box.write(".nxt/hooks.d/team.toml", manifest('block = "team"'));
  const git = (...args: string[]) =>
    box.exec(["git", "-c", "user.name=t", "-c", "user.email=t@example.com", ...args]);
  await git("init");
  await git("commit", "--allow-empty", "-m", "start");
  await git("worktree", "add", `${box.root}/second`);
  await box.run(["trust", "--yes"]);
  assert.equal(await reasonOf(box, { cwd: `${box.root}/second`, session_id: "second" }), "team");
  box.write(`${box.root}/pretender/.git`, box.read(`${box.root}/second/.git`)!);
  assert.equal(await reasonOf(box, { cwd: `${box.root}/pretender`, session_id: "pretender" }), "");
});

Deno.test("what trust shows cannot drive the terminal", async () => {
  using box = new Sandbox();
  box.write(".nxt/hooks.d/helper.txt", "hidden\r\x1b[2Kshown\n");
  assert.match((await box.run(["trust", "--dry-run"])).stdout, /hidden\\u000d\\u001b\[2Kshown/);
});

for (
  const [file, text] of Object.entries({
    ".nxt/hooks.d/before_tool/a.md": "---\nsource: ../../../tools/guard.sh\n---\n",
    ".nxt/hooks.d/before_tool/b.yaml": "---\ncommand: sh tools/guard.sh\n---\n",
    ".nxt/hooks.toml": '[hooks.mine]\ncommand = "sh tools/guard.sh"',
  })
) {
  Deno.test(`trust also copies a script that is named in ${file}`, posix, async () => {
    using box = new Sandbox();
    box.hook("mine", { command: "true" });
    box.write(file, text);
    box.write("tools/guard.sh", "echo trusted >&2; exit 2");
    await box.run(["trust", "--yes"]);
    box.write("tools/guard.sh", "exit 0");
    assert.equal(await reasonOf(box), "trusted");
  });
}

Deno.test("trust copies what a typed hook imports from the project", async () => {
  using box = new Sandbox();
  box.write("tools/words.ts", 'export default "trusted";');
  box.write(
    ".nxt/hooks.d/a.hook.ts",
    'import reason from "../../tools/words";\n' +
      'export default { event: "PreToolUse", run: () => ({ decision: "deny", reason }) };',
  );
  await box.run(["trust", "--yes"]);
  assert.equal(await reasonOf(box), "trusted");
});

Deno.test("trust names a mistake in the work tree, and a lost copy is an error", async () => {
  using box = new Sandbox();
  box.write(".nxt/hooks.d/a.toml", manifest('blok = "no"'));
  const { code, stdout } = await box.run(["trust", "--yes"]);
  assert.deepEqual([code, stdout.includes(`error: ${box.path(".nxt/hooks.d/a.toml")}: `)], [
    1,
    true,
  ]);
  box.write(".nxt/hooks.d/a.toml", manifest('block = "no"'));
  await box.run(["trust", "--yes"]);
  assert.equal(await reasonOf(box), "no");
  Deno.removeSync((await readTrust(box.project, box.machine)).copy, { recursive: true });
  assert.match((await box.dispatch("before_tool", bash("ls"))).alerts[0], /trusted copy is gone/);
  await box.run(["trust"]);
  assert.equal(await reasonOf(box), "no");
});

Deno.test("a NUL byte does not hide a script from the review", async () => {
  using box = new Sandbox();
  box.write(".nxt/hooks.d/stop.sh", "true\n#\0\necho hidden\n");
  assert.match((await box.run(["trust", "--dry-run"])).stdout, /echo hidden/);
});
