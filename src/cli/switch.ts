// `enable` and `disable`.
import type { Hook } from "../core/hook.ts";
import { whyOff } from "../core/select.ts";
import { type Keys, setKeys } from "../directory/edit_config.ts";
import { loadDirectory } from "../directory/load.ts";
import { configFile } from "../directory/places.ts";
import { didYouMean } from "../directory/validate.ts";
import { inFile, readExact } from "../system/settings/mod.ts";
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
  if (!hook) {
    throw new Error(
      `no hook is named "${name}". ${didYouMean(name, hooks.map((each) => each.name))}`,
    );
  }
  if (hook.tier === "library") {
    throw new Error(`"${name}" is a library hook, which only its file can change: ${hook.origin}`);
  }
  return hook;
}

async function store(name: string | undefined, keys: Keys, machine: Machine): Promise<void> {
  const { path, text, seen } = edited(name, keys, machine);
  if (text !== (seen ?? "")) await toStep({ path, text, seen }).run();
}

function edited(name: string | undefined, keys: Keys, machine: Machine) {
  const path = configFile(machine);
  const seen = readExact(path) ?? null;
  const table = name === undefined ? ["policy"] : ["hooks", name];
  return { path, seen, text: inFile(path, () => setKeys(seen ?? "", table, keys)) };
}

/** The hooks that the switch is over and that it has not moved, since something else has a say too. */
async function unmoved(on: boolean, name: string | undefined, machine: Machine): Promise<Hook[]> {
  const { hooks } = await loadDirectory(machine, currentProject(machine));
  return hooks.filter((hook) => name === undefined ? hook.tier !== "library" : hook.name === name)
    .filter((hook) => on === Boolean(whyOff(hook, Date.now())));
}

async function flip(
  on: boolean,
  name: string | undefined,
  machine: Machine,
  options: Options,
): Promise<void> {
  if ((name === undefined) !== (options.all === true)) {
    throw new Error("name one hook, or pass --all");
  }
  if (name !== undefined) await hookNamed(name, machine);
  const until = options.for &&
    new Date(Date.now() + parseDuration(options.for)).toISOString().replace(/\.\d+Z/, "Z");
  const keys = on ? NO_SWITCH : { enabled: until ? undefined : false, off_until: until };
  if (options.dryRun) edited(name, keys, machine);
  else await store(name, keys, machine);
  // Its own manifest may say that it is off.
  if (
    on && name !== undefined && !options.dryRun &&
    (await unmoved(on, name, machine)).some((it) => !it.enabled)
  ) {
    await store(name, { enabled: true }, machine);
  }
  const left = options.dryRun ? [] : await unmoved(on, name, machine);
  // `enable --all` is meant to leave each hook's own switch as it is.
  const failed = left.length > 0 && (name !== undefined || !on);
  const subject = name === undefined ? "all hooks but library ones" : `"${name}"`;
  const done = `${options.dryRun ? "Would switch" : "Switched"} ${on ? "on" : "off"} ${subject}` +
    `${until ? ` until ${until}` : ""}, in ${shortenHome(configFile(machine), machine.home)}.`;
  const why = (hook: Hook): string =>
    on
      ? `"${hook.name}" is still off: ${whyOff(hook, Date.now())}.`
      : `"${hook.name}" is still on: the project's .nxt/hooks.toml enables it.`;
  const advice = "See its own keys, `nxthooks enable --all` and the project's .nxt/hooks.toml.";
  exitWith(failed ? 1 : 0);
  report(
    {
      hook: name ?? null,
      enabled: on !== failed,
      until: until ?? null,
      unmoved: left.map((hook) => hook.name),
    },
    options,
    () =>
      [...failed ? [] : [done], ...left.map(why), ...failed && on ? [advice] : []].map(printable),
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
    .addHelpText("after", examples("nxthooks enable nxtlint", "nxthooks enable --all"))
    .action((name: string | undefined, options: Options) => flip(true, name, machine, options));
  command("disable", "switch a hook, or all, off")
    .option("--for <duration>", "only for this long, such as 30m or 2h")
    .addHelpText("after", examples("nxthooks disable nxtlint", "nxthooks disable --all --for 30m"))
    .action((name: string | undefined, options: Options) => flip(false, name, machine, options));
};
