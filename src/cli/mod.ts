import { Command, CommanderError } from "commander";
import { EVENTS } from "../core/events.ts";
import { messageOf } from "../core/json.ts";
import { CONTRACT, VERSION } from "../core/version.ts";
import { HARNESS_IDS } from "../harnesses/mod.ts";
import type { Machine } from "../system/machine.ts";
import { chosenExitCode, examples } from "./command.ts";
import { COMMANDS } from "./commands.ts";
import { print, printError } from "./terminal.ts";

const EXAMPLES = examples(
  "nxthooks install",
  "nxthooks undo --turn",
  "nxthooks try bash 'git push -f'",
  "nxthooks help new",
);

/** Defines the command line: with every command, or with only those of `listed`. */
export async function createProgram(machine: Machine, listed = COMMANDS): Promise<Command> {
  const program = new Command("nxthooks")
    .description("One directory of hooks that runs on every coding agent, with the same meaning.")
    .version(VERSION)
    .option("--contract", "print what a host may rely on, as JSON")
    .addHelpText("after", EXAMPLES)
    .enablePositionalOptions()
    .exitOverride();
  const modules = await Promise.all(listed.map(({ load }) => load()));
  for (const { register } of new Set(modules)) register(program, machine);
  for (const { name, group, summary } of listed) {
    program.commands.find((command) => command.name() === name)!
      .helpGroup(`${group}:`).summary(summary);
  }
  // Set last, since a command inherits the settings that there are when it is added.
  return program.configureHelp({
    subcommandTerm: (command) => command.name(),
    visibleCommands: () => [...program.commands],
  });
}

export async function runCli(args: string[], machine: Machine): Promise<number> {
  const [first = ""] = args;
  if (first === "--contract") {
    print(
      JSON.stringify({
        name: "nxthooks",
        version: VERSION,
        contract: CONTRACT,
        harnesses: HARNESS_IDS,
        events: EVENTS,
      }),
    );
    return 0;
  }
  // A command that is named loads alone, but completions describe them all.
  const named = COMMANDS.find(({ name }) => name === first && name !== "completions");
  const program = await createProgram(machine, named && [named]);
  try {
    await program.parseAsync(args, { from: "user" });
    return chosenExitCode();
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode;
    // The reader, such as `head`, has seen enough.
    if (error instanceof Deno.errors.BrokenPipe) return chosenExitCode();
    printError(`nxthooks ${first} failed: ${messageOf(error)}`);
    return 1;
  }
}
