// Settings that install cannot replace: made by Nix, or mounted by themselves into a container.
import assert from "node:assert/strict";
import { HARNESS_IDS } from "../../src/harnesses/mod.ts";
import { PROGRAM } from "../support/sandbox.ts";
import { CODEX_CONFIG, CODEX_HOOKS, trusted } from "./codex.ts";
import { gapsIn, Home, posixTest, theirGroup } from "./home.ts";

const CLAUDE = "~/.claude/settings.json";

posixTest("what --print gives for every harness is accepted as read-only files", async () => {
  using home = new Home();
  const files = await home.print({ harnesses: HARNESS_IDS, approve: true });
  assert.deepEqual(Object.keys(home.tree()), [""]);
  for (const { path, text } of files) home.write(path, text, 0o555);
  const { steps, findings } = await home.install({ harnesses: HARNESS_IDS, approve: false });
  assert.equal(gapsIn({ findings }), "");
  assert.deepEqual(steps.filter((step) => files.some(({ path }) => path === step.path)), []);
});

posixTest("read-only settings point to --print, which holds nothing of the user's", async () => {
  using home = new Home();
  const theirs = { hooks: { PreToolUse: [theirGroup("their-guard")] } };
  const declare = (path, text) => {
    if (home.exists(path)) Deno.removeSync(home.path(path));
    home.write(path, text, 0o444);
  };
  declare(CODEX_HOOKS, JSON.stringify(theirs));
  declare(CODEX_CONFIG, 'model = "theirs"\n');
  assert.match(gapsIn(await home.install()), /read-only -> .*install --print --harnesses codex/);

  const [entries, approval] = await home.print({ approve: true });
  assert.doesNotMatch(entries.text + approval.text, /their/);
  const { hooks } = JSON.parse(entries.text);
  hooks.PreToolUse.unshift(...theirs.hooks.PreToolUse);
  declare(CODEX_HOOKS, JSON.stringify({ hooks }));
  assert.match(gapsIn(await home.install()), /config.toml: .*install --print --approve/);
  declare(CODEX_CONFIG, `model = "theirs"\n${approval.text}`);
  assert.equal(gapsIn(await home.install()), "");
  assert.match((await trusted(home, "PreToolUse")).join(), /^NXT=/);
});

posixTest("--print gives one file alone on standard output", async () => {
  using home = new Home();
  const { code, stdout, stderr } = await home.run(["install", "--print", "--harnesses", "gemini"]);
  assert.equal(code, 0);
  assert.match(JSON.parse(stdout).hooks.BeforeTool[0].hooks[0].command, /gemini-dispatch/);
  assert.match(stderr, /\.gemini\/settings\.json/);
});

const canMount = Deno.build.os === "linux" &&
  new Deno.Command("sh", { args: ["-c", "unshare -rm true"] }).outputSync().success;

Deno.test(
  "a file that is mounted by itself is written in place",
  { ignore: !canMount },
  async () => {
    using home = new Home();
    const original = '{ "model": "theirs" }\n';
    const [outside, mounted] = [home.write("outside.json", original), home.write(CLAUDE, "")];
    const run = (options, ...args) => {
      const script = `mount --bind -o ${options} "$0" "$1" && shift && exec "$@"`;
      return home.exec([
        "unshare",
        "-rm",
        "sh",
        "-c",
        script,
        outside,
        mounted,
        ...PROGRAM,
        ...args,
      ]);
    };
    const refused = await run("ro", "install");
    assert.match(
      refused.stderr,
      /settings\.json: Read-only[^]*install --print --harnesses claude-code/,
    );
    assert.equal((await run("rw", "install")).code, 0);
    assert.match(home.read(outside), /NXT=hooks/);
    assert.equal((await run("rw", "uninstall")).code, 0);
    assert.equal(home.read(outside), original);
  },
);
