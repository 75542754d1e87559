// The files in <root>/bin. Each starts one version directly, so replacing them is the whole of an
// upgrade.
import batchTemplate from "../../shims/launch.cmd" with { type: "text" };
import shellTemplate from "../../shims/launch.sh" with { type: "text" };
import { relative } from "../core/paths.ts";
import { quoteForShell } from "../core/quote.ts";
import type { Harness } from "../harnesses/harness.ts";
import type { Setup } from "../harnesses/setup.ts";
import { describeMachine, type Machine, type Role } from "../system/machine.ts";
import { batchText } from "../system/quoting.ts";
import { RUN_FLAGS } from "../system/self.ts";
import { lowLimitCause, MIN_ADDRESS_SPACE_KB } from "./address_space.ts";
import { HIDDEN } from "./hidden_variables.ts";
import type { Runtime } from "./runtime.ts";

export interface Shim {
  /** Its file name. */
  readonly name: string;
  readonly args: readonly string[];
  /**
   * A command says that the runtime is gone. A dispatcher lets the harness carry on, a guarded one
   * also after a crash.
   */
  readonly role: "command" | "dispatcher" | "guarded dispatcher";
}

/** Each command, and the subcommand that it stands for. */
export const COMMANDS = {
  "nxthooks": [],
  "nxtlint": ["nxtlint"],
  "nxthooks-pack": ["pack"],
} as const;
export const ROLES: readonly Role[] = ["config", "data", "state", "cache"];

/** How a shell shim ends when it has no runtime to start. */
const COMMAND_GONE = 'echo "nxthooks: the runtime is missing. Run install from a fresh copy of ' +
  'nxthooks." >&2\nexit 127';
const DISPATCHER_GONE =
  "# The runtime is gone. The harness's entry goes on, and tells the user.\n:";

export function commandName(command: string, { os }: Machine): string {
  return os === "windows" ? `${command}.cmd` : command;
}

/** Undefined for a harness that loads a plugin. */
export function dispatchShim(
  { id }: Harness,
  setup: Setup,
  { os }: Machine,
): Shim | undefined {
  const wiring = setup.hookFiles?.[0] ?? setup.wiring;
  if (!("windowsShell" in wiring)) return undefined;
  const extension = os === "windows" && wiring.windowsShell !== "bash" ? "cmd" : "sh";
  return {
    name: `${setup.shimPrefix ?? id}-dispatch.${extension}`,
    args: ["dispatch", "--harness", id, "--out", "native"],
    role: setup.blocksOnFailure ? "guarded dispatcher" : "dispatcher",
  };
}

export function allShims(
  harnesses: readonly { harness: Harness; setup: Setup }[],
  machine: Machine,
): Shim[] {
  return [
    ...Object.entries(COMMANDS).map(([name, args]): Shim => ({
      name: commandName(name, machine),
      args,
      role: "command",
    })),
    ...harnesses.flatMap(({ harness, setup }) => dispatchShim(harness, setup, machine) ?? []),
  ];
}

/** What a shim in the folder `bin` starts: the version in `folder`. */
export interface ShimTarget {
  readonly machine: Machine;
  readonly bin: string;
  readonly folder: string;
  readonly runtime: Runtime;
}

export function shimText(shim: Shim, target: ShimTarget): string {
  return shim.name.endsWith(".cmd") ? batchShim(shim, target) : shellShim(shim, target);
}

function fill(template: string, values: Readonly<Record<string, string>>): string {
  return template.replace(/\{\{(\w+)\}\}/g, (_, name: string) => values[name]!);
}

/**
 * The variables that pin our folders, since some harnesses clear the environment. Windows's default
 * layout gets none, because no variable can express it.
 */
function folderVariables(machine: Machine): [name: string, path: string][] {
  const plain = describeMachine(
    machine.os,
    (name) => /^NXT|^XDG/.test(name) ? undefined : machine.env(name),
  );
  return ROLES.filter((role) =>
    machine.os !== "windows" || machine.folder(role) !== plain.folder(role)
  )
    .map((role) => [`NXT_${role.toUpperCase()}_HOME`, machine.family(role)]);
}

