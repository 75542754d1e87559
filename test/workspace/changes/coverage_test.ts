import assert from "node:assert/strict";
import { namesIn } from "../../../src/system/files.ts";
import { findUndoGap } from "../../../src/workspace/changes/coverage.ts";
import { writeNote } from "../../../src/workspace/changes/notes.ts";
import { storesFolder } from "../../../src/workspace/changes/store.ts";
import { posixTest, Workshop } from "../../builtins/snapshots/support.ts";

async function gapOf(box, path, context = {}) {
  const { machine, project, settings: snapshots } = box;
  const gap = await findUndoGap([box.path(path)], { cwd: project }, {
    machine,
    project,
    snapshots,
    ...context,
  });
  return gap && `${gap.path.replace(`${project}/`, "")}: ${gap.reason}`;
}

for (const start of ["git init -q", ":"]) {
  posixTest(
    `a delete is said to lose just what undo then cannot bring back (${start})`,
    async () => {
      const expected = {
        "missing": undefined,
        "src": undefined,
        "keys": undefined,
        "app/data/3": undefined,
        "app": "app/data: it is ignored, and it is too large to store on its own",
        "video": "video/big: it is over 0.01 MB",
        "clone": "clone/.git: it is a repository's history",
      };
      using box = new Workshop();
      box.settings.max_file_mb = 0.01;
      box.fill("src");
      box.fill("app/data");
      box.write("video/big", new Uint8Array(20_000));
      box.write("keys/id", "1");
      box.sh(`${start}; printf 'data/\\nkeys/\\n' > .gitignore; git init -q clone; touch clone/a`);
      for (const [path, gap] of Object.entries(expected)) assert.equal(await gapOf(box, path), gap);
      assert.deepEqual(namesIn(storesFolder(box.machine)), []);

      for (const [path, gap] of Object.entries(expected).slice(1)) {
        const before = box.tree(box.path(path));
        await box.agentRuns(`rm -rf ${path}`);
        await box.undo();
        (gap ? assert.notDeepEqual : assert.deepEqual)(box.tree(box.path(path)), before, path);
      }
    },
  );
}

posixTest(
  "nothing is held while snapshots are off, and little while they are partial",
  async () => {
    using box = new Workshop();
    box.fill("src");
    box.fill("src/node_modules");
    assert.match(await gapOf(box, "src"), /^src\/node_modules: it is ignored/);
    const isDisposable = (path) => path.endsWith("/node_modules");
    assert.equal(await gapOf(box, "src", { isDisposable }), undefined);
    box.sh("git init -q");
    const butFor = (ending) => ({
      isDisposable: (path) => /\.git$|\.txt$/.test(path) && !path.endsWith(ending),
    });
    assert.equal(await gapOf(box, ".", butFor(".orig")), undefined);
    assert.match(await gapOf(box, ".", butFor("f7.txt")), /^src\/node_modules: it is ignored/);
    assert.equal(await gapOf(box, "src/1", { snapshots: undefined }), "src/1: snapshots are off");
    assert.equal(await gapOf(box, "missing", { snapshots: undefined }), undefined);
    writeNote(box.store(), "slow", { reason: "slow", retryAt: 0 });
    assert.match(await gapOf(box, "src"), /^src: snapshots are partial/);
    assert.equal(await gapOf(box, "src/1"), undefined);
    box.env.PATH = box.bin;
    assert.match(await gapOf(box, "src/1"), /need git/);
  },
);
