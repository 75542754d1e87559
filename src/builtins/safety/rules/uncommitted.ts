// Asks git what a discard would take.
import type { Call } from "../../../core/call.ts";
import type { Command, Word } from "../../../core/facts.ts";
import { resolvePath } from "../../../core/paths.ts";
import { fieldsOf, runGit } from "../../../system/git.ts";
import type { Subject } from "../rule.ts";
import { isRebuilt } from "../tables/disposable.ts";
import type { Discard } from "../tables/git.ts";

const STATUS_TIMEOUT_MS = 3000;
/** A dry run of many calls, as in `replay`, asks about each tree once in this time. */
const DRY_MEMORY_MS = 2000;
const MAX_REMEMBERED = 100;

/** Sub-commands after which a tree that is clean now may hold work that exists nowhere else. */
const BRINGS_WORK = /^(stash (pop|apply)|apply)\b/;

const recent = new Map<string, { call: Call; at: number; entries: string[] | undefined }>();

/** How many files the discard takes, "nothing" in a clean tree, and "unknown" if git cannot say. */
export async function countUncommitted(
  command: Command,
  takes: NonNullable<Discard["takes"]>,
  subject: Subject,
): Promise<number | "nothing" | "unknown"> {
  const { subcommands, operands } = command;
  const isPlainlyRebuilt = ({ text }: Word): boolean => isRebuilt(text) && !text.includes("..");
  if (subcommands[0] === "clean" && operands.length > 0 && operands.every(isPlainlyRebuilt)) {
    return "nothing";
  }
  const folder = folderOf(command, takes, subject);
  if (takes === "not in conflict") return await countBesideConflicts(folder, operands, subject);
  const options = takes === "ignored" ? ["--ignored=matching"] : [];
  const entries = folder && await statusOf(folder, options, subject);
  if (!entries) return "unknown";
  const kept = entries.filter((entry) => !(entry.startsWith("!!") && isRebuilt(entry.slice(3))));
  if (kept.length === 0) return "nothing";
  const untracked = kept.filter((entry) => entry.startsWith("??"));
  // Only git knows which files its paths and patterns mean.
  if (takes !== "work tree" && namesFiles(command)) return "unknown";
  if (takes === "changed") return kept.length - untracked.length;
  return takes === "untracked" ? untracked.length : kept.length;
}

/** Taking one side of a conflict is no discard, but it resets the other files that it names. */
async function countBesideConflicts(
  folder: string | undefined,
  operands: readonly Word[],
  subject: Subject,
): Promise<number | "nothing" | "unknown"> {
  const paths = operands.filter(({ unknown }) => !unknown).map(({ text }) => text);
  const entries = folder && paths.length > 0 && await statusOf(folder, ["--", ...paths], subject);
  if (entries) return entries.filter((entry) => entry[1] === "M").length || "nothing";
  // A file that is named for itself is most likely the one in conflict.
  return paths.every((path) => /\.\w+$/.test(path)) ? "nothing" : "unknown";
}

function namesFiles({ subcommands, operands }: Command): boolean {
  return subcommands[0] !== "reset" && operands.some(({ text }) => text !== ".");
}

/** The folder whose state tells what the command would find, if there is one. */
function folderOf(
  command: Command,
  takes: Discard["takes"],
  { commands, host }: Subject,
): string | undefined {
  const earlier = commands.slice(0, commands.indexOf(command));
  if (command.elsewhere || command.cwdUnknown) return undefined;
  if (earlier.some(({ subcommands }) => BRINGS_WORK.test(subcommands.join(" ")))) return undefined;
  if (takes !== "work tree") return command.cwd;
  const [tree] = command.operands;
  if (!tree || tree.unknown) return undefined;
  return resolvePath(tree.text, { ...host.machine, cwd: command.cwd });
}

/** Whether git says that the repository has no branch of any of these names. */
export async function lacksBranches(
  cwd: string,
  names: readonly string[],
  subject: Subject,
): Promise<boolean> {
  const refs = names.map((name) => `refs/heads/${name}`);
  return (await askGit(["for-each-ref", "--format=%(refname)%00", ...refs], cwd, subject))
    ?.length === 0;
}

/** The fields that git prints, or undefined if it fails. */
async function askGit(
  args: string[],
  cwd: string,
  { host }: Subject,
): Promise<string[] | undefined> {
  const result = await runGit(["--no-optional-locks", ...args], {
    machine: host.machine,
    environment: "configured",
    cwd,
    timeoutMs: Math.min(STATUS_TIMEOUT_MS, host.timeoutMs),
  }).catch(() => undefined);
  return result?.code === 0 ? fieldsOf(result.stdout) : undefined;
}

/** The entries of `git status --porcelain`, or undefined where git gives none. */
async function statusOf(
  cwd: string,
  options: readonly string[],
  subject: Subject,
): Promise<string[] | undefined> {
  const { call, host } = subject;
  const key = JSON.stringify([cwd, options]);
  const known = recent.get(key);
  const isFresh = host.dry && Date.now() - (known?.at ?? 0) < DRY_MEMORY_MS;
  if (known && (known.call === call || isFresh)) return known.entries;
  const entries = await askGit(
    [
      "status",
      "--porcelain",
      "-z",
      "--no-renames",
      "--untracked-files=all",
      "--ignore-submodules=none",
      ...options,
    ],
    cwd,
    subject,
  );
  if (recent.size >= MAX_REMEMBERED) recent.clear();
  recent.set(key, { call, at: Date.now(), entries });
  return entries;
}
