// Which hooks match a call, and where in the file system each then runs.
import type { Call, FileChange } from "../core/call.ts";
import { isGate } from "../core/events.ts";
import type { Command } from "../core/facts.ts";
import type { Match } from "../core/filters.ts";
import type { Hook } from "../core/hook.ts";
import { messageOf } from "../core/json.ts";
import { memoize } from "../core/memoize.ts";
import { PathSet } from "../core/path_globs.ts";
import { dirname, isInside } from "../core/paths.ts";
import { select, type Selection } from "../core/select.ts";
import type { Failure } from "../core/verdict.ts";
import { execWithin, globMatchesWithin } from "../system/patterns.ts";
import { FolderEffects } from "../workspace/folder_effects.ts";
import { coversRepository } from "./enabled_hooks.ts";
import type { Prepared } from "./prepare.ts";

const MAX_PATTERN_MS = 1000;
const NO_RULE = { block: undefined, ask: undefined };

/** A pattern that runs out of time cuts its hook short, like the deadline. */
type Attempt = Selection | { readonly failure: Failure };

export class HookSelector {
  readonly #prepared: Prepared;
  readonly #deadline: number;
  readonly #attempts = memoize((call: Call) => memoize((hook: Hook) => this.#try(hook, call)));
  readonly #pathSets = memoize((call: Call) => memoize((hook: Hook) => this.#anchor(hook, call)));
  readonly #folderEffects = memoize((call: Call) => new FolderEffects(call));

  constructor(prepared: Prepared) {
    this.#prepared = prepared;
    this.#deadline = prepared.caller.deadline(prepared.call);
  }

  select(hook: Hook, call: Call): Attempt {
    const attempt = this.#attempts(call)(hook);
    if (!("matches" in attempt) || hook.root === undefined) return attempt;
    const taken = this.#twinsAhead(hook, call).map((twin) => this.#attempts(call)(twin))
      .flatMap((twin) => "matches" in twin ? twin.matches : []);
    const matches = attempt.matches.filter(({ use }) => !taken.some((it) => it.use === use));
    return matches.length > 0 ? { matches } : { why: "it runs for another work tree" };
  }

  /** Why the hook does not match the call. */
  whyNot(hook: Hook, call: Call): string | undefined {
    const selection = this.select(hook, call);
    return "why" in selection ? selection.why : undefined;
  }

