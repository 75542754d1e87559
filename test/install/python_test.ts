import assert from "node:assert/strict";
import { CODEX_HOOKS, trustAll, trusted } from "./codex.ts";
import { gapsIn, Home, linesIn, posixTest, theirGroup } from "./home.ts";
import { installPython } from "./python_home.ts";

const CLAUDE = "~/.claude/settings.json";

function furnished() {
  const home = new Home().with("opencode", "pi");
  const theirs = JSON.stringify({ hooks: { PreToolUse: [theirGroup("first")] } }, null, 2);
  for (const path of [CLAUDE, CODEX_HOOKS]) home.write(path, theirs);
  home.write("~/.hermes/config.yaml", "plugins:\n  enabled: [nxthooks]\n");
  return home;
}

const commands = (home, path, native) =>
  home.json(path).hooks[native].flatMap(({ hooks }) => hooks).map((it) => it.command);

posixTest(
  "taking over replaces each stanza and plugin in place, and carries Codex's trust",
  async () => {
    using home = furnished();
    await installPython(home);
    for (const path of [CLAUDE, CODEX_HOOKS]) {
      home.editJson(path, ({ hooks }) => void hooks.PreToolUse.push(theirGroup("last")));
    }
    await trustAll(home);
    assert.match(
      await home.gaps(),
      /holds the Python NxtHooks[^]*opencode: .*written by another version/,
    );

    const outcome = await home.install({ approve: false });
    assert.match(linesIn(outcome), /takeover: .*side by side.*`order`/);
    assert.deepEqual(commands(home, CLAUDE, "PreToolUse"), [
      "first",
      await home.stanza("claude-code"),
      "last",
    ]);
    assert.deepEqual(await trusted(home, "PreToolUse"), [
      "first",
      await home.stanza("codex"),
      "last",
    ]);
    assert.deepEqual(await trusted(home, "SessionEnd"), [
      await home.stanza("codex", "session_end"),
    ]);
    // The events that it never wired are new to Codex.
    assert.match(gapsIn(outcome), /^codex: our PermissionRequest, [^\n]* are not trusted[^\n]*$/);
    assert.ok(!home.exists("~/.pi/agent/extensions/nxthooks/VERSION"));
    assert.doesNotMatch(linesIn(await home.install()), /takeover/);
    await home.assertSound();
  },
);

posixTest("an old stanza that was not trusted does not become so", async () => {
  using home = furnished();
  await installPython(home);
  await home.install({ approve: false });
  assert.deepEqual(await trusted(home, "PreToolUse"), []);
});

for (const root of ["~/.local/share/nxt/hooks", "~/.local/old-root"]) {
  posixTest(`sessions that are running reach us through the old entrances in ${root}`, async () => {
    using home = furnished();
    await installPython(home, home.path(root));
    const [, oldStanza] = commands(home, CODEX_HOOKS, "PreToolUse");
    await home.install();
    await home.assertSound();
    assert.match(
      (await home.shell(oldStanza)).stdout,
      /dispatch --harness codex --out native before_tool/,
    );
    const { stdout } = await home.exec([
      "python3",
      home.path(`${root}/lib/run_nxthooks.py`),
      "dispatch",
      "a b",
    ]);
    assert.match(stdout, / dispatch a b\n$/);
    assert.ok(home.exists(`${root}/lib/nxthooks/adapters/nlm-session-start.py`));
  });
}

for (const takeOver of [true, false]) {
  posixTest(
    `uninstall removes all of the Python version, ${takeOver ? "after" : "without"} a takeover`,
    async () => {
      using home = furnished();
      const before = home.tree();
      await installPython(home);
      if (takeOver) await home.install();
      await home.uninstall();
      assert.deepEqual(home.tree(), before);
    },
  );
}

posixTest("a script that the user added or edited among its files stays", async () => {
  using home = furnished();
  await installPython(home);
  const mine = [
    `${home.runtimeRoot}/lib/nxthooks/adapters/mine.py`,
    "~/.local/share/nxt/grep/bin/nxtgrep-hook.py",
  ];
  for (const path of mine) home.write(path, "mine");
  await home.install();
  await home.uninstall();
  assert.deepEqual(mine.map((path) => home.read(path)), ["mine", "mine"]);
});

posixTest("the oldest marker is known, and a root in installed-roots is unwired", async () => {
  using home = new Home();
  const old = home.path("~/old");
  const command = `NXTHOOKS_MANAGED=1 sh "${old}/bin/cc-dispatch.sh" before_tool`;
  home.write(CLAUDE, JSON.stringify({ hooks: { PreToolUse: [theirGroup(command)] } }));
  for (const name of ["bin/cc-dispatch.sh", "lib/run_nxthooks.py"]) {
    home.write(`${old}/${name}`, "old");
  }
  home.write("~/.config/nxt/hooks/installed-roots", `${old}\n`);
  await home.install();
  assert.deepEqual(commands(home, CLAUDE, "PreToolUse"), [await home.stanza("claude-code")]);
  await home.uninstall();
  assert.deepEqual(Object.keys(home.tree(old)), [""]);
});
