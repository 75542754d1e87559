// The part of `verify` that looks at the hooks themselves.
import { missingLinters } from "../builtins/lint/linters.ts";
import type { Hook } from "../core/hook.ts";
import { isUnrecovered, readFailures } from "../dispatch/failures.ts";
import { attempt, stat } from "../system/files.ts";
import type { Finding } from "./finding.ts";
import type { Installation } from "./installation.ts";

const WEEK_SECONDS = 7 * 24 * 3600;

function isOn({ enabled, policy }: Hook): boolean {
  return enabled && policy !== "off";
}

function checkSource(hook: Hook): Finding[] {
  const { name, action, provider, origin } = hook;
  if (action.kind !== "source" || attempt(() => stat(action.path))?.isFile) return [];
  const message = `${name}: its source ${action.path} is missing`;
  if (provider) return [{ level: "note", subject: "hooks", message: `${message}, until ${provider} installs it` }];
  return [{ level: isOn(hook) ? "gap" : "warn", subject: "hooks", message, fix: `restore it, or mend ${origin}` }];
}

export function checkHooks({ machine, directory: { hooks, problems, config, notice } }: Installation): Finding[] {
  const [on, off] = [hooks.filter(isOn), hooks.filter((hook) => !isOn(hook))];
  const names = (some: readonly Hook[]): string => some.map(({ name }) => name).join(", ");
  const scope = [["only in", config.include], ["not in", config.exclude]] as const;
  const lints = on.some(({ action }) => action.kind === "builtin" && action.id === "lint");
  const linters = lints ? missingLinters(machine) : [];
  const notes = [
    ...off.length > 0 ? [`off: ${names(off)}`] : [],
    ...scope.filter(([, globs]) => globs.length > 0)
      .map(([where, globs]) => `[scope] runs them ${where} ${globs.map(({ text }) => text).join(", ")}`),
    ...linters.length > 0 ? [`linters that are not on PATH, and so are skipped: ${linters.join(", ")}`] : [],
  ];
  const failing = Object.entries(readFailures(machine)).filter(([name, record]) =>
    on.some((hook) => hook.name === name) && isUnrecovered(record) && Date.now() / 1000 - record.last_at < WEEK_SECONDS
  );
  return [
    { level: "ok", subject: "hooks", message: `${on.length} on${on.length > 0 ? `: ${names(on)}` : ""}` },
    ...problems.map(({ file, message, severity }): Finding => ({
      level: severity === "error" ? "gap" : "warn",
      subject: "hooks",
      message: `${file}: ${message}`,
    })),
    ...notice ? [{ level: "warn", subject: "hooks", message: notice } as const] : [],
    ...hooks.flatMap(checkSource),
    ...failing.map(([name, { count, last_error }]): Finding => ({
      level: "warn",
      subject: "hooks",
      message: `${name} failed on its last run (${count} in all): ${last_error}`,
    })),
    ...notes.map((message): Finding => ({ level: "note", subject: "hooks", message })),
  ];
}
