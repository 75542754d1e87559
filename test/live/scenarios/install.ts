import assert from "node:assert/strict";
import { remove } from "../../../src/system/files.ts";
import { type Lab, shell } from "../rig/lab.ts";

export async function install(lab: Lab): Promise<void> {
  if (lab.harness.setup(lab.box.machine).consent) {
    await lab.check("without the user's consent no hook runs, and verify says so", async () => {
      await lab.nxthooks(["install"]);
      await lab.nxthooks(["verify"], 1);
      const outcome = await lab.turn({ steps: [shell("touch unguarded")] });
      lab.assertExists("unguarded");
      assert.deepEqual(outcome.envelopes, []);
    });
  }
  await lab.nxthooks(["install", "--approve"]);
  await lab.nxthooks(["verify"]);
}

/**
 * Some harnesses rewrite their settings as they run, and some refuse every call when a hook's
 * command is missing.
 */
export async function aftermath(lab: Lab): Promise<void> {
  await lab.check("the wiring is intact", async () => void await lab.nxthooks(["verify"]));
  await lab.check("no process of ours outlives the harness", () => lab.untilOursHaveEnded());
  await lab.check("with the runtime gone, the harness carries on", async () => {
    for (const folder of ["bin", "versions"]) remove(`${lab.box.machine.folder("data")}/${folder}`);
    const outcome = await lab.turn({ steps: [shell("touch carried-on")] });
    lab.assertExists("carried-on");
    assert.deepEqual(outcome.envelopes, []);
  });
}
