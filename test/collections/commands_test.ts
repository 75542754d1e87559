import assert from "node:assert/strict";
import { loadDirectory } from "../../src/directory/load.ts";
import { readDirectory } from "../../src/directory/read.ts";
import { remove } from "../../src/system/files.ts";
import { Home, posixTest } from "../install/home.ts";
import { Sandbox } from "../support/sandbox.ts";
import { command, pluginHooks, reasonIn, Repository, rule, run, says } from "./support.ts";

posixTest("a team shares a collection, and only a reviewed commit ever runs", async () => {
  using ann = new Sandbox();
  using bob = new Sandbox();
  const guards = await Repository.create(ann, "guards", says("first"));
  const first = await guards.head();
  const api = await Repository.create(ann, "api", {});
  const web = await Repository.create(ann, "web", {});
  for (const { path: cwd } of [api, web]) {
    await run(ann, ["add", "--project", "--yes", `file://${guards.path}`], { cwd });
    assert.equal(await reasonIn(ann, cwd), "first");
  }
  assert.equal(await reasonIn(ann), "");
  await api.commit();
  const second = await guards.commit(says("second"));

  const clone = new Repository(bob, bob.project);
  await clone.git("clone", "-q", api.path, ".");
  assert.equal(await reasonIn(bob), "");
  assert.match(await run(bob, ["trust"], { code: 1 }), /\+block = "first"/);
  assert.equal(await reasonIn(bob), "");
  await run(bob, ["trust", "--yes"]);
  assert.equal(await reasonIn(bob), "first");
  assert.match(await run(bob, ["list"]), new RegExp(`guards/guard .*guards#${first.slice(0, 12)}`));
  const { hooks } = JSON.parse((await bob.run(["verify", "--json"])).stdout);
  assert.partialDeepStrictEqual(hooks.find(({ name }) => name === "guards/guard"), {
    tier: "project",
    commit: first,
    collection: { name: "guards", source: `file://${guards.path}` },
  });

  const difference = /changed: hooks\.d\/guard\.toml[^]*-block = "first"\n\+block = "second"/;
  assert.match(await run(ann, ["update"], { cwd: api.path, code: 1 }), difference);
  assert.equal(await reasonIn(ann, api.path), "first");
  await run(ann, ["update", "guards", "--yes"], { cwd: api.path });
  assert.deepEqual([await reasonIn(ann, api.path), await reasonIn(ann, web.path)], [
    "second",
    "first",
  ]);
  await api.commit();
  await clone.git("pull", "-q");
  assert.equal(await reasonIn(bob), "first");
  assert.match(await run(bob, ["trust", "--yes"]), difference);

  await guards.commit(says("forced"), "--amend");
  assert.match(
    await run(bob, ["update", "--yes"], { code: 1 }),
    new RegExp(`guards stays at commit ${second.slice(0, 12)}.*rewritten`),
  );
  Deno.renameSync(guards.path, `${guards.path}-moved`);
  assert.match(await run(bob, ["update", "--yes"], { code: 1 }), /git cannot fetch it/);
  await run(bob, ["trust"]);
  assert.equal(await reasonIn(bob), "second");
  Deno.renameSync(`${guards.path}-moved`, guards.path);
  await run(bob, ["update", "--yes", "--force"]);
  assert.equal(await reasonIn(bob), "forced");

  await run(bob, ["remove", "guards"]);
  assert.deepEqual([await reasonIn(bob), bob.exists(".nxt")], ["", false]);
});

posixTest("nothing of a collection runs, or is kept, before the user agrees", async () => {
  using box = new Home();
  const typed = `Deno.writeTextFileSync(${JSON.stringify(box.path("ran"))}, "");
    export default { event: "PreToolUse", run: () => ({ decision: "deny", reason: "typed" }) };`;
  const source = await Repository.create(box, "guards", {
    "hooks.d/a.hook.ts": typed,
    "hooks.d/b.toml": rule("b\\u001b[2K\\nx", 'context = "a\\u001b[2Kb"'),
    "hooks.d/c\x1b[2K.txt": "hidden\r\x1b[2Kshown\n",
    "README.md": "Long prose.",
  });
  const shown = await run(box, ["add", source.path], { code: 1 });
  assert.match(shown, /guards\/a +\(typed\) +runs hooks\.d\/a\.hook\.ts[^]*pass --yes/);
  assert.deepEqual(["\x1b", "\r", "Long prose"].filter((text) => shown.includes(text)), []);
  await run(box, ["add", source.path, "--yes", "--dry-run"]);
  assert.deepEqual([box.exists("ran"), Object.keys(box.tree())], [false, [""]]);

  await run(box, ["add", source.path, "--yes"]);
  assert.equal(await reasonIn(box), "typed");
  await source.commit({ "hooks.d/a.hook.ts": "export default {" });
  assert.match(await run(box, ["update", "--yes"], { code: 1 }), /hooks\.d\/a\.hook\.ts: line 1/);
  assert.equal(await reasonIn(box), "typed");
});

posixTest("a collection replaces no hook, changes no setting, and costs one stamp", async () => {
  using box = new Sandbox();
  box.hook("guard", { block: "mine" });
  const stamps = async () =>
    Object.keys((await readDirectory(box.machine, box.project, { remember: false })).stamps).length;
  const before = await stamps();
  const off = "[policy]\nenabled = false\n[hooks.guard]\nenabled = false\n";
  const source = new Repository(box, `${box.root}/folder`);
  source.write({
    "guard.toml": rule("guard", 'context = "x"') + rule("secret-scan", 'block = "theirs"'),
    "before_tool/a.sh": "true",
    "config.toml": off,
    ".nxt/hooks.toml": off,
  });
  await run(box, ["add", source.path, "--yes"]);
  source.write({ "guard.toml": rule("secret-scan", 'block = "edited"') });
  assert.equal(await reasonIn(box), "theirs\n\nmine");
  const { hooks, problems } = await loadDirectory(box.machine);
  assert.equal(hooks.find(({ name }) => name === "secret-scan").tier, "builtin");
  assert.deepEqual([problems, await stamps()], [[], before + 1]);

  await run(box, ["disable", "folder/secret-scan"]);
  assert.equal(await reasonIn(box), "mine");
});

