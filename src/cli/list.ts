import type { Hook } from "../core/hook.ts";
import { whyOff } from "../core/select.ts";
import type { Problem } from "../directory/directory.ts";
import { loadDirectory } from "../directory/load.ts";
import { currentProject } from "../system/project.ts";
import type { Register } from "./command.ts";
import { printError, report, shortenHome, table } from "./terminal.ts";

const LONGEST_SOURCE = 60;

export function describeAction({ action }: Hook, home: string): string {
  if ("path" in action) return shortenHome(action.path, home);
  if (action.kind === "builtin") return "(built in)";
  const text = action.kind === "command"
    ? action.posix ?? action.windows ?? ""
    : action.block
    ? `block: ${action.block}`
    : action.ask
    ? `ask: ${action.ask}`
    : `context: ${action.context}`;
  return text.length > LONGEST_SOURCE ? `${text.slice(0, LONGEST_SOURCE - 3)}...` : text;
}

export function describeProblem({ file, message, severity }: Problem, home: string): string {
  return `${severity}: ${shortenHome(file, home)}: ${message}`;
}

function summary(hook: Hook, home: string) {
  const { name, tier, origin, description, events, commands, policy, fail, order, timeoutMs } = hook;
  return {
    ...{ name, tier, origin, description, events, policy, fail, order, commands, timeout_ms: timeoutMs },
    matchers: [...hook.matchers.map(({ text }) => text), ...hook.matcher ? [`/${hook.matcher.slice(4, -2)}/`] : []],
    paths: hook.paths.map(({ text }) => text),
    source: describeAction(hook, home),
    off: whyOff(hook, Date.now()) ?? null,
  };
}

export const register: Register = (program, machine) => {
  program.command("list")
    .description("show the hooks of every tier")
    .option("--json", "print JSON")
    .action(async (options: { json?: boolean }) => {
      const directory = await loadDirectory(machine, currentProject(machine));
      const { problems, notice } = directory;
      const hooks = directory.hooks.map((hook) => summary(hook, machine.home));
      report({ hooks, problems, notice }, options, () =>
        table([
          ["NAME", "TIER", "EVENTS", "MATCHERS", "POLICY", "SOURCE"],
          ...hooks.map((
            { name, tier, events, matchers, policy, source, off },
          ) => [name, tier, events.join(","), matchers.join(",") || "*", off ? "off" : policy, source]),
        ]));
      if (options.json) return;
      for (const problem of problems) printError(describeProblem(problem, machine.home));
      if (notice) printError(notice);
    });
};
