import assert from "node:assert/strict";
import { sha256 } from "../../src/system/hash.ts";
import { Home, posixTest } from "./home.ts";

const LEDGER = "~/.local/state/nxt/projections.jsonl";
const OTHER =
  '{"op": "wire", "component": "grep", "version": "1", "harness": "codex", "file": "/f", "slot": "/s", "x": 1}';
const records = (home) => home.read(LEDGER).trim().split("\n").map((line) => JSON.parse(line));

posixTest(
  "each slot is recorded in the shared format, and points at what it describes",
  async () => {
    using home = new Home().with("opencode", "hermes");
    home.write("~/.claude/settings.json", '{"b": "é", "a": 1}');
    await home.install();
    assert.equal(Deno.statSync(home.path(LEDGER)).mode & 0o777, 0o600);
    const [stanza, file, folder] = ["claude-code", "opencode", "hermes"].map((id) =>
      records(home).find((it) => it.harness === id)
    );
    assert.deepEqual(Object.keys(stanza), Object.keys(stanza).sort());
    assert.deepEqual([stanza.form, file.form, folder.form], [
      "env-prefix",
      "comment-line",
      "marker-file",
    ]);

    const { command } = stanza.slot.split("/").slice(1).reduce(
      (inner, key) => inner[key],
      home.json(stanza.file),
    );
    assert.equal(stanza.own_sha256, await sha256(command.replace(/^\S+ /, "")));
    assert.equal(stanza.marker.replace("nxt:", "NXT="), command.split(" ")[0]);
    assert.equal(stanza.foreign_sha256_after, await sha256('{"a":1,"b":"é"}'));
    assert.equal(stanza.runtime, `${home.runtimeRoot}/bin/cc-dispatch.sh`);
    assert.equal(
      file.own_sha256,
      await sha256(home.read(file.file).replace(`// ${file.marker}\n`, "")),
    );
    assert.ok(home.read(folder.file).startsWith(`${folder.marker}\nsource=${folder.own_sha256}\n`));
  },
);

posixTest("other components' records outlive uninstall", async () => {
  using home = new Home().with("claude-code");
  home.write(LEDGER, OTHER);
  await home.install();
  await home.uninstall();
  assert.ok(home.read(LEDGER).startsWith(`${OTHER}\n`));
  const count = (op) =>
    records(home).filter((record) => record.component === "hooks" && record.op === op).length;
  assert.deepEqual([count("wire") > 0, count("unwire")], [true, count("wire")]);
});

posixTest("a line that cannot be read is a gap, and is never dropped", async () => {
  using home = new Home();
  home.write(LEDGER, `${OTHER}\n{"op": "wi`);
  await home.install();
  assert.match(await home.gaps(), /^ledger: .*line 2 cannot be read[^\n]*$/);
  await home.uninstall();
  assert.match(home.read(LEDGER), /\n\{"op": "wi\n/);
});

posixTest("install and uninstall in a copy of a home leave the original wired", async () => {
  using home = new Home().with("claude-code", "codex", "pi");
  using copy = new Home();
  await home.install();
  const before = home.tree();
  await home.exec(["cp", "-RPp", `${home.home}/.`, copy.home]);
  await copy.install();
  await copy.assertSound();
  await copy.uninstall();
  assert.deepEqual(home.tree(), before);
  assert.doesNotMatch(copy.read("~/.claude/settings.json") ?? "", /NXT=/);
});