function shellShim({ args, role }: Shim, { machine, folder, runtime }: ShimTarget): string {
  const executable = quoteForShell(`${folder}/${runtime.executable}`);
  const entry = runtime.entry && quoteForShell(`${folder}/${runtime.entry}`);
  const command = [executable, ...entry ? ["run", ...RUN_FLAGS, entry] : [], ...args, '"$@"'].join(
    " ",
  );
  return fill(shellTemplate, {
    present: `[ -x ${executable} ]${entry ? ` && [ -r ${entry} ]` : ""}`,
    folders: folderVariables(machine).map(([name, path]) => `${name}=${quoteForShell(path)}`).join(
      " ",
    ),
    home: quoteForShell(machine.home),
    cache: quoteForShell(`${folder}/cache`),
    hide: HIDDEN.map((name) =>
      `[ -z "\${${name}-}" ] || { export NXTHOOKS_USER_${name}="$${name}"; unset ${name}; }`
    )
      .join("\n  "),
    limit: machine.os === "linux" ? addressSpaceCheck(role) : ":",
    subcommand: args[0] ?? '"${1-}"',
    start: role === "guarded dispatcher"
      ? `${command}\n  case $? in 0) exit 0 ;; 2) exit 2 ;; esac`
      : `exec ${command}`,
    otherwise: role === "command" ? COMMAND_GONE : DISPATCHER_GONE,
  }).replace("  export \n", "");
}

/**
 * V8 reserves 32 GB of addresses as it starts, and no flag changes that. The shim lifts a soft
 * limit, which takes no fork in the usual case, and names a hard one that is too low.
 */
function addressSpaceCheck(role: Shim["role"]): string {
  const cause = `[nxthooks] Cannot start, so no hook runs: ${lowLimitCause("$nxt_limit")}`;
  // A stanza sources its shim, and then goes on to tell the user that no hook runs.
  const leave = role === "command" ? "exit 1" : "return 0 2>/dev/null || exit 0";
  return [
    "ulimit -S -v unlimited 2>/dev/null || {",
    "  nxt_limit=$(ulimit -H -v 2>/dev/null) || :",
    `  if [ "$nxt_limit" -lt ${MIN_ADDRESS_SPACE_KB} ] 2>/dev/null; then`,
    `    echo "${cause}" >&2`,
    `    ${leave}`,
    "  fi",
    '  ulimit -S -v "$nxt_limit" 2>/dev/null || :',
    "}",
  ].join("\n  ");
}

function batchShim({ args, role }: Shim, { machine, bin, folder, runtime }: ShimTarget): string {
  // cmd reads a batch file in the console's code page, so a path that starts at the file itself is
  // the safer one.
  const near = relative(bin, folder);
  const place = (name: string): string =>
    `${near.startsWith("..") ? "%~dp0" : ""}${batchText(`${near}/${name}`)}`;
  const files = [runtime.executable, ...runtime.entry ? [runtime.entry] : []].map((name) =>
    `"${place(name)}"`
  );
  const command = [files[0], ...files[1] ? ["run", ...RUN_FLAGS, files[1]] : [], ...args, "%*"]
    .join(" ");
  const text = fill(batchTemplate, {
    present: files.map((file) => `if not exist ${file} goto gone`).join("\n"),
    folders: folderVariables(machine).map(([name, path]) => `set "${name}=${batchText(path)}"`)
      .join("\n"),
    cache: place("cache"),
    hide: HIDDEN.map((name) =>
      `if defined ${name} set "NXTHOOKS_USER_${name}=%${name}%"\nset "${name}="`
    ).join("\n"),
    // One line: cmd would read the next from whatever file an upgrade or an uninstall has left here
    // by then.
    start: role === "guarded dispatcher"
      ? `${command} & if errorlevel 3 (exit /b 0) else if errorlevel 2 (exit /b 2) else exit /b 0`
      : `${command} & call exit /b %%errorlevel%%`,
    otherwise: role === "command" ? "127" : "0",
  });
  // chcp would swallow the payload if it could read our standard input.
  const needsUtf8 = /[^\s -~]/.test(text);
  const withCodePage = needsUtf8 ? text.replace("\n", "\nchcp 65001 >nul <nul\n") : text;
  return withCodePage.replace(/\r?\n/g, "\r\n");
}
