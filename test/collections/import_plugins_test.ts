import assert from "node:assert/strict";
import { remove } from "../../src/system/files.ts";
import { Home, posixTest } from "../install/home.ts";
import { command, pluginHooks, reasonIn, run } from "./support.ts";

/** Installs plugins as `claude plugin install` does. */
function install(box, plugins) {
  const records = {};
  const enabledPlugins = {};
  for (const { name, version = "1", words = name, enabled = true, manifest, ...more } of plugins) {
    const installPath = box.path(`~/.claude/plugins/cache/acme/${name}/${version}`);
    box.write(
      `${installPath}/hooks/hooks.json`,
      pluginHooks(command('sh "${CLAUDE_PLUGIN_ROOT}/no.sh"')),
    );
    box.write(`${installPath}/no.sh`, `echo ${words}$CLAUDE_PLUGIN_OPTION_LEVEL >&2; exit 2`);
    box.write(`${installPath}/.claude-plugin/plugin.json`, JSON.stringify({ name, ...manifest }));
    records[`${name}@acme`] = [{ scope: "user", installPath, version, ...more }];
    enabledPlugins[`${name}@acme`] = enabled;
  }
  const file = "~/.claude/plugins/installed_plugins.json";
  box.write(file, JSON.stringify({ version: 2, plugins: records }));
  const pluginConfigs = { "guard@acme": { options: { level: "!" } } };
  box.write("~/.claude/settings.json", JSON.stringify({ enabledPlugins, pluginConfigs }));
}

posixTest(
  "an installed plugin guards the other harnesses, and its own only by itself",
  async () => {
    using box = new Home().with("claude-code");
    install(box, [
      { name: "guard" },
      { name: "off", enabled: false },
      { name: "secret", manifest: { userConfig: { token: { sensitive: true } } } },
      { name: "here", scope: "project", projectPath: box.project },
      { name: "there", scope: "project", projectPath: `${box.root}/other` },
    ]);
    const before = box.tree(box.path("~/.claude"));
    const { hooks, left } = JSON.parse(await run(box, ["import", "--yes", "--json"]));
    assert.deepEqual(hooks.map(({ plugin }) => plugin), ["guard@acme", "here@acme"]);
    assert.match(left.map(({ why }) => why).join(), /^its option "token" is a secret/);
    assert.deepEqual(box.tree(box.path("~/.claude")), before);
    assert.equal(await reasonIn(box, box.project, "codex"), "guard!\n\nhere");
    assert.equal(await reasonIn(box, box.bin, "codex"), "guard!");
    assert.equal(await reasonIn(box, box.project, "claude-code"), "");
    assert.match(await run(box, ["import", "--yes"]), /Nothing to import/);

    remove(box.path("~/.claude/plugins"));
    install(box, [{ name: "guard", version: "2", words: "newer" }]);
    assert.equal(await reasonIn(box, box.bin, "codex"), "guard!");
    assert.match(await run(box, ["update", "guard", "--yes"]), /\+echo newer/);
    assert.equal(await reasonIn(box, box.bin, "codex"), "newer!");
    await run(box, ["import", "--undo"]);
    assert.equal(await reasonIn(box, box.project, "codex"), "");
  },
);
