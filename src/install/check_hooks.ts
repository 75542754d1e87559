// The part of `verify` that looks at the hooks themselves.
import { missingLinters } from "../builtins/lint/linters.ts";
import type { Hook } from "../core/hook.ts";
import { whyOff } from "../core/select.ts";
import { isInScope } from "../directory/directory.ts";
import { misplacedHooks } from "../directory/misplaced_hooks.ts";
import { isUnrecovered, readFailures } from "../dispatch/failures.ts";
import { whyCannotRun } from "../dispatch/script_check.ts";
import { lstat } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import type { Finding } from "./finding.ts";
import type { Installation } from "./installation.ts";

const MAX_FAILURE_AGE_SECONDS = 7 * 24 * 3600;

export async function checkHooks(installation: Installation): Promise<Finding[]> {
  const { machine, directory: { hooks } } = installation;
  const on = hooks.filter(isOn);
  return [
    on.length > 0
      ? finding("ok", `${on.length} on: ${namesOf(on)}`)
      : finding("warn", "none is on, so nothing is guarded"),
    ...fileFindings(installation),
    ...projectFindings(installation),
    ...(await Array.fromAsync(hooks, (hook) => checkStart(hook, machine))).flat(),
    ...recentFailures(on, machine),
    ...notes(installation),
  ];
}

function finding(level: Finding["level"], message: string, fix?: string): Finding {
  return { level, subject: "hooks", message, fix };
}

function isOn(hook: Hook): boolean {
  return !whyOff(hook, Date.now());
}

function namesOf(hooks: readonly Hook[]): string {
  return hooks.map(({ name }) => name).join(", ");
}

function fileFindings({ machine, project, directory: { problems } }: Installation): Finding[] {
  return [
    ...problems.map(({ file, message, severity }) =>
      finding(severity === "error" ? "gap" : "warn", `${file}: ${message}`)
    ),
    ...misplacedHooks(machine, project).map(({ file, message }) =>
      finding("warn", `${file}: ${message}`)
    ),
  ];
}

function projectFindings({ project, directory: { notice, config } }: Installation): Finding[] {
  const findings = (notice?.split("\n") ?? []).map((line): Finding => (
    { level: "gap", subject: "project", message: line.replace("[nxthooks] ", "") }
  ));
  if (project && !isInScope(project, config)) {
    findings.push(finding("warn", `by [scope], only library hooks run in ${project}`));
  }
  return findings;
}

async function checkStart(hook: Hook, machine: Machine): Promise<Finding[]> {
  const { name, action, provider, origin } = hook;
  const why = await whyCannotRun(action, machine, hook);
  if (!why) return [];
  const message = `${name} cannot start: ${why}`;
  if (provider && action.kind === "source" && !lstat(action.path)) {
    return [finding("note", `${message}, until ${provider} installs it`)];
  }
  return [finding(isOn(hook) ? "gap" : "warn", message, `restore it, or mend ${origin}`)];
}

function recentFailures(on: readonly Hook[], machine: Machine): Finding[] {
  return Object.entries(readFailures(machine))
    .filter(([name, record]) => on.some((hook) => hook.name === name) && isUnrecovered(record))
    .filter(([, { last_at }]) => Date.now() / 1000 - last_at < MAX_FAILURE_AGE_SECONDS)
    .map(([name, { count, last_error }]) =>
      finding("warn", `${name} failed on its last run (${count} in all): ${last_error}`)
    );
}

/** Settings that are the user's own choice, and that keep a hook from guarding. */
function notes({ machine, directory: { hooks, config } }: Installation): Finding[] {
  const on = hooks.filter(isOn);
  const advising = on.filter(({ tier, policy }) => tier !== "builtin" && policy === "advise");
  const lints = on.some(({ action }) => action.kind === "builtin" && action.id === "lint");
  const lists = [
    ["off:", namesOf(hooks.filter((hook) => !isOn(hook)))],
    ["advise only, and so never block:", namesOf(advising)],
    ["in shadow, and so only recorded:", namesOf(on.filter(({ policy }) => policy === "shadow"))],
    ...on.map(({ name, offFor }) => [`${name} is off in`, offFor.join(", ")]),
    ["[scope] runs them only in", config.include.map(({ text }) => text).join(", ")],
    ["[scope] runs them not in", config.exclude.map(({ text }) => text).join(", ")],
    [
      "linters that are not on PATH, and so are skipped:",
      lints ? missingLinters(machine).join(", ") : "",
    ],
  ];
  return lists.filter(([, items]) => items !== "").map((parts) => finding("note", parts.join(" ")));
}
