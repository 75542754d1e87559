import assert from "node:assert/strict";
import { posixTest } from "../install/home.ts";
import { Sandbox } from "../support/sandbox.ts";
import { command, pluginHooks, reasonIn, Repository, rule, run, says } from "./support.ts";

const pluginSays = (words) => ({
  "hooks/hooks.json": pluginHooks(command(`echo ${words} >&2; exit 2`)),
});
const listing = (...plugins) => ({
  ".claude-plugin/marketplace.json": JSON.stringify({ plugins }),
});

posixTest("an update of all collections trusts no pin that a clone brought", async () => {
  using box = new Sandbox();
  const ours = await Repository.create(box, "ours", says("ours"));
  const theirs = await Repository.create(box, "theirs", says("theirs"));
  const commit = await theirs.head();
  const pinTheirs = () =>
    box.write(
      ".nxt/collections.toml",
      `[[collection]]\nname = "ours"\nsource = "${theirs.path}"\ncommit = "${commit}"\n`,
    );
  pinTheirs();
  assert.match(await run(box, ["update", "--yes"]), /not trusted.*`nxthooks trust`/);
  assert.equal(await reasonIn(box), "");

  await run(box, ["remove", "ours"]);
  const added = await run(box, ["add", "--project", "--yes", ours.path]);
  assert.match(added, /A teammate needs .*ours too[^]*Commit \.nxt\/collections\.toml/);
  pinTheirs();
  await run(box, ["update", "--yes"]);
  assert.equal(await reasonIn(box), "ours");
  await run(box, ["update", "--project", "--yes"]);
  assert.equal(await reasonIn(box), "theirs");
});

posixTest("a plugin in another repository follows its marketplace's entry", async () => {
  using box = new Sandbox();
  const url = `file://${box.root}/plugin`;
  const entry = (more = {}) => ({ name: "guard", source: { source: "url", url, ...more } });
  const plugin = await Repository.create(box, "plugin", {
    ...pluginSays("first"),
    ...listing(entry(), { ...entry(), name: "other" }),
  });
  const shop = await Repository.create(box, "shop", listing(entry({ sha: await plugin.head() })));
  await run(box, ["add", "--project", "--yes", shop.path]);
  const second = await plugin.commit(pluginSays("second"));
  assert.match(await run(box, ["update", "--yes"]), /up to date/);
  await shop.commit(listing(entry({ sha: second })));
  await run(box, ["update", "--yes"]);
  assert.equal(await reasonIn(box), "second");

  await shop.commit(listing(entry()));
  await run(box, ["update", "--yes"]);
  await plugin.commit(pluginSays("forced"), "--amend");
  assert.match(await run(box, ["update", "--yes"], { code: 1 }), /history was rewritten/);
  await plugin.git("reset", "-q", "--hard", second);

  using mate = new Sandbox();
  mate.write(".nxt/collections.toml", box.read(".nxt/collections.toml"));
  Deno.renameSync(shop.path, `${shop.path}-gone`);
  await run(mate, ["trust", "--yes"]);
  assert.equal(await reasonIn(mate), "second");
});

posixTest("a review names what will not guard, and a moved source is followed", async () => {
  using box = new Sandbox();
  const guards = await Repository.create(box, "guards", {
    ...says("first"),
    "hooks.d/quiet.toml": rule(
      "quiet",
      'ask = "Sure?"\npolicy = "shadow"\nexamples.match = ["ls"]',
    ),
    "hooks.d/off.toml": rule("off", 'block = "No."\nenabled = false'),
  });
  Deno.symlinkSync("nowhere.toml", `${guards.path}/hooks.d/lost.toml`);
  await guards.commit();
  const added = await run(box, ["add", "--yes", guards.path]);
  assert.match(added, /guards\/off .*\(off\) blocks.*\nguards\/quiet .*\(shadow\) asks/);
  assert.match(added, /The link hooks\.d\/lost\.toml leads to no file/);
  assert.doesNotMatch(added, /not committed/);
  assert.match(await run(box, ["test", "guards"]), /ok +guards\/quiet/);

  guards.write(says("second"));
  assert.match(await run(box, ["update"]), /not committed, as to hooks\.d\/guard\.toml/);
  await guards.git("rm", "-q", "hooks.d/quiet.toml");
  await guards.commit();
  const moved = `${box.root}/moved`;
  Deno.renameSync(guards.path, moved);
  await run(box, ["update", "--yes"], { code: 1 });
  assert.equal(await reasonIn(box), "first");
  const updated = await run(box, ["update", "guards", "--source", moved, "--yes"]);
  assert.match(updated, /No longer in it: guards\/quiet\n/);
  assert.equal(await reasonIn(box), "second");
  assert.match(await run(box, ["stats", "--hook", "guards"]), /guards\/guard +2 +2/);
});

posixTest("a repository with SHA-256 ids is pinned", async () => {
  using box = new Sandbox();
  const guards = new Repository(box, `${box.root}/guards`);
  guards.write(says("long"));
  await guards.git("init", "-q", "--object-format=sha256");
  const commit = await guards.commit();
  assert.equal(JSON.parse(await run(box, ["add", "--yes", "--json", guards.path])).commit, commit);
  assert.equal(await reasonIn(box), "long");
});

posixTest("the review and check name a plugin's scripts that cannot start", async () => {
  using box = new Sandbox();
  const names = ["crlf.sh", "plain.sh", "broken.sh", "sound.sh"];
  const plugin = await Repository.create(box, "plugin", {
    ".claude-plugin/plugin.json": JSON.stringify({ dependencies: ["base", { name: "more" }] }),
    "hooks/hooks.json": pluginHooks(...names.map((it) => command(`\${CLAUDE_PLUGIN_ROOT}/${it}`))),
    "crlf.sh": "#!/bin/sh\r\nexit 2\r\n",
    "plain.sh": "exit 2\n",
    "broken.sh": "#!/bin/sh\nif true; then\n",
    "sound.sh": "#!/bin/sh\ntouch ~/ran\n",
  });
  const added = await run(box, ["add", "--yes", plugin.path]);
  assert.match(added, /depends on are not added: base, more/);
  assert.match(added, /crlf\.sh has Windows line[^]*plain\.sh is not executable[^]*not parse/);
  assert.doesNotMatch(added, /sound cannot start/);
  assert.match(await run(box, ["check"], { code: 1 }), /Errors: 3\./);
  assert(!box.exists("~/ran"));

  await plugin.commit({ "hooks/hooks.json": JSON.stringify({ PreToolUse: [] }) });
  assert.match(await run(box, ["update", "--yes"], { code: 1 }), /must stand under "hooks"/);
});

posixTest("a teammate whose pinned commit is gone is told the way on", async () => {
  using box = new Sandbox();
  const { path } = await Repository.create(box, "guards", says("rewritten"));
  box.write(
    ".nxt/collections.toml",
    `[[collection]]\nname = "guards"\nsource = "${path}"\ncommit = "${"a".repeat(40)}"\n`,
  );
  const refusal = await run(box, ["trust", "--yes"], { code: 1 });
  assert.match(refusal, /has no commit a{40}.*`nxthooks update guards --force`/);
  await run(box, ["update", "guards", "--force", "--yes"]);
  assert.equal(await reasonIn(box), "rewritten");
});
