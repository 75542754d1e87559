// `enable` and `disable`.
import type { Hook } from "../core/hook.ts";
import { whyOff } from "../core/select.ts";
import { type Keys, setKeys } from "../directory/edit_config.ts";
import { loadDirectory } from "../directory/load.ts";
import { configFile } from "../directory/places.ts";
import { didYouMean } from "../directory/validate.ts";
import { inFile, readExact } from "../install/settings/mod.ts";
import { toStep } from "../install/steps.ts";
import type { Machine } from "../system/machine.ts";
import { currentProject } from "../system/project.ts";
import { type Command, examples, exitWith, type Register } from "./command.ts";
import { parseDuration } from "./duration.ts";
import { printable, report, shortenHome } from "./terminal.ts";

interface Options {
  all?: boolean;
  for?: string;
  dryRun?: boolean;
  json?: boolean;
}

const NO_SWITCH: Keys = { enabled: undefined, off_until: undefined };

async function hookNamed(name: string, machine: Machine): Promise<Hook> {
  const { hooks } = await loadDirectory(machine, currentProject(machine));
  const hook = hooks.find((candidate) => candidate.name === name);
  if (!hook) throw new Error(`no hook is named "${name}". ${didYouMean(name, hooks.map((each) => each.name))}`);
  if (hook.tier === "library") {
    throw new Error(`"${name}" is a library hook, which only its file can change: ${hook.origin}`);
  }
  return hook;
}

/** Gives the new text of config.toml. */
async function store(name: string | undefined, keys: Keys, machine: Machine, { dryRun }: Options): Promise<string> {
  const path = configFile(machine);
  const seen = readExact(path) ?? null;
  const text = inFile(path, () => setKeys(seen ?? "", name === undefined ? ["policy"] : ["hooks", name], keys));
  if (!dryRun && text !== (seen ?? "")) await toStep({ path, text, seen }).run();
  return text;
}

async function flip(on: boolean, name: string | undefined, machine: Machine, options: Options): Promise<void> {
  if ((name === undefined) !== (options.all === true)) throw new Error("name one hook, or pass --all");
  if (name !== undefined) await hookNamed(name, machine);
  const until = options.for && new Date(Date.now() + parseDuration(options.for)).toISOString().replace(/\.\d+Z/, "Z");
  await store(name, on ? NO_SWITCH : { enabled: until ? undefined : false, off_until: until }, machine, options);

  const stillOff = async (): Promise<string | undefined> =>
    name === undefined || options.dryRun ? undefined : whyOff(await hookNamed(name, machine), Date.now());
  // Its own manifest may say that it is off.
  if (on && await stillOff()) await store(name, { enabled: true }, machine, options);
  const off = await stillOff();
  const subject = name === undefined ? "all hooks but library ones" : `"${name}"`;
  const file = shortenHome(configFile(machine), machine.home);
  let line = `${options.dryRun ? "Would switch" : "Switched"} ${on ? "on" : "off"} ${subject}${
    until ? ` until ${until}` : ""
  }, in ${file}.`;
  if (on && off) {
    line =
      `${subject} is still off: ${off}. See its "policy" key, \`nxthooks enable --all\` and the project's .nxt/hooks.toml.`;
  }
  if (!on && name !== undefined && !off && !options.dryRun) {
    line = `${subject} is still on: the project's .nxt/hooks.toml enables it.`;
  }
  if (name !== undefined && !options.dryRun && on === Boolean(off)) exitWith(1);
  report(
    { hook: name ?? null, enabled: name === undefined || options.dryRun ? on : !off, until: until ?? null },
    options,
    () => [printable(line)],
  );
}

export const register: Register = (program, machine) => {
  const command = (verb: string, description: string): Command =>
    program.command(verb).description(description)
      .argument("[name]", "a hook, as `list` shows it")
      .option("--all", "the switch over all hooks but library ones")
      .option("--dry-run", "change nothing")
      .option("--json", "print JSON");
  command("enable", "switch a hook, or all, back on")
    .action((name: string | undefined, options: Options) => flip(true, name, machine, options));
  command("disable", "switch a hook, or all, off")
    .option("--for <duration>", "only for this long, such as 30m or 2h")
    .addHelpText("after", examples("nxthooks disable nxtlint", "nxthooks disable --all --for 30m"))
    .action((name: string | undefined, options: Options) => flip(false, name, machine, options));
};
