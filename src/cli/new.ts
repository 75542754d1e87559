import { Option } from "commander";
import { whyOff } from "../core/select.ts";
import {
  editorFiles,
  type Language,
  scaffold,
  SCRIPTS,
  type Style,
  STYLES,
} from "../directory/authoring/scaffold.ts";
import { writeShared } from "../directory/authoring/write.ts";
import { loadDirectory } from "../directory/load.ts";
import { configFile, userFolder } from "../directory/places.ts";
import { readLedger } from "../install/ledger.ts";
import { lstat } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { currentProject } from "../system/project.ts";
import { examples, type Register } from "./command.ts";
import { noticesFor } from "./directory_notes.ts";
import { printable, report, shortenHome } from "./terminal.ts";

interface Options {
  style?: Style;
  language?: Language;
  project?: boolean;
  types?: boolean;
  dryRun?: boolean;
  json?: boolean;
}

const HOOK_NAME = /^[a-z0-9][\w-]{0,99}$/i;
/** A file of such a name is not read as a hook. */
const RESERVED_NAME = /^(readme|licen[cs]e|hook|node_modules)$/i;

export const register: Register = (program, machine) => {
  program.command("new")
    .description("start a hook from a working example")
    .argument("[name]", "letters, digits, - and _")
    .addOption(new Option("--style <style>", "how it is written (default: rule)").choices(STYLES))
    .addOption(new Option("--language <ending>", "for a script").choices(Object.keys(SCRIPTS)))
    .option("--project", "put it in this project's .nxt/hooks.d")
    .option("--types", "write the files with which an editor finds the types of typed hooks")
    .option("--dry-run", "say what would be written")
    .option("--json", "print JSON")
    .addHelpText(
      "after",
      examples(
        "nxthooks new my-guard",
        "nxthooks new my-guard --language py",
        "nxthooks new my-guard --style typed",
      ),
    )
    .action(async (name: string | undefined, options: Options) => {
      if (name === undefined && !options.types) {
        throw new Error("give the hook a name: nxthooks new my-guard");
      }
      const folder = options.project
        ? `${currentProject(machine)}/.nxt/hooks.d`
        : userFolder(machine);
      const files = {
        ...(options.types || options.style === "typed") && editorFiles(folder),
        ...name !== undefined && await hookFile(name, { ...options, folder, machine }),
      };
      if (!options.dryRun) {
        for (const [path, text] of Object.entries(files)) writeShared(path, text);
      }
      const verb = options.dryRun ? "would write" : "wrote";
      const next = name === undefined || options.dryRun
        ? []
        : await nextSteps(name, options, machine);
      report({ files: Object.keys(files), next }, options, () => [
        ...Object.keys(files).map((path) =>
          printable(`${verb} ${shortenHome(path, machine.home)}`)
        ),
        ...next,
      ]);
    });
};

/** Says that the hook is on only where it is. */
async function nextSteps(name: string, options: Options, machine: Machine): Promise<string[]> {
  const project = currentProject(machine);
  const directory = await loadDirectory(machine, project);
  const hook = directory.hooks.find((it) => it.name === name || it.name === `before_tool/${name}`);
  const off = hook &&
    (whyOff(hook, Date.now()) ?? (hook.policy === "advise" && "its policy is advise"));
  const obstacles = [
    ...readLedger(machine).live.length === 0
      ? ["No harness calls nxthooks yet. Run `nxthooks install`."]
      : [],
    ...off
      ? [`It blocks nothing yet: ${off}. See ${shortenHome(configFile(machine), machine.home)}.`]
      : [],
    ...noticesFor(options.project ? directory : { ...directory, notice: undefined }, project),
  ];
  const trial = `${options.project ? "trust it, " : ""}and try it: nxthooks try bash 'rm -rf /'`;
  const isOn = hook && hook.name !== name ? `It is on now, as "${hook.name}".` : "It is on now.";
  return [...obstacles.length > 0 ? obstacles : [isOn], `Edit it, ${trial}`];
}

async function hookFile(
  name: string,
  { folder, machine, language, style = language ? "script" : "rule" }: Options & {
    folder: string;
    machine: Machine;
  },
): Promise<Record<string, string>> {
  if (!HOOK_NAME.test(name) || RESERVED_NAME.test(name)) {
    throw new Error(`"${name}" cannot name a hook. Use letters, digits, - and _, as in my-guard`);
  }
  if (language && style !== "script") throw new Error("--language goes with --style script");
  const [file, text] = scaffold(name, style, language ?? (machine.os === "windows" ? "js" : "sh"));
  const path = `${folder}/${file}`;
  if (lstat(path)) throw new Error(`${path} exists already`);
  // The example would take the place of a real guard.
  const taken = (await loadDirectory(machine, currentProject(machine))).hooks.find((hook) =>
    hook.name === name
  );
  if (taken) throw new Error(`${taken.origin || "a built-in"} already has the name "${name}"`);
  return { [path]: text };
}