  /** The path by which a file, or something below it, matches the hook's `paths`. */
  guardedPath(hook: Hook, call: Call, file: FileChange): string | undefined {
    const paths = this.#pathSets(call)(hook);
    if (paths.has(file.path)) return file.path;
    const { action, actions } = hook;
    const { block, ask } = action.kind === "rule" && isGate(call.event) ? action : NO_RULE;
    return this.#folderEffects(call).guardedBelow(file, {
      paths,
      guardsReads: actions.includes("read") || Boolean(block ?? ask),
      // The text of a block would mislead here. Any other hook can still judge the call.
      failsOnExcess: Boolean(block),
      timeoutMs: this.#timeLeft(),
    });
  }

  /** A script starts in the agent's folder, but another project's never outside that project. */
  folderFor({ root }: Hook, { cwd }: Call): string {
    const { project, state: { repositories } } = this.#prepared;
    if (root === undefined || root === project) return cwd;
    return isInside(repositories.realPath(cwd), root) ? cwd : root;
  }

  /** The folder where the hook's `command` starts. */
  workTreeFor(hook: Hook, call: Call, match?: Match): string {
    const { project, state: { repositories } } = this.#prepared;
    if (hook.root !== undefined) return hook.root;
    const treeAround = (folder: string): string | undefined =>
      repositories.around(repositories.realPath(folder), project);
    return foldersOf(call, match).map(treeAround).find(Boolean) ?? project;
  }

  #try(hook: Hook, call: Call): Attempt {
    const { caller } = this.#prepared;
    // A preflight comes before any tool is known, so there is nothing to match.
    if (caller.request.preflight) return { matches: [{ files: [] }] };
    try {
      return select(hook, call, {
        harness: caller.id,
        test: this.#test,
        matchesGlob: this.#matchesGlob,
        guardedPath: (file) => this.guardedPath(hook, call, file),
        guessesFor: (word, cwd) => this.#pathSets(call)(hook).guessesFor(word, cwd),
        concerns: (command) => this.#concerns(hook, command),
      });
    } catch (error) {
      return { failure: { cause: messageOf(error), hitLimit: true } };
    }
  }

  /** Whether a command may run in the hook's project, names it, or touches its files. */
  #concerns({ root }: Hook, command: Command): boolean {
    const { project, state: { repositories } } = this.#prepared;
    if (root === undefined || root === project) return true;
    const { cwd, cwdUnknown, guessed, effects } = command;
    if (cwdUnknown || guessed) return true;
    const { realPath } = repositories;
    const touched = effects.flatMap((effect) => effect.matches ?? (effect.path || []));
    const paths = [...[cwd, ...touched].map(realPath), ...repositories.pathsNamedBy(command)];
    return paths.some((path) => isInside(path, root)) ||
      effects.some(({ recursive, path }) => recursive && path && isInside(root, realPath(path)));
  }

  /** A project's globs start at that project, and anyone else's at each repository of the call. */
  #anchor(hook: Hook, call: Call): PathSet {
    const { project, state: { machine, repositories } } = this.#prepared;
    const isCovered = (tree: string): boolean =>
      tree === project || hook.tier === "library" || coversRepository(tree, this.#prepared);
    const roots = hook.tier === "project" && hook.root !== undefined
      ? [hook.root]
      : [...call.repositories ?? [project], ...repositories.below(call)].filter(isCovered);
    const { os, home } = machine;
    const { realPath } = repositories;
    return new PathSet(hook.paths, { os, home, roots, realPath, matchesGlob: this.#matchesGlob });
  }

  /**
   * A project's hook is loaded for each work tree that the call touches, and must run only once.
   * Gives its twins that come first: those whose tree fits the call's folder more closely.
   */
  #twinsAhead(hook: Hook, call: Call): Hook[] {
    const { enabled, state: { repositories } } = this.#prepared;
    const twins = enabled.hooks.filter((it) => it.name === hook.name && it.origin === hook.origin);
    if (twins.length < 2) return [];
    const folder = repositories.realPath(foldersOf(call)[0] ?? "");
    const fit = ({ root = "" }: Hook): number => isInside(folder, root) ? root.length : 0;
    const closestFirst = twins.toSorted((a, b) => fit(b) - fit(a));
    return closestFirst.slice(0, Math.max(0, closestFirst.indexOf(hook)));
  }

  #timeLeft(): number {
    return Math.min(MAX_PATTERN_MS, this.#deadline - performance.now());
  }

  readonly #test = (pattern: string, text: string): boolean =>
    execWithin(pattern, "", text, this.#timeLeft()) !== null;

  readonly #matchesGlob: PathSet["place"]["matchesGlob"] = (glob, flags, text) =>
    globMatchesWithin(glob, flags, text, this.#timeLeft());
}

/** The folders where a call may be said to happen, the most telling first. */
function foldersOf(call: Call, match?: Match): string[] {
  const use = match?.use ?? call.tool?.uses[0];
  const changes = (files: readonly FileChange[] = []): string[] =>
    files.filter(({ action }) => action !== "read").slice(0, 1).map(({ path }) => dirname(path));
  const ofUse = use?.shell
    ? [use.facts?.commands.findLast(({ elsewhere }) => !elsewhere)?.cwd, use.shell.cwd]
    : changes(use?.files);
  const matched = use ? [match?.command?.cwd, ...changes(match?.files)] : [];
  return [...matched, ...ofUse, call.cwd].flatMap((folder) => folder || []);
}
