import { thisMachine } from "./system/machine.ts";

const { runCli } = await import("./cli/mod.ts");
Deno.exit(await runCli(Deno.args, thisMachine()));
