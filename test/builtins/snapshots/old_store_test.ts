import assert from "node:assert/strict";
import { expire } from "../../../src/builtins/snapshots/expiry.ts";
import { readText } from "../../../src/system/files.ts";
import { REPOSITORY } from "../../support/sandbox.ts";
import { posixTest, Workshop } from "./support.ts";

function unpack(box) {
  const { store, project } = JSON.parse(
    readText(`${REPOSITORY}/test/fixtures/snapshots/store-0e7e050.json`),
  );
  const { folder } = box.store();
  box.sh(`git init -q; mkdir -p '${folder}/git/refs'`);
  for (const [root, files] of [[folder, store], [box.project, project]]) {
    for (const [name, text] of Object.entries(files)) {
      box.write(`${root}/${name}`, Uint8Array.fromBase64(text));
    }
  }
  const label = JSON.parse(box.read(`${folder}/store.json`));
  box.write(`${folder}/store.json`, JSON.stringify({ ...label, project: box.project }));
}

posixTest("a store of release 0e7e050 is listed whole, with no value, and is undone", async () => {
  using box = new Workshop();
  unpack(box);
  const { stdout } = await box.run(["snapshots", "--json"]);
  assert.doesNotMatch(stdout, /hunter2/);
  assert.deepEqual(JSON.parse(stdout).snapshots.map(({ call, files }) => [call, files.length]), [
    ["Bash rm --recursive; echo src new.txt", 3],
    ["Bash printf .env", 1],
    ["Write src/app.txt", 1],
  ]);

  await box.agentRuns("echo later > later.txt");
  await expire(box.store(), { graceMs: 0 });
  assert.doesNotMatch(box.read(`${box.store().folder}/log.jsonl`), /hunter2/);
  const look = () => box.sh("cat .env src/* *.txt 2>/dev/null | xargs");
  for (
    const expected of [
      "A=1 API_KEY=hunter2 made",
      "A=1 API_KEY=hunter2 two run",
      "A=1 two run",
      "A=1 one run",
    ]
  ) {
    assert.deepEqual((await box.undo()).left, {});
    assert.equal(look(), `${expected}\n`);
  }
  assert.equal(Deno.statSync(box.path("src/run.sh")).mode & 0o777, 0o750);
  assert.equal(await box.undo(), undefined);
});
