import { Argument } from "commander";
import { EVENTS } from "../core/events.ts";
import { lookUp } from "../core/json.ts";
import { HARNESS_IDS } from "../harnesses/mod.ts";
import { currentProject } from "../system/project.ts";
import { type Command, examples, type Register } from "./command.ts";
import { print } from "./terminal.ts";

/**
 * Each script passes the words before the cursor to `completions --after`, so all the logic is
 * here.
 */
const SCRIPTS: Readonly<Record<string, string>> = {
  bash: `_nxthooks() {
  local IFS=$'\\n' word
  for word in $(nxthooks completions --after -- "\${COMP_WORDS[@]:1:COMP_CWORD-1}"); do
    [[ $word == "$2"* ]] && COMPREPLY+=("$word")
  done
}
complete -o default -F _nxthooks nxthooks`,
  zsh: `_nxthooks() {
  compadd -- \${(f)"$(nxthooks completions --after -- "\${(@)words[2,CURRENT-1]}")"} || _files
}
compdef _nxthooks nxthooks`,
  fish: `complete -c nxthooks -a '(nxthooks completions --after -- (commandline -opc)[2..])'`,
  powershell: `Register-ArgumentCompleter -Native -CommandName nxthooks -ScriptBlock {
  param($word, $line, $cursor)
  $before = @($line.CommandElements | Select-Object -Skip 1 |
    Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { "$_" })
  nxthooks completions --after '--' @before | Where-Object { $_.StartsWith($word) }
}`,
};

const VALUES: Readonly<Record<string, readonly string[]>> = {
  harness: HARNESS_IDS,
  harnesses: HARNESS_IDS,
  event: EVENTS,
};

async function candidates(
  program: Command,
  before: readonly string[],
  hookNames: () => Promise<string[]>,
): Promise<string[]> {
  const command = before.reduce(
    (at, word) => at.commands.find((child) => child.name() === word) ?? at,
    program,
  );
  const awaited = command.options.find(({ long, required }) => required && long === before.at(-1));
  if (awaited?.long === "--hook") return await hookNames();
  if (awaited) return awaited.argChoices ?? [...lookUp(VALUES, awaited.name()) ?? []];
  const help = command.createHelp();
  return [
    ...help.visibleCommands(command).map((child) => child.name()),
    ...command.registeredArguments.flatMap(({ argChoices }) => argChoices ?? []),
    ...["enable", "disable"].includes(command.name()) ? await hookNames() : [],
    ...help.visibleOptions(command).flatMap(({ long }) => long ?? []),
  ];
}

export const register: Register = (program, machine) => {
  async function hookNames(): Promise<string[]> {
    const { hooks } = await (await import("../directory/load.ts")).loadDirectory(
      machine,
      currentProject(machine),
    );
    // A shell would run what it finds in some names.
    return hooks.map(({ name }) => name).filter((name) => /^[\w./-]+$/.test(name));
  }

  program.command("completions")
    .description("print a completion script for a shell")
    .addArgument(new Argument("[shell...]", Object.keys(SCRIPTS).join(", ")))
    .option("--after", "print what may follow the given words")
    .addHelpText(
      "after",
      examples('eval "$(nxthooks completions bash)"', "nxthooks completions fish | source"),
    )
    .action(async (words: string[], { after }: { after?: boolean }) => {
      if (after) return print(...await candidates(program, words, hookNames));
      const [shell = ""] = words;
      if (!Object.hasOwn(SCRIPTS, shell)) {
        throw new Error(`name a shell: ${Object.keys(SCRIPTS).join(", ")}`);
      }
      print(SCRIPTS[shell]!);
    });
};
