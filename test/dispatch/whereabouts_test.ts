// Guards and undo for an agent that moves about, or names files by a wildcard.
import assert from "node:assert/strict";
import { bash, Sandbox, write } from "../support/sandbox.ts";

const posix = { ignore: Deno.build.os === "windows" };

async function withWorkTrees(box: Sandbox) {
  box.write(".gitignore", ".trees\n");
  box.write("deploy/a.json", "{}\n");
  const script =
    `git init; git add .; git -c user.name=a -c user.email=a@example.com commit -m start
    git worktree add .trees/inner; git worktree add ../beside; git clone . ../other`;
  assert.equal((await box.exec(["sh", "-ec", script])).code, 0);
  await box.dispatch("prompt_submit", { prompt: "go" });
}

Deno.test(
  "a relative glob holds in every work tree, and in another repository",
  posix,
  async () => {
    using box = new Sandbox();
    box.hook("guard", { paths: ["deploy/**"], block: "no" });
    await withWorkTrees(box);
    for (
      const [tree, expected] of [[".trees/inner", "block"], ["../beside", "block"], [
        "../other",
        "block",
      ]]
    ) {
      const call = { ...write("deploy/new/b.json"), cwd: box.path(tree) };
      assert.equal((await box.dispatch("before_tool", call)).verdict, expected, tree);
    }
  },
);

Deno.test("undo takes back a command in a work tree that the agent moved to", posix, async () => {
  using box = new Sandbox();
  await withWorkTrees(box);
  for (const tree of [".trees/inner", "../beside", "../other"]) {
    const [cwd, file] = [box.path(tree), box.write(`${tree}/deploy/a.json`, '"mine"\n')];
    const call = { ...bash("git checkout -- ."), cwd, tool_use_id: tree };
    await box.dispatch("before_tool", call);
    await box.exec(["git", "checkout", "--", "."], { cwd });
    await box.dispatch("after_tool", call);
    assert.equal(box.read(file), "{}\n");
    await box.run(["undo", "--yes"], { cwd });
    assert.equal(box.read(file), '"mine"\n', tree);
  }
});

Deno.test("a rule sees the files behind a wildcard, and git's rm and mv", posix, async () => {
  using box = new Sandbox();
  box.hook("guard", { paths: ["**/.env", "deploy/**"], block: "no" });
  for (const file of [".env", "deploy/a.json", "out/a.o"]) box.write(file, "");
  const verdictOn = async (line) => (await box.dispatch("before_tool", bash(line))).verdict;
  for (
    const line of [
      "rm -rf deploy/*",
      "sed -i s/a/b/ */*.json",
      "rm .env*",
      "rm -r *",
      "git mv deploy old",
    ]
  ) {
    assert.equal(await verdictOn(line), "block", line);
  }
  for (const line of ["rm */*.o", "rm *env", "git rm --cached .env"]) {
    assert.equal(await verdictOn(line), "allow", line);
  }
});
