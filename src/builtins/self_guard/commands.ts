// The commands by which an agent could change the hooks, or answer for the user.
import { hasFlag } from "../../core/commands.ts";
import type { Command } from "../../core/facts.ts";

/** Programs that are given our name, package or main file, and then our arguments. */
const RUNTIMES = ["deno", "node", "bun", "python", "sh", "npm", "pnpm", "yarn"];

const HARNESS_SWITCHES = [
  "* plugins disable nxthooks",
  "* plugins remove nxthooks",
  "* plugins uninstall nxthooks",
  "* hooks disable *nxthooks*",
  "* hooks disable-all",
  "* features disable *hooks",
];

/** As `runs`. They select the hook, and `effectOf` then tells what nxthooks is asked to do. */
export const SWITCHING_COMMANDS: readonly string[] = [
  "*nxthooks*",
  ...RUNTIMES.map((runtime) => `${runtime} *nxt*hooks*`),
  ...HARNESS_SWITCHES,
];

const NAMES_US = /nxthooks|nxt[/\\]hooks/i;
const CHANGING = /^(disable|trust|uninstall|new|import|add|update|remove)$/;

/** Whether a command that `runs` selects is `nxthooks allow`, changes the hooks, or neither. */
export function effectOf(command: Command): "allow" | "change" | undefined {
  if (hasFlag(command, "--help", "-h")) return undefined;
  const isDirect = NAMES_US.test(command.program);
  const isRuntime = [command.program, ...command.aliases ?? []].some((it) => RUNTIMES.includes(it));
  if (!isDirect && !isRuntime) return "change";

  const start = isDirect ? 0 : command.args.findIndex(({ text }) => NAMES_US.test(text)) + 1;
  const verb = command.args.slice(start).find(({ text }) => !text.startsWith("-"));
  if (!verb) return undefined;
  if (verb.text === "allow") return "allow";
  if (hasFlag(command, "--dry-run")) return undefined;
  return CHANGING.test(verb.text) || (isDirect && verb.unknown) ? "change" : undefined;
}
