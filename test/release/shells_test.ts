// Codex runs a stanza in the account's login shell, and Muse in $SHELL.
import assert from "node:assert/strict";
import { remove } from "../../src/system/files.ts";
import { Home, posixTest } from "../install/home.ts";
import { condaPackage } from "./programs.ts";

for (const [shell, version] of [["fish", "4.6.0"], ["zsh", "5.9"], ["bash", "5.2.37"]]) {
  posixTest(`a stanza works in ${shell}, with the runtime and without`, async () => {
    const program = `${await condaPackage(shell, version)}/${shell}`;
    using home = new Home({ homeName: "Zoë O'Neil $x" }).with("codex");
    home.env.NXTHOOKS_ROOT = home.path("~/it's (my) $root");
    await home.install({ program: home.program(undefined, 'echo "$* $(cat)"; exit 2') });
    const stanza = await home.stanza("codex");
    const run = () => home.exec([program, "-c", stanza], { stdin: "{}" });
    assert.deepEqual(await run(), {
      code: 2,
      stdout: "dispatch --harness codex --out native before_tool {}\n",
      stderr: "",
    });
    remove(home.env.NXTHOOKS_ROOT);
    const gone = await run();
    assert.equal(gone.code, 0);
    assert.match(JSON.parse(gone.stdout).systemMessage, /no hook runs/);
  });
}
