// Runs the bundle in the folder where `deno task` was typed, since a task itself starts beside
// deno.json.
import { fileURLToPath } from "node:url";
import { RUN_FLAGS } from "../src/system/self.ts";

const main = fileURLToPath(new URL("../dist/bundle/main.js", import.meta.url));
const program = new Deno.Command(Deno.execPath(), {
  args: ["run", ...RUN_FLAGS, main, ...Deno.args],
  cwd: Deno.env.get("INIT_CWD"),
});
Deno.exit((await program.spawn().status).code);
