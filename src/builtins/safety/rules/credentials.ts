// The rule `credentials`: a program may load a credential, and nobody may see, copy or send it.
import { flagValues, hasFlag } from "../../../core/commands.ts";
import type { Command, Effect } from "../../../core/facts.ts";
import { basename, isInside, relative } from "../../../core/paths.ts";
import { findDanger, isOneOf, riskOf } from "../patterns.ts";
import type { Risk, Subject } from "../rule.ts";
import { holdsVariables, PRINTS_A_LOGIN } from "../tables/credential_files.ts";
import { CredentialFinder } from "./credential_finder.ts";
import { shortPath } from "./short_path.ts";
import { consumersOf, isOnlyLoaded, isPrintedLater, keepsValuesBack } from "./exposure.ts";

const WORDING = {
  shown: { verb: "shows the model", safer: "give its path to the program that needs it" },
  searched: {
    verb: "would show a secret from",
    safer: "leave it out with `--exclude='*.env*'`, or search with `git grep`",
  },
  printed: { verb: "prints values from", safer: 'test that one is set with `[ -n "$NAME" ]`' },
  copied: { verb: "copies", safer: "use it where it is, or let the user copy it" },
  staged: { verb: "adds to the repository", safer: "have git ignore it, and add a template" },
  sent: { verb: "sends away", safer: "let the user send it" },
  overwritten: { verb: "overwrites", safer: "write to a new file, or let the user change it" },
  extended: { verb: "adds to", safer: "let the user add that, or use the tool's own login" },
} as const;

const SAFER_WITH_VARIABLES = "load it into the program that needs it (`source`, `--env-file`), " +
  "or list only its names (`cut -d= -f1`)";

type Handling = keyof typeof WORDING;

/** Where tools keep their files, from the home. A project's `.env` is the agent's to write. */
const TOOLS_OWN = /^(\.|_netrc|Library\/|AppData\/)/i;
const IN_ANOTHER_HOME = /^\/(root|(home|Users)\/[^/]+)\/\./;
const ONLY_CREATE = "touch, mkdir, mkfifo, install, flock, new-item";
const GRANTS_LOGIN = /\/\.ssh\/authorized_keys2?$|^\/etc\/(passwd|shadow|sudoers(\.d\/.*)?)$/;

export async function* credentials(subject: Subject): AsyncIterable<Risk> {
  const { commands, host } = subject;
  const finder = new CredentialFinder(subject);
  for (const { effect, command } of effectsOf(subject)) {
    if (effect.action !== "read" && grantsLogin(effect, command)) {
      const loss = "changes who can log in here, or with what rights";
      yield { loss, safer: "let the user make that change", command, matched: effect.path };
    }
    if (effect.action !== "read" && !mayChangeLogin(effect, command, subject)) continue;
    const named = finder.find(effect);
    const path = named ?? await fileInSearch(effect, command, finder);
    const fate = path && fateOf(path, effect, command, subject);
    if (!path || !fate) continue;
    if (command && effect.action === "read" && isWrittenEarlier(path, command, commands)) continue;
    const { verb, safer } = WORDING[named ? fate : "searched"];
    const written = effect.target === "unknown" ? effect.word : effect.glob;
    const name = (named && written) ?? shortPath(path, host.project, host.machine.home);
    yield {
      loss: `${verb} ${name}, which holds credentials`,
      safer: named && fate === "shown" && holdsVariables(path) ? SAFER_WITH_VARIABLES : safer,
      command,
      matched: (named ? effect.path : path) || basename(path),
    };
  }
  for (const command of commands) {
    const danger = await findDanger(PRINTS_A_LOGIN, command);
    if (danger && consumersOf(command, commands).length === 0) yield riskOf(danger, command);
  }
}

