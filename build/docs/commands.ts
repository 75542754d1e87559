// Each command's arguments and flags, as Markdown, from the definitions behind `--help`.
import type { Argument, Command, Option } from "commander";
import { createProgram } from "../../src/cli/mod.ts";
import { describeMachine } from "../../src/system/machine.ts";
import { code, table } from "./markdown.ts";

/** These mean the same in every command, so the page explains them once. */
const COMMON_FLAGS = ["--json", "--dry-run", "--yes"];

/** A longer list, such as that of all harnesses, is left to `--help`. */
const MAX_CHOICES = 8;

export async function commandSections(): Promise<string> {
  const machine = describeMachine("linux", (name) => name === "HOME" ? "/nonexistent" : undefined);
  return sectionsBelow(await createProgram(machine), []).join("\n\n");
}

function sectionsBelow(parent: Command, path: readonly string[]): string[] {
  return parent.createHelp().visibleCommands(parent)
    .filter((command) => command.name() !== "help")
    .flatMap((command) => {
      const words = [...path, command.name()];
      return [section(command, words.join(" ")), ...sectionsBelow(command, words)];
    });
}

function section(command: Command, name: string): string {
  const options = command.options.filter(({ hidden }) => !hidden);
  const common = options.filter(({ long }) => COMMON_FLAGS.includes(long ?? ""));
  const usage = [
    "nxthooks",
    name,
    ...command.registeredArguments.map(spellingOf),
    ...common.map(({ long }) => `[${long}]`),
  ].join(" ");
  const rows = [
    ...command.registeredArguments.map((each) => [code(spellingOf(each)), meaningOf(each)]),
    ...options.filter((each) => !common.includes(each))
      .map((each) => [code(each.flags), meaningOf(each)]),
  ];
  return [
    `### ${name}`,
    `${code(usage)}: ${prose(command.description())}.`,
    ...rows.length > 0 ? [table(["Takes", "Meaning"], rows)] : [],
  ].join("\n\n");
}

function spellingOf(argument: Argument): string {
  const name = argument.name() + (argument.variadic ? "..." : "");
  return argument.required ? `<${name}>` : `[${name}]`;
}

function meaningOf({ description, argChoices = [], defaultValue }: Argument | Option): string {
  const choices = argChoices.length <= MAX_CHOICES ? argChoices.map(code).join(", ") : "";
  const meaning = [prose(description), choices].filter(Boolean).join(": ");
  return defaultValue === undefined ? meaning : `${meaning} (default: ${code(`${defaultValue}`)})`;
}

/** Keeps a placeholder such as `<dir>` from being read as HTML. */
function prose(text: string): string {
  return text.replaceAll("<", "\\<");
}
