// `enable` and `disable`.
import { RULES } from "../builtins/safety/names.ts";
import type { Hook } from "../core/hook.ts";
import { isInside } from "../core/paths.ts";
import { quoteForShell } from "../core/quote.ts";
import { whyOff } from "../core/select.ts";
import { type Keys, setKeys } from "../directory/edit_config.ts";
import { loadWithPackages } from "../directory/packages.ts";
import { configFile } from "../directory/places.ts";
import { didYouMean } from "../directory/validate.ts";
import { inFile, readExact } from "../system/settings/mod.ts";
import { toStep } from "../install/steps.ts";
import { realPath } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { currentProject, repositoryOf } from "../system/project.ts";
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

/** What a switch is over: one hook, or with no hook all but the library's. */
interface SwitchTarget {
  readonly hook?: Hook;
  /** The table of config.toml that holds the switch. */
  readonly table: readonly string[];
}

async function hooksHere(machine: Machine): Promise<readonly Hook[]> {
  return (await loadWithPackages(machine, currentProject(machine))).hooks;
}

async function targetNamed(name: string | undefined, machine: Machine): Promise<SwitchTarget> {
  if (name === undefined) return { table: ["policy"] };
  const hooks = await hooksHere(machine);
  const named = hooks.filter((candidate) => candidate.name === name);
  const here = realPath(Deno.cwd());
  // Packages may share a name, and the one that the user stands in is meant.
  const hook = named.findLast(({ root }) => root && isInside(here, root)) ?? named[0];
  if (!hook && Object.hasOwn(RULES, name)) {
    const file = shortenHome(configFile(machine), machine.home);
    throw new Error(
      `"${name}" is a rule of safety, which is switched in ${file}:\n` +
        `  [safety]\n  off = ["${name}"]`,
    );
  }
  if (!hook) {
    const names = hooks.map((each) => each.name);
    throw new Error(`no hook is named "${name}". ${didYouMean(name, names)}`);
  }
  if (hook.tier === "library") {
    throw new Error(`"${name}" is a library hook, which only its file can change: ${hook.origin}`);
  }
  const scope = hook.tier === "project" ? ["projects", repositoryOf(hook.root!, machine)] : [];
  return { hook, table: [...scope, "hooks", name] };
}

async function store(
  table: readonly string[],
  keys: Keys,
  { machine, dryRun }: { machine: Machine; dryRun?: boolean },
): Promise<void> {
  const path = configFile(machine);
  const seen = readExact(path) ?? null;
  const text = inFile(path, () => setKeys(seen ?? "", table, keys));
  if (!dryRun && text !== (seen ?? "")) await toStep({ path, text, seen }).run();
}

/** The target's hooks that are not as the switch says, since something else has a say too. */
async function unmoved(on: boolean, target: SwitchTarget, machine: Machine): Promise<Hook[]> {
  const isTarget = ({ name, root, tier }: Hook): boolean =>
    target.hook ? name === target.hook.name && root === target.hook.root : tier !== "library";
  return (await hooksHere(machine))
    .filter((hook) => isTarget(hook) && on === Boolean(whyOff(hook, Date.now())));
}

async function switchOn(
  target: SwitchTarget,
  machine: Machine,
  { dryRun }: Options,
): Promise<void> {
  await store(target.table, NO_SWITCH, { machine, dryRun });
  if (dryRun || !target.hook) return;
  // An earlier version switched a project's hook off by its name alone, for every project.
  if ((await unmoved(true, target, machine)).length > 0) {
    await store(["hooks", target.hook.name], NO_SWITCH, { machine });
  }
  // Its own manifest may say that it is off.
  if ((await unmoved(true, target, machine)).some(({ enabled }) => !enabled)) {
    await store(target.table, { enabled: true }, { machine });
  }
}

function timeIn(duration: string): string {
  return new Date(Date.now() + parseDuration(duration)).toISOString().replace(/\.\d+Z/, "Z");
}

function describe({ hook }: SwitchTarget, home: string): string {
  if (!hook) return "all hooks but library ones";
  return `"${hook.name}"${hook.tier === "project" ? ` for ${shortenHome(hook.root!, home)}` : ""}`;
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
  const { dryRun } = options;
  const target = await targetNamed(name, machine);
  const until = options.for && timeIn(options.for);
  const off = { enabled: until ? undefined : false, off_until: until };
  if (on) await switchOn(target, machine, options);
  else await store(target.table, off, { machine, dryRun });

  const left = dryRun ? [] : await unmoved(on, target, machine);
  // `enable --all` is meant to leave each hook's own switch as it is.
  const failed = left.length > 0 && (name !== undefined || !on);
  const done = `${dryRun ? "Would switch" : "Switched"} ${on ? "on" : "off"} ` +
    `${describe(target, machine.home)}${until ? ` until ${until}` : ""}, ` +
    `in ${shortenHome(configFile(machine), machine.home)}.`;
  const why = (hook: Hook): string =>
    on
      ? `"${hook.name}" is still off: ${whyOff(hook, Date.now())}.`
      : `"${hook.name}" is still on: the project's .nxt/hooks.toml enables it.`;
  const advice = "See its own keys, `nxthooks enable --all` and the project's .nxt/hooks.toml.";
  const wayBack = `To switch back on: nxthooks enable ${name ? quoteForShell(name) : "--all"}`;
  const lines = failed
    ? [...left.map(why), ...on ? [advice] : []]
    : [done, ...left.map(why), ...on || dryRun ? [] : [wayBack]];
  exitWith(failed ? 1 : 0);
  const result = {
    hook: name ?? null,
    enabled: on !== failed,
    until: until ?? null,
    unmoved: left.map((hook) => hook.name),
  };
  report(result, options, () => lines.map(printable));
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
