// Picks dispatch, serve or the CLI, and loads only that.
import { messageOf } from "./core/json.ts";
import { dispatchCommand } from "./dispatch/command.ts";
import { thisMachine } from "./system/machine.ts";

async function main([command, ...args]: string[]): Promise<number> {
  const machine = thisMachine();
  const wantsHelp = args.includes("--help") || args.includes("-h");
  if (command === "dispatch" && !wantsHelp) return await dispatchCommand(args, machine);
  if (command === "serve") return await (await import("./dispatch/serve.ts")).serve(args, machine);
  return await (await import("./cli/mod.ts")).runCli(Deno.args, machine);
}

// A user's script ends when its own work does.
if (Deno.args[0] === "script") await (await import("./cli/script.ts")).runScript(Deno.args.slice(1), thisMachine());
else {Deno.exit(
    await main(Deno.args).catch((error) => {
      console.error(`nxthooks ${Deno.args[0]} failed: ${messageOf(error)}`);
      return 1;
    }),
  );}
