// Quick tests that spare most calls loading a rule. Each errs on the side of loading it.
import type { FileChange } from "../../core/call.ts";
import type { Command, Effect } from "../../core/facts.ts";
import { objectOf } from "../../core/json.ts";
import type { RuleName } from "./names.ts";
import type { Subject } from "./rule.ts";

/** No file with one of these endings is a credential, unless a folder of the home makes it one. */
export const SOURCE_OR_PROSE =
  /\.([cm]?[jt]sx?|py|rb|go|rs|php|java|kt|swift|cs|[ch](pp)?|css|html|vue|svelte|md|rst|j2)$/;

export function mayConcern(rule: RuleName, subject: Subject): boolean {
  const { use, commands } = subject;
  if (commands.some((command) => isListed(command, rule, subject))) return true;
  const effects = commands.flatMap((it) => [...it.effects, ...it.effectsElsewhere ?? []]);
  const files: readonly (Effect | FileChange)[] = use.facts ? effects : use.files;
  switch (rule) {
    case "delete":
      return files.some(({ action }) => action === "delete" || (use.facts && action !== "read"));
    case "credentials":
      return files.some((file) => !isOrdinary(file, subject));
    case "database":
      return !use.facts && use.files.length === 0;
    case "remote-code":
      return commands.some(({ codeFrom, runsUnread }) => codeFrom.length > 0 || runsUnread);
    default:
      return false;
  }
}

/** Whether the rule's tables name the program. The declaration has gathered their names. */
function isListed(command: Command, rule: RuleName, { host }: Subject): boolean {
  const { program, aliases = [], reach, git, elsewhere, guessed } = command;
  const onlyLooks = reach === "nothing" && !git && !elsewhere;
  if (program === "" || (onlyLooks && !guessed)) return false;
  const listed = objectOf(host.hook.settings.programs)[rule];
  if (typeof listed !== "string" || guessed) return true;
  return [program, ...aliases].some((name) => listed.includes(` ${name.toLowerCase()} `));
}

/** Whether it is a file of the project that is no credential, and no link to one. */
function isOrdinary(file: Effect | FileChange, { host }: Subject): boolean {
  const { path } = file;
  const { project, settings, hook } = host;
  if (settings.credential_paths.length > 0) return false;
  if (!path.startsWith(`${project}/`) || path.includes("/.", project.length)) return false;
  if (!SOURCE_OR_PROSE.test(path) && mayBeCredential(file, hook.settings.credentials)) return false;
  return host.realPath(path) === path;
}

/** `source` is the pattern that the declaration has put together from the rule's tables. */
function mayBeCredential(file: Effect | FileChange, source: unknown): boolean {
  const isOneFile = !file.recursive && !file.glob && !file.path.includes("[") &&
    (!("target" in file) || file.target === "path");
  if (!isOneFile || typeof source !== "string") return true;
  const pattern = new RegExp(source);
  const path = file.path.toLowerCase();
  return pattern.test(path) || pattern.test(path.slice(path.lastIndexOf("/") + 1));
}
