import type { Hook } from "../core/hook.ts";
import { whyOff } from "../core/select.ts";
import { shortVersionOf } from "../directory/collections/pins.ts";
import { matcherText } from "../directory/ineffective_keys.ts";
import { loadDirectory } from "../directory/load.ts";
import { currentProject } from "../system/project.ts";
import { examples, type Register } from "./command.ts";
import { describeProblem, noticesFor, originOf } from "./directory_notes.ts";
import { printError, report, shortened, shortenHome, table } from "./terminal.ts";

function describeAction({ action }: Hook): string {
  if ("path" in action) return action.path;
  if (action.kind === "builtin") return "(built in)";
  return action.kind === "command"
    ? action.posix ?? action.windows ?? ""
    : action.block
    ? `block: ${action.block}`
    : action.ask
    ? `ask: ${action.ask}`
    : `context: ${action.context}`;
}

function summary(hook: Hook, home: string, copy?: string) {
  const { description, events, commands, policy, fail, order, timeoutMs } = hook;
  return {
    ...originOf(hook),
    ...{
      description,
      events,
      policy,
      fail,
      order,
      commands,
      timeout_ms: timeoutMs,
    },
    matchers: [
      ...hook.matchers.map(({ text }) => text),
      ...hook.matcher ? [`/${matcherText(hook)}/`] : [],
    ],
    paths: hook.paths.map(({ text }) => text),
    // The file to edit is the project's, though its copy runs.
    source: shortenHome(
      copy ? describeAction(hook).replaceAll(`${copy}/`, "./") : describeAction(hook),
      home,
    ),
    off_for: hook.offFor,
    off: whyOff(hook, Date.now()) ?? null,
  };
}

function sourceCell({ source, collection }: ReturnType<typeof summary>): string {
  if (collection) return `${collection.source}#${shortVersionOf(collection)}`;
  return /^[~./]/.test(source) ? source : shortened(source, 60);
}

function rowFor(hook: ReturnType<typeof summary>): string[] {
  const { name, tier, events, matchers, paths, commands, off_for, policy, off } = hook;
  const when = [
    matchers.join(","),
    paths.length > 0 && `paths ${paths.join(",")}`,
    commands.length > 0 && `commands ${commands.join(",")}`,
    off_for.length > 0 && `not on ${off_for.join(",")}`,
  ].filter(Boolean).join("; ");
  const shown = events.length > 2 ? `${events[0]} +${events.length - 1}` : events.join(",");
  return [
    name,
    tier,
    shown,
    shortened(when || "*", 40),
    off ? "off" : policy,
    sourceCell(hook),
  ];
}

export const register: Register = (program, machine) => {
  program.command("list")
    .description("show the hooks of every tier")
    .option("--json", "print JSON")
    .addHelpText("after", examples("nxthooks list", "nxthooks list --json"))
    .action(async (options: { json?: boolean }) => {
      const project = currentProject(machine);
      const directory = await loadDirectory(machine, project);
      const [{ problems }, notices] = [directory, noticesFor(directory, project)];
      const hooks = directory.hooks.map((hook) => summary(hook, machine.home, directory.copy));
      const heading = ["NAME", "TIER", "EVENTS", "MATCHERS", "POLICY", "SOURCE"];
      report({ hooks, problems, notices }, options, () => table([heading, ...hooks.map(rowFor)]));
      if (options.json) return;
      for (const line of [...problems.map((it) => describeProblem(it, machine.home)), ...notices]) {
        printError(line);
      }
    });
};