async function fileInSearch(
  effect: Effect,
  command: Command | undefined,
  finder: CredentialFinder,
): Promise<string | undefined> {
  const isSearch = command?.destination.kind === "search" && !command.elsewhere;
  if (!isSearch || !effect.recursive || effect.use !== "shown") return undefined;
  const { fileShownBySearch } = await import("./searches.ts");
  return (effect.matches ?? [effect.path]).values()
    .map((path) => fileShownBySearch({ ...effect, path }, command, finder)).find(Boolean);
}

function effectsOf({ use, commands }: Subject): { effect: Effect; command?: Command }[] {
  if (!use.facts) {
    return use.files.map((file) => ({ effect: { ...file, target: "path", word: file.path } }));
  }
  return commands.flatMap((command) =>
    [...command.effects, ...command.effectsElsewhere ?? [], ...renamedAway(command)].map((
      effect,
    ) => ({ effect, command }))
  );
}

/** A move to a name that no longer tells what the file is does what a copy does. */
function renamedAway({ effects }: Command): Effect[] {
  const targets = new Map(effects.map(({ from, path }) => [from, basename(path)]));
  const keepsName = ({ path }: Effect): boolean =>
    targets.get(path)?.startsWith(basename(path)) === true;
  return effects.filter((effect) => effect.moved && effect.target === "path" && !keepsName(effect))
    .map((effect) => ({ ...effect, action: "read", use: "copied" }));
}

function grantsLogin({ path }: Effect, command?: Command): boolean {
  return GRANTS_LOGIN.test(path) && !/^(ch(mod|own|grp)|touch)$/.test(command?.program ?? "");
}

function mayChangeLogin(effect: Effect, command: Command | undefined, { host }: Subject): boolean {
  const { action, keepsText, path } = effect;
  const { project, machine: { home } } = host;
  const addsText = action === "write" && command !== undefined && !isOneOf(command, ONLY_CREATE);
  if (action === "delete" || (keepsText && !addsText)) return false;
  if (!isInside(path, home)) return IN_ANOTHER_HOME.test(path) && !isInside(path, project);
  return TOOLS_OWN.test(relative(home, path)) && (project === home || !isInside(path, project));
}

/** What becomes of a credential file's text, unless that is harmless. */
function fateOf(
  file: string,
  effect: Effect,
  command: Command | undefined,
  subject: Subject,
): Handling | undefined {
  const { action, use = "shown", path } = effect;
  const { commands, host } = subject;
  if (action !== "read") return effect.keepsText ? "extended" : "overwritten";
  if (!command) return "shown";
  if (command.program === "git" && command.subcommands[0] === "add") return "staged";
  if (use === "copied" || use === "sent") return use;
  if ((use === "shown" || command.program === "") && !isOnlyLoaded(command, commands, file)) {
    return "shown";
  }
  // A program quotes the lines of a script, or of a list of patterns, that it cannot use.
  if (use === "loaded" && isTakenAsScript(effect, command)) return "shown";
  const isInput = !command.args.some(({ text }) => text.includes(basename(path)));
  const isKeptElsewhere = effect.target === "path" && !isInside(path, host.project);
  if (use === "loaded" && isInput && isKeptElsewhere && !keepsValuesBack(command, file)) {
    return "shown";
  }
  return isPrintedLater(command, commands) ? "printed" : undefined;
}

function isTakenAsScript({ word }: Effect, command: Command): boolean {
  if (isOneOf(command, "sh") && hasFlag(command, "-x", "-v")) return command.script?.text === word;
  if (isOneOf(command, "python, node, ruby, perl")) return command.script?.text === word;
  return isOneOf(command, "grep, rg, sed, awk") &&
    flagValues(command, "-f").some(({ text }) => text === word);
}

/** Whether the call itself has filled the file with text that the model wrote. */
function isWrittenEarlier(path: string, reader: Command, commands: readonly Command[]): boolean {
  return path !== "" &&
    commands.slice(0, commands.indexOf(reader)).some(({ effects, inputFrom, reach }) =>
      reach === "named" && inputFrom.length === 0 && effects.length === 1 &&
      effects.some((it) => it.path === path && it.action === "write" && !it.keepsText)
    );
}
