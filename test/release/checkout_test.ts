import assert from "node:assert/strict";
import { dirname } from "pathe";
import { remove } from "../../src/system/files.ts";
import { Sandbox } from "../support/sandbox.ts";
import { copyCheckout, DENO_CACHE } from "./checkout.ts";
import { addGuard, assertGuarded, SETTINGS, succeeds } from "./wired.ts";

Deno.test("from a fresh checkout, what install wires outlives the checkout, its Deno and Deno's cache", async () => {
  using box = new Sandbox();
  const checkout = await copyCheckout(box);
  const deno = box.write(
    `${checkout}/node_modules/.bin/deno`,
    Deno.readFileSync(Deno.execPath()),
    0o755,
  );
  box.write(SETTINGS, "{}\n");
  addGuard(box);
  const env = { DENO_DIR: `${dirname(deno)}/cache` };
  Deno.mkdirSync(env.DENO_DIR);
  for (const name of ["npm", "dl"]) {
    Deno.symlinkSync(`${DENO_CACHE}/${name}`, `${env.DENO_DIR}/${name}`);
  }
  await succeeds(box, [deno, "task", "nxthooks", "install"], { cwd: checkout, env });
  remove(checkout);
  await assertGuarded(box);
  assert.match(
    await succeeds(box, [box.path("~/.local/bin/nxthooks"), "doctor"]),
    /blocked a test call/,
  );
});