posixTest("add --project trusts its own pin, and nothing else that waits", async () => {
  using box = new Sandbox();
  const guards = await Repository.create(box, "guards", says("team"));
  box.write(".nxt/hooks.d/new.toml", rule("new", 'block = "unreviewed"'));
  const pins = `[[collection]]\nname = "other"\nsource = "x"\ncommit = "${await guards.head()}"\n`;
  box.write(".nxt/collections.toml", `\uFEFF${pins}`.replaceAll("\n", "\r\n"));
  await run(box, ["add", guards.path, "--project", "--yes"]);
  const { hooks, notice } = await loadDirectory(box.machine, box.project);
  assert.deepEqual(hooks.filter(({ tier }) => tier === "project").map(({ name }) => name), [
    "guards/guard",
  ]);
  assert.match(notice, /have changed/);
  assert.match(box.read(".nxt/collections.toml"), /name = "other"/);

  // The user's own pin of the same commit does not make it run twice.
  await run(box, ["add", guards.path, "--yes"]);
  const both = await loadDirectory(box.machine, box.project);
  assert.deepEqual([both.hooks.filter(({ collection }) => collection).length, both.problems], [
    1,
    [],
  ]);
});

posixTest("lost files are reported, and come back at the pinned commit", async () => {
  using box = new Sandbox();
  const guards = await Repository.create(box, "guards", says("first"));
  await run(box, ["add", guards.path, "--yes"]);
  assert.match(await run(box, ["add", guards.path]), /is there already/);
  await guards.commit(says("second"));
  await guards.git("tag", "v2");
  remove(`${box.machine.folder("state")}/collections`);
  const [problem] = (await loadDirectory(box.machine)).problems;
  assert.deepEqual([problem.severity, /nxthooks update guards/.test(problem.message)], [
    "error",
    true,
  ]);
  await run(box, ["update", "--yes"]);
  assert.equal(await reasonIn(box), "first");

  const pins = `${box.machine.folder("config")}/collections.toml`;
  const sound = box.read(pins);
  box.write(pins, `<<<<<<< HEAD\n${sound}`);
  assert.equal(await reasonIn(box), "first");
  assert.match(await run(box, ["remove", "guards"], { code: 1 }), /collections\.toml: line 1/);
  box.write(pins, sound);
  await run(box, ["add", `${guards.path}#v2`, "--yes"]);
  assert.equal(await reasonIn(box), "second");
  assert.match(await run(box, ["remove", "gaurds"], { code: 1 }), /Did you mean "guards"/);
});

posixTest("a marketplace's plugin runs on every harness, with its variables", async () => {
  using box = new Sandbox({ homeName: "it's a $home" });
  const market = await Repository.create(box, "market", {
    ".claude-plugin/marketplace.json": JSON.stringify({
      plugins: ["one", "two", "docs"].map((name) => ({ name, source: `./plugins/${name}` })),
    }),
    "plugins/one/hooks/hooks.json": pluginHooks(
      command("${CLAUDE_PLUGIN_ROOT}/no.sh", { args: ["${CLAUDE_PLUGIN_DATA}"] }),
      { type: "prompt", prompt: "Is it safe?" },
    ),
    "plugins/one/no.sh":
      '#!/bin/sh\ntest -d "$1" && cat "$CLAUDE_PLUGIN_ROOT/words" >&2 && exit 2\n',
    "plugins/one/words": "plugin",
    "plugins/two/hooks/hooks.json": pluginHooks(command("echo two >&2; exit 2")),
    "plugins/docs/README.md": "",
  });
  assert.match(await run(box, ["add", market.path], { code: 1 }), /--plugin NAME: one, two\n/);
  assert.match(
    await run(box, ["add", market.path, "--plugin", "one", "--yes"]),
    /one\/no +before_tool[^]*hook is left out: .*"prompt"/,
  );
  for (const harness of ["claude-code", "codex"]) {
    assert.equal(await reasonIn(box, box.project, harness), "plugin");
  }
});

posixTest("a plugin keeps its own name, and the commands that its `if` is for", async () => {
  using box = new Sandbox();
  const source = await Repository.create(box, "repository", {
    ".claude-plugin/plugin.json": JSON.stringify({ name: "careful" }),
    "hooks/hooks.json": pluginHooks(
      command("echo push >&2; exit 2", { if: "Bash(git push *)" }),
      command("echo list >&2; exit 2", { if: "Bash(ls:*)" }),
      command("exit 2", { if: "Bash(* main)" }),
    ),
  });
  assert.match(await run(box, ["add", source.path, "--yes"]), /left out: "if"[^]*Added careful/);
  assert.equal(await reasonIn(box), "list");
  await run(box, ["check", "--strict", "--harnesses", "codex"]);
});

posixTest("uninstall --purge-config takes the user's collections too", async () => {
  using box = new Home();
  const guards = await Repository.create(box, "guards", says("no"));
  await box.install();
  await run(box, ["add", guards.path, "--yes"]);
  await box.uninstall();
  assert.deepEqual(Object.keys(box.tree()), [""]);
});
