// Picks dispatch, serve or the CLI, and loads only that.
import { messageOf } from "./core/json.ts";
import { VERSION } from "./core/version.ts";
import { dispatchCommand } from "./dispatch/command.ts";
import { compactCodeCache } from "./system/code_cache.ts";
import { writeAll } from "./system/files.ts";
import { thisMachine } from "./system/machine.ts";

const [command, ...args] = Deno.args;

async function main(): Promise<number> {
  // We print no stack trace, and Deno makes one for every file that it does not find.
  Error.stackTraceLimit = 0;
  const machine = thisMachine();
  const wantsHelp = args.includes("--help") || args.includes("-h");
  if (command === "dispatch" && !wantsHelp) {
    const code = await dispatchCommand(args, machine);
    await compactCodeCache().catch(() => {});
    return code;
  }
  // Hosts and `install` ask for this, and it needs none of the commands.
  if (command === "--version") {
    writeAll(Deno.stdout, `${VERSION}\n`);
    return 0;
  }
  if (command === "serve") return await (await import("./dispatch/serve.ts")).serve(args, machine);
  return await (await import("./cli/mod.ts")).runCli(Deno.args, machine);
}

function report(error: unknown): number {
  console.error(`nxthooks ${command} failed: ${messageOf(error)}`);
  return 1;
}

// In an executable, a hook that starts `process.execPath` on a script of its own starts us.
const isScriptPath = /\.[cm]?[jt]s$/.test(command ?? "");
if (command === "script" || isScriptPath) {
  // There is no exit here: a user's script ends when its own work does.
  await (await import("./cli/script.ts")).runScript(isScriptPath ? Deno.args : args, thisMachine());
} else Deno.exit(await main().catch(report));
