import type { Hook } from "../core/hook.ts";
import { whyOff } from "../core/select.ts";
import { matcherText } from "../directory/idle_keys.ts";
import { loadDirectory } from "../directory/load.ts";
import { currentProject } from "../system/project.ts";
import type { Register } from "./command.ts";
import { describeProblem, noticesFor } from "./directory_notes.ts";
import { printError, report, shortenHome, table } from "./terminal.ts";

const LONGEST_CELL = 60;

function shortened(text: string): string {
  return text.length > LONGEST_CELL ? `${text.slice(0, LONGEST_CELL - 3)}...` : text;
}

function describeAction({ action }: Hook, home: string): string {
  if ("path" in action) return shortenHome(action.path, home);
  if (action.kind === "builtin") return "(built in)";
  const text = action.kind === "command"
    ? action.posix ?? action.windows ?? ""
    : action.block
    ? `block: ${action.block}`
    : action.ask
    ? `ask: ${action.ask}`
    : `context: ${action.context}`;
  return text;
}

function summary(hook: Hook, home: string) {
  const { name, tier, origin, description, events, commands, policy, fail, order, timeoutMs } = hook;
  return {
    ...{ name, tier, origin, description, events, policy, fail, order, commands, timeout_ms: timeoutMs },
    matchers: [...hook.matchers.map(({ text }) => text), ...hook.matcher ? [`/${matcherText(hook)}/`] : []],
    paths: hook.paths.map(({ text }) => text),
    source: describeAction(hook, home),
    off_for: hook.offFor,
    off: whyOff(hook, Date.now()) ?? null,
  };
}

function rowFor(hook: ReturnType<typeof summary>): string[] {
  const { name, tier, events, matchers, paths, commands, off_for, policy, source, off } = hook;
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
    shortened(when || "*"),
    off ? "off" : policy,
    source.startsWith("~") || source.startsWith("/") ? source : shortened(source),
  ];
}

export const register: Register = (program, machine) => {
  program.command("list")
    .description("show the hooks of every tier")
    .option("--json", "print JSON")
    .action(async (options: { json?: boolean }) => {
      const project = currentProject(machine);
      const directory = await loadDirectory(machine, project);
      const [{ problems }, notices] = [directory, noticesFor(directory, project)];
      const hooks = directory.hooks.map((hook) => summary(hook, machine.home));
      const heading = ["NAME", "TIER", "EVENTS", "MATCHERS", "POLICY", "SOURCE"];
      report({ hooks, problems, notices }, options, () => table([heading, ...hooks.map(rowFor)]));
      if (options.json) return;
      for (const line of [...problems.map((it) => describeProblem(it, machine.home)), ...notices]) printError(line);
    });
};
