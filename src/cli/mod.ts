import { Command, CommanderError } from "commander";
import { EVENTS } from "../core/events.ts";
import { lookUp, messageOf } from "../core/json.ts";
import { CONTRACT, VERSION } from "../core/version.ts";
import { HARNESS_IDS } from "../harnesses/mod.ts";
import type { Machine } from "../system/machine.ts";
import { chosenExitCode, examples, type Register } from "./command.ts";
import { print, printError } from "./terminal.ts";

/** In the order of the help page. A command that is named loads alone. */
const COMMANDS: Readonly<Record<string, () => Promise<{ register: Register }>>> = {
  install: () => import("./install.ts"),
  verify: () => import("./verify.ts"),
  doctor: () => import("./doctor.ts"),
  uninstall: () => import("./uninstall.ts"),
  list: () => import("./list.ts"),
  new: () => import("./new.ts"),
  enable: () => import("./switch.ts"),
  disable: () => import("./switch.ts"),
  check: () => import("./check.ts"),
  import: () => import("./import.ts"),
  add: () => import("./add.ts"),
  update: () => import("./update.ts"),
  remove: () => import("./remove.ts"),
  trust: () => import("./trust.ts"),
  allow: () => import("./allow.ts"),
  build: () => import("./build.ts"),
  try: () => import("./try.ts"),
  test: () => import("./test.ts"),
  replay: () => import("./replay.ts"),
  log: () => import("./log.ts"),
  stats: () => import("./stats.ts"),
  snapshots: () => import("./snapshots.ts"),
  undo: () => import("./undo.ts"),
  scan: () => import("./scan.ts"),
  nxtlint: () => import("./nxtlint.ts"),
  pack: () => import("./pack.ts"),
  completions: () => import("./completions.ts"),
  schema: () => import("./schema.ts"),
  dispatch: () => import("./dispatch.ts"),
};

/** Defines the command line: with every command, or with those that `loaders` load. */
export async function createProgram(
  machine: Machine,
  loaders = Object.values(COMMANDS),
): Promise<Command> {
  const program = new Command("nxthooks")
    .description("One directory of hooks that runs on every coding agent, with the same meaning.")
    .version(VERSION)
    .option("--contract", "print what a host may rely on, as JSON")
    .addHelpText(
      "after",
      examples("nxthooks install", "nxthooks new my-guard", "nxthooks try bash 'rm -rf /'"),
    )
    .enablePositionalOptions()
    .exitOverride();
  const modules = await Promise.all(loaders.map((load) => load()));
  for (const { register } of new Set(modules)) register(program, machine);
  return program;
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
  // Completions describe every command.
  const named = first === "completions" ? undefined : lookUp(COMMANDS, first);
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
