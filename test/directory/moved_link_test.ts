// A config folder that is a link into a dotfiles repository, whose target then moves.
import assert from "node:assert/strict";
import { dispatch } from "../../src/dispatch/dispatch.ts";
import { bash, Sandbox } from "../support/sandbox.ts";

const posix = { ignore: Deno.build.os === "windows" };
const RULE = '[[hook]]\nname = "rule"\nevents = "before_tool"\ncommands = "push"\nblock = "rule"\n';
const SCRIPT = 'grep -q "deploy" || exit 0\necho script >&2\nexit 2\n';

async function verdictOn(box: Sandbox, command: string) {
  const payload = { session_id: "s1", cwd: box.project, ...bash(command) };
  return (await dispatch({ harness: "claude-code", event: "before_tool", payload }, box.machine))
    .verdict;
}

for (const linked of ["nxt", "nxt/hooks", "nxt/hooks/hooks.d"]) {
  Deno.test(`hooks stay in force when the target of ~/.config/${linked} moves`, posix, async () => {
    using box = new Sandbox();
    box.write("~/dotfiles/nxt/hooks/hooks.d/rule.toml", RULE);
    box.write("~/dotfiles/nxt/hooks/hooks.d/before_tool/script.sh", SCRIPT);
    Deno.mkdirSync(box.path(`~/.config/${linked}/..`), { recursive: true });
    Deno.symlinkSync(box.path(`~/dotfiles/${linked}`), box.path(`~/.config/${linked}`));
    box.config('[hooks.rule]\nblock = "from the config"\n');
    assert.equal((await verdictOn(box, "push")).reason, "from the config");

    Deno.renameSync(box.path("~/dotfiles"), box.path("~/moved"));
    const { reason, message } = await verdictOn(box, "push");
    assert.equal(reason, "from the config");
    assert.match(message, /link to nothing\. The hooks that last loaded from it stay in force/);
    assert.equal((await verdictOn(box, "deploy")).reason, "script");
    for (const command of linked === "nxt" ? ["verify", "doctor", "check"] : []) {
      const { code, stdout } = await box.run([command]);
      assert.equal(code, 1, command);
      assert.match(stdout, /\.config\/nxt: it is a link to nothing/, command);
    }

    Deno.removeSync(box.path(`~/.config/${linked}`));
    assert.equal((await verdictOn(box, "push")).decision, undefined);
  });
}

Deno.test("what Finder and Explorer leave in hooks.d is no hook", async () => {
  using box = new Sandbox();
  const names = [".DS_Store", "._a.toml", "._a.sh", "Icon\r", "Thumbs.db", "desktop.ini"];
  for (const name of posix.ignore ? names.slice(0, 3) : names) {
    for (const folder of [".", "before_tool"]) {
      box.write(`${box.hooksDirectory}/${folder}/${name}`, "\0\x05exit 2", 0o755);
    }
  }
  const { decision, message } = await verdictOn(box, "ls");
  assert.deepEqual([decision, message], [undefined, ""]);
});
