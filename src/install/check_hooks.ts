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

const WEEK_SECONDS = 7 * 24 * 3600;
const NONE_ON: Finding = {
  level: "warn",
  subject: "hooks",
  message: "none is on, so nothing is guarded",
};

function isOn(hook: Hook): boolean {
  return !whyOff(hook, Date.now());
}

async function checkStart(hook: Hook, machine: Machine): Promise<Finding[]> {
  const { name, action, provider, origin } = hook;
  const why = await whyCannotRun(action, machine);
  if (!why) return [];
  const message = `${name} cannot start: ${why}`;
  if (provider && action.kind === "source" && !lstat(action.path)) {
    const pending = `${message}, until ${provider} installs it`;
    return [{ level: "note", subject: "hooks", message: pending }];
  }
  const fix = `restore it, or mend ${origin}`;
  return [{ level: isOn(hook) ? "gap" : "warn", subject: "hooks", message, fix }];
}

export async function checkHooks(
  { machine, project, directory: { hooks, problems, config, notice } }: Installation,
): Promise<Finding[]> {
  const [on, off] = [hooks.filter(isOn), hooks.filter((hook) => !isOn(hook))];
  const names = (some: readonly Hook[]): string => some.map(({ name }) => name).join(", ");
  const scope = [["only in", config.include], ["not in", config.exclude]] as const;
  const lints = on.some(({ action }) => action.kind === "builtin" && action.id === "lint");
  const linters = lints ? missingLinters(machine) : [];
  const own = on.filter(({ tier }) => tier !== "builtin");
  const advising = own.filter(({ policy }) => policy === "advise");
  const notes = [
    ...off.length > 0 ? [`off: ${names(off)}`] : [],
    ...advising.length > 0 ? [`advise only, and so never block: ${names(advising)}`] : [],
    ...on.filter(({ offFor }) => offFor.length > 0).map(({ name, offFor }) =>
      `${name} is off in ${offFor.join(", ")}`
    ),
    ...scope.filter(([, globs]) => globs.length > 0)
      .map(([where, globs]) =>
        `[scope] runs them ${where} ${globs.map(({ text }) => text).join(", ")}`
      ),
    ...linters.length > 0
      ? [`linters that are not on PATH, and so are skipped: ${linters.join(", ")}`]
      : [],
  ];
  const failing = Object.entries(readFailures(machine)).filter(([name, record]) =>
    on.some((hook) => hook.name === name) && isUnrecovered(record) &&
    Date.now() / 1000 - record.last_at < WEEK_SECONDS
  );
  return [
    on.length > 0
      ? { level: "ok", subject: "hooks", message: `${on.length} on: ${names(on)}` }
      : NONE_ON,
    ...problems.map(({ file, message, severity }): Finding => ({
      level: severity === "error" ? "gap" : "warn",
      subject: "hooks",
      message: `${file}: ${message}`,
    })),
    ...misplacedHooks(machine, project).map(({ file, message }): Finding => ({
      level: "warn",
      subject: "hooks",
      message: `${file}: ${message}`,
    })),
    ...notice
      ? [
        {
          level: "gap",
          subject: "project",
          message: notice.replaceAll("[nxthooks] ", ""),
        } as const,
      ]
      : [],
    ...project && !isInScope(project, config)
      ? [
        {
          level: "warn",
          subject: "hooks",
          message: `by [scope], only library hooks run in ${project}`,
        } as const,
      ]
      : [],
    ...(await Array.fromAsync(hooks, (hook) => checkStart(hook, machine))).flat(),
    ...failing.map(([name, { count, last_error }]): Finding => ({
      level: "warn",
      subject: "hooks",
      message: `${name} failed on its last run (${count} in all): ${last_error}`,
    })),
    ...notes.map((message): Finding => ({ level: "note", subject: "hooks", message })),
  ];
}
