import type { Settings as SafetySettings } from "../builtins/safety/declaration.ts";
import { RULE_NAMES, RULES } from "../builtins/safety/names.ts";
import type { Hook } from "../core/hook.ts";
import { whyOff } from "../core/select.ts";
import { shortVersionOf } from "../directory/collections/pins.ts";
import type { Directory } from "../directory/directory.ts";
import { matcherText } from "../directory/ineffective_keys.ts";
import { loadWithPackages } from "../directory/packages.ts";
import { currentProject } from "../system/project.ts";
import { examples, type Register } from "./command.ts";
import { describeProblem, noticesFor, originOf } from "./directory_notes.ts";
import { printable, printError, report, shortened, shortenHome, table } from "./terminal.ts";

const MAX_FILTERS_LENGTH = 40;
const MAX_SOURCE_LENGTH = 60;
const NEXT_STEP = "To see what each says of a call: nxthooks try bash 'COMMAND'";

type Summary = ReturnType<typeof summarize>;

interface SafetyRule {
  readonly name: string;
  readonly on: boolean;
  readonly asks_before: string;
}

function describeAction({ action }: Hook): string {
  if ("path" in action) return action.path;
  if (action.kind === "builtin") return "(built in)";
  if (action.kind === "command") return action.posix ?? action.windows ?? "";
  if (action.block) return `block: ${action.block}`;
  return action.ask ? `ask: ${action.ask}` : `context: ${action.context}`;
}

function summarize(hook: Hook, home: string, copy?: string) {
  const { description, events, commands, input, policy, fail, order } = hook;
  // The file to edit is the project's, though its copy runs.
  const source = copy ? describeAction(hook).replaceAll(`${copy}/`, "./") : describeAction(hook);
  return {
    ...originOf(hook),
    description,
    events,
    policy,
    fail,
    order,
    timeout_ms: hook.timeoutMs,
    matchers: [
      ...hook.matchers.map(({ text }) => text),
      ...hook.matcher ? [`/${matcherText(hook)}/`] : [],
    ],
    runs: hook.runs.map(({ text }) => text),
    paths: hook.paths.map(({ text }) => text),
    commands,
    input,
    source: shortenHome(source, home),
    off_for: hook.offFor,
    off: whyOff(hook, Date.now()) ?? null,
  };
}

/** The rules of safety, or none when a hook of the user's has taken the built-in's name. */
function safetyRules({ hooks, config }: Directory): SafetyRule[] {
  const safety = hooks.find(({ action }) => action.kind === "builtin" && action.id === "safety");
  if (!safety) return [];
  const { off } = config.builtins.safety as SafetySettings;
  const isOn = whyOff(safety, Date.now()) === undefined;
  return RULE_NAMES.map((name) => ({
    name,
    on: isOn && !off.includes(name),
    asks_before: RULES[name],
  }));
}

function filtersCell(hook: Summary): string {
  const { tier, matchers, runs, paths, commands, input, off_for } = hook;
  // A built-in's filters only spare it work, and say nothing of what it stops.
  const filters = tier === "builtin"
    ? []
    : Object.entries({ runs, paths, commands, input: Object.keys(input) });
  const parts = [...filters, ["not on", off_for] as const]
    .filter(([, items]) => items.length > 0)
    .map(([key, items]) => `${key} ${items.join(",")}`);
  const text = [matchers.join(","), ...parts].filter(Boolean).join("; ");
  return shortened(text || "*", MAX_FILTERS_LENGTH);
}

function sourceCell({ source, collection }: Summary): string {
  if (collection) return `${collection.source}#${shortVersionOf(collection)}`;
  return /^[~./]/.test(source) ? source : shortened(source, MAX_SOURCE_LENGTH);
}

function hookRow(hook: Summary): string[] {
  const { name, tier, events, policy, off } = hook;
  const shown = events.length > 2 ? `${events[0]} +${events.length - 1}` : events.join(",");
  return [name, tier, shown, filtersCell(hook), off ? "off" : policy, sourceCell(hook)];
}

function render(hooks: readonly Summary[], rules: readonly SafetyRule[]): string[] {
  const heading = ["NAME", "TIER", "EVENTS", "MATCHERS", "POLICY", "SOURCE"];
  const rows = rules.map(({ name, on, asks_before }) => [name, on ? "on" : "off", asks_before]);
  const off = Map.groupBy(hooks.filter(({ off }) => off), ({ off }) => off);
  return [
    ...table([heading, ...hooks.map(hookRow)]),
    ...rows.length > 0 ? ["", ...table([["SAFETY RULE", "STATE", "ASKS BEFORE"], ...rows])] : [],
    "",
    ...[...off].map(([why, same]) =>
      printable(`${same.map(({ name }) => name).join(", ")}: ${why}`)
    ),
    NEXT_STEP,
  ];
}

export const register: Register = (program, machine) => {
  program.command("list")
    .description("show the hooks of every tier, and the rules of safety")
    .option("--json", "print JSON")
    .addHelpText("after", examples("nxthooks list", "nxthooks list --json"))
    .action(async (options: { json?: boolean }) => {
      const project = currentProject(machine);
      const directory = await loadWithPackages(machine, project);
      const { problems } = directory;
      const notices = noticesFor(directory, project);
      const hooks = directory.hooks.map((hook) => summarize(hook, machine.home, directory.copy));
      const safety = safetyRules(directory);
      report({ hooks, safety, problems, notices }, options, () => render(hooks, safety));
      if (options.json) return;
      for (const problem of problems) printError(describeProblem(problem, machine.home));
      for (const notice of notices) printError(notice);
    });
};
