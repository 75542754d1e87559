import assert from "node:assert/strict";
import { parse } from "smol-toml";
import { gapsIn, Home, posixTest, theirGroup } from "./home.ts";
import { CODEX_CONFIG, CODEX_HOOKS, trustAll, trusted } from "./codex.ts";

posixTest("Codex: untrusted until approved, and approval covers our entries only", async () => {
  using home = new Home();
  home.write(CODEX_HOOKS, JSON.stringify({ hooks: { PreToolUse: [theirGroup("theirs")] } }));
  await home.install({ approve: false });
  assert.match(await home.gaps(), /^codex: our hooks are not trusted.*--approve/);
  assert.ok(!home.exists(CODEX_CONFIG));
  await home.install();
  await home.assertSound();
  assert.deepEqual(await trusted(home, "PreToolUse"), [await home.stanza("codex")]);
});

posixTest("Codex: install, upgrade and uninstall leave everybody's trust as it was", async () => {
  using home = new Home();
  home.write(CODEX_HOOKS, JSON.stringify({ hooks: { PreToolUse: [theirGroup("before")] } }));
  await trustAll(home);
  await home.install();
  home.editJson(
    CODEX_HOOKS,
    ({ hooks }) => void hooks.PreToolUse.push(theirGroup("after"), theirGroup("last")),
  );
  await trustAll(home);
  home.editJson(
    CODEX_HOOKS,
    ({ hooks }) => void hooks.PreToolUse.push(theirGroup("never trusted")),
  );
  home.write(
    CODEX_CONFIG,
    `${home.read(CODEX_CONFIG)}\n# about the interface\n[tui]\nanimations = false\n`,
  );
  const files = [home.read(CODEX_HOOKS), home.read(CODEX_CONFIG)];

  await home.install({ approve: false, program: home.program("9.0.0") });
  assert.deepEqual([home.read(CODEX_HOOKS), home.read(CODEX_CONFIG)], files);
  await home.uninstall();
  assert.deepEqual(await trusted(home, "PreToolUse"), ["before", "after", "last"]);
  assert.equal(Object.keys(parse(home.read(CODEX_CONFIG)).hooks.state).length, 3);
  assert.match(home.read(CODEX_CONFIG), /\n\n# about the interface\n\[tui\]/);
});

posixTest("Codex: a hook that the user switched off stays off, and verify says so", async () => {
  using home = new Home().with("codex");
  await home.install();
  home.write(
    CODEX_CONFIG,
    home.read(CODEX_CONFIG).replace(/pre_tool_use:0:0"\]\n/, "$&enabled = false\n"),
  );
  assert.match(gapsIn(await home.install()), /our PreToolUse hooks are switched off/);
});

posixTest(
  "Codex: a stale hash is replaced on approval, and comes back with uninstall",
  async () => {
    using home = new Home().with("codex");
    home.write(
      CODEX_CONFIG,
      `[hooks.state]\n\n[hooks.state.'${
        home.path(CODEX_HOOKS)
      }:stop:0:0'] # old\ntrusted_hash = "x"\n`,
    );
    const before = home.tree();
    assert.equal(gapsIn(await home.install()), "");
    await home.uninstall();
    assert.deepEqual(home.tree(), before);
  },
);

posixTest("Codex: trust written inline is not touched", async () => {
  using home = new Home();
  const text = 'hooks = { state = { x = { trusted_hash = "y" } } }\n';
  home.write(CODEX_CONFIG, text);
  assert.match(gapsIn(await home.install()), /config.toml: .*cannot be edited safely; use \/hooks/);
  assert.equal(home.read(CODEX_CONFIG), text);
});

posixTest(
  "Codex: a linked CODEX_HOME is resolved in the key, and a linked ~/.codex is not",
  async () => {
    using home = new Home();
    home.write("~/real/auth.json", "{}");
    Deno.symlinkSync(home.path("~/real"), home.path("~/.codex"));
    await home.install();
    assert.ok(home.read(CODEX_CONFIG).includes(`"${home.home}/.codex/hooks.json:stop:0:0"`));
    home.env.CODEX_HOME = home.path("~/.codex");
    await home.install();
    assert.ok(home.read(CODEX_CONFIG).includes(`"${home.home}/real/hooks.json:stop:0:0"`));
  },
);

posixTest("Hermes: not enabled until approved, and then only one line is added", async () => {
  using home = new Home();
  const text = "# mine\nplugins:\n  enabled:\n  - other   # why\nmodel:    x\n";
  home.write("~/.hermes/config.yaml", text);
  await home.install({ approve: false });
  assert.match(await home.gaps(), /^hermes: the plugin is not enabled.*--approve/);
  await home.install();
  assert.equal(home.read("~/.hermes/config.yaml"), text.replace("model", "  - nxthooks\nmodel"));
  await home.assertSound();
});

posixTest("Hermes: a name that the user listed stays listed", async () => {
  using home = new Home();
  home.write("~/.hermes/config.yaml", "plugins: {enabled: [nxthooks]}\n");
  const before = home.tree();
  assert.equal(gapsIn(await home.install({ approve: false })), "");
  await home.uninstall();
  assert.deepEqual(home.tree(), before);
});

posixTest(
  "Codex: a linked ~/.codex stays trusted while CODEX_HOME names another profile",
  async () => {
    using home = new Home();
    home.write("~/dotfiles/codex/auth.json", "{}");
    Deno.symlinkSync(home.path("~/dotfiles/codex"), home.path("~/.codex"));
    await home.install();
    home.env.CODEX_HOME = home.path("~/work");
    const config = home.read(CODEX_CONFIG);
    await home.install();
    assert.equal(home.read(CODEX_CONFIG), config);
  },
);

posixTest(
  "Codex: a config.toml that does not parse is named by line, and never quoted",
  async () => {
    using home = new Home();
    home.write(CODEX_CONFIG, 'token = "private"\nmodel = gpt\n');
    const gaps = gapsIn(await home.install());
    assert.match(gaps, /^codex: .*config.toml: line 2 has bad TOML [^\n]*$/);
    assert.doesNotMatch(gaps, /private/);
  },
);
