import assert from "node:assert/strict";
import { bash, Sandbox } from "../support/sandbox.ts";

const WAYS = [
  "style rule",
  "style script",
  "style front-matter",
  "style typed",
  "language py",
  "language js",
];

for (const way of WAYS) {
  Deno.test(`new --${way} gives a working guard`, async () => {
    using box = new Sandbox();
    assert.equal((await box.run(["new", "mine", ...`--${way}`.split(" ")])).code, 0);
    box.config('[hooks."before_tool/mine"]\ntimeout_ms = 60000\n[safety]\noff = ["delete"]');
    assert.equal(
      (await box.dispatch("before_tool", bash("rm -rf /"))).reason,
      "That would delete everything.",
    );
    assert.partialDeepStrictEqual(await box.dispatch("before_tool", bash("rm -rf /tmp/a")), {
      verdict: "allow",
    });
  });
}

Deno.test("new replaces no file and no hook", async () => {
  using box = new Sandbox();
  const own = box.write(`${box.hooksDirectory}/mine.toml`, "# mine\n");
  for (const name of ["mine", "secret-scan", "../up"]) {
    assert.equal((await box.run(["new", name])).code, 1, name);
  }
  assert.equal((await box.run(["new", "other", "--dry-run"])).code, 0);
  assert.deepEqual([box.read(own), [...Deno.readDirSync(box.hooksDirectory)].length], [
    "# mine\n",
    1,
  ]);
});

Deno.test("the types that new writes accept its hook, and refuse a wrong decision", async () => {
  using box = new Sandbox();
  await box.run(["new", "mine", "--style", "typed", "--project"]);
  const check = () =>
    box.exec([Deno.execPath(), "check", "--no-config", ".nxt/hooks.d/mine.hook.ts"]);
  assert.equal((await check()).code, 0);
  box.write(
    ".nxt/hooks.d/mine.hook.ts",
    box.read(".nxt/hooks.d/mine.hook.ts")!.replace('"deny"', '"finish"'),
  );
  assert.match((await check()).stderr, /"finish"/);
});

Deno.test("new does not call a hook on while something keeps it off", async () => {
  using box = new Sandbox();
  await box.run(["disable", "--all"]);
  const { stdout } = await box.run(["new", "guard"]);
  assert.match(stdout, /nxthooks install[^]*it is disabled/);
  assert.doesNotMatch(stdout, /is on/);
});
