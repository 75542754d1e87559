// How far a command's effect on disk is known. Any doubt makes it "unknown".
import type { Reach } from "../core/facts.ts";
import type { Arguments } from "./arguments.ts";
import type { Invocation } from "./invocation.ts";
import { UNLISTED } from "./table/mod.ts";
import { isKnown, isPlain, type Value } from "./value.ts";

/** Variables that cannot make a program load or start something. */
const HARMLESS_VARIABLE = /^(LC_\w+|LANG|IFS|TZ|TERM|COLUMNS|CI|NO_COLOR|FORCE_COLOR|[a-z_]\w*)$/;

export function reachOf(run: Invocation, name: Value): Reach {
  if (run.context.elsewhere) return "nothing";
  const changes = run.effects.filter(({ action }) => action !== "read");
  const isNamed = changes.every(({ target }) => target === "path" || target === "pattern");
  if (!isNamed || !isWhollyKnown(run, name)) return "unknown";
  return changes.length > 0 ? "named" : "nothing";
}

function isWhollyKnown(run: Invocation, name: Value): boolean {
  const { command, traits, args, words, variables } = run;
  if (command.program === "" && words.length === 0) return isKnown(name);
  if (!isPlain(name) || command.path !== undefined || traits.has("unknown")) return false;
  if (!Object.keys(variables).every((variable) => HARMLESS_VARIABLE.test(variable))) return false;
  if (args.row !== UNLISTED && words.length === 1 && words[0]!.text === "--version") return true;
  if (!traits.has("known") || command.git) return false;
  if (!traits.has("any-flag") && args.flags.some(({ unlisted }) => unlisted)) return false;
  const own = words.slice(0, words.length - args.rest.length);
  return isHarmlessWithAnyWord(args) || !own.some((word) => mayBecomeFlag(word, run));
}

function mayBecomeFlag(word: Value, { folder, context: { reading } }: Invocation): boolean {
  if (word.found || word.content) return false;
  if (!isKnown(word) || word.others !== undefined) return true;
  // A wildcard under a folder, such as `src/*.ts`, can only become paths.
  if (!/^[-*?[]/.test(word.pattern ?? "")) return false;
  return reading.hasChangedDisk || reading.namesIn(folder.path).some((it) => it.startsWith("-"));
}

function isHarmlessWithAnyWord({ row }: Arguments): boolean {
  if (!row.traits.has("any-flag") || row.subcommands) return false;
  return [...row.options.values()].every(({ role = "text", traits }) =>
    ["text", "show", "load", "library", "glob"].includes(role) && !traits.includes("unknown") &&
    !traits.includes("in-place")
  );
}
