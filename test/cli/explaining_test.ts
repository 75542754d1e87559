// What `try` and `check` tell the author of a rule.
import assert from "node:assert/strict";
import { suggestRuns } from "../../src/directory/suggest_runs.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("try shows the commands and the files that it understood", async () => {
  using box = new Sandbox();
  const command = "cd api && sudo cat .env | tee 'a b'; rm -r out";
  const { stdout } = await box.run(["try", "bash", command]);
  assert.deepEqual(stdout.split("\n\n")[0].split("\n"), [
    "runs     cd api",
    "runs     sudo cat .env  (in api)",
    "runs     cat .env  (in api)",
    'runs     | tee "a b"  (in api)',
    "runs     rm -r out  (in api)",
    "reads    api/.env",
    "writes   api/a b",
    "deletes  api/out  (and what lies below it)",
  ]);
});

Deno.test("check suggests runs for a pattern that only spells out a command", () => {
  for (
    const [pattern, runs] of [
      ["git push --force", '"git push --force"'],
      ["^npm\\s+publish\\b", '"npm publish"'],
      ["git\\s+push\\b.*\\s(--force|-f)(\\s|$)", '"git push --force"'],
      [
        "kubectl (delete|drain)|helm uninstall",
        '"kubectl delete", "helm uninstall", "kubectl drain"',
      ],
      ["curl.*\\|\\s*sh", '"curl | sh"'],
      ["DROP TABLE"],
      ["prod-\\d+"],
      ["(?i:secret)"],
    ]
  ) {
    const [suggestion] = suggestRuns({ commands: [pattern], matchers: [] });
    assert.equal(suggestion?.message.split("runs = ")[1], runs && `[${runs}]`, pattern);
  }
});

Deno.test("check --strict passes an ask that becomes a block, and a suggestion", async () => {
  using box = new Sandbox();
  box.hook("asks", { commands: ["npm publish"], ask: "Sure?" });
  const { code, stdout } = await box.run(["check", "--strict", "--harnesses", "codex"]);
  assert.match(stdout, /so the call is blocked[^]*Write runs = \["npm publish"\]/);
  assert.equal(code, 0);
});

Deno.test("check says that a rule for the Read tool alone guards nothing on Codex", async () => {
  using box = new Sandbox();
  box.hook("guard", { matchers: ["Read"], paths: ["**/.env"], block: "no" });
  const { code, stdout } = await box.run(["check", "--strict", "--harnesses", "codex"]);
  assert.match(stdout, /codex: .*reads files through the shell[^]*the shell gets past it/);
  assert.equal(code, 1);
});
