// The part of `verify` that looks at the hooks themselves.
import { missingLinters } from "../builtins/lint/linters.ts";
import type { Hook } from "../core/hook.ts";
import { messageOf } from "../core/json.ts";
import { whyOff } from "../core/select.ts";
import { isInScope } from "../directory/directory.ts";
import { isUnrecovered, readFailures } from "../dispatch/failures.ts";
import { commandLine } from "../dispatch/launch.ts";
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

function checkStart(hook: Hook, machine: Machine): Finding[] {
  const { name, action, provider, origin } = hook;
  try {
    if (action.kind === "source" || action.kind === "command") commandLine(action, machine);
    return [];
  } catch (error) {
    const message = `${name} cannot start: ${messageOf(error)}`;
    const pending = provider && action.kind === "source" && !lstat(action.path);
    if (pending) {
      return [{
        level: "note",
        subject: "hooks",
        message: `${message}, until ${provider} installs it`,
      }];
    }
    return [{
      level: isOn(hook) ? "gap" : "warn",
      subject: "hooks",
      message,
      fix: `restore it, or mend ${origin}`,
    }];
  }
}

export function checkHooks(
  { machine, project, directory: { hooks, problems, config, notice } }: Installation,
): Finding[] {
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
    ...notice ? [{ level: "warn", subject: "hooks", message: notice } as const] : [],
    ...project && !isInScope(project, config)
      ? [
        {
          level: "warn",
          subject: "hooks",
          message: `by [scope], only library hooks run in ${project}`,
        } as const,
      ]
      : [],
    ...hooks.flatMap((hook) => checkStart(hook, machine)),
    ...failing.map(([name, { count, last_error }]): Finding => ({
      level: "warn",
      subject: "hooks",
      message: `${name} failed on its last run (${count} in all): ${last_error}`,
    })),
    ...notes.map((message): Finding => ({ level: "note", subject: "hooks", message })),
  ];
}
