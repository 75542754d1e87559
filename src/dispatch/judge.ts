// One hook's answer to one call: selected, run for each use, and weighed by its policy.
import type { Call, ToolUse } from "../core/call.ts";
import type { Judge } from "../core/chain.ts";
import { offerOf } from "../core/fit.ts";
import type { Hook } from "../core/hook.ts";
import { canonicalJson, messageOf, textOf } from "../core/json.ts";
import { applyPolicy, combine } from "../core/merge.ts";
import { dirname } from "../core/paths.ts";
import { type MatchContext, select, type Selection } from "../core/select.ts";
import type { Answer, Failure } from "../core/verdict.ts";
import { realPath } from "../system/files.ts";
import { execWithin, globMatchesWithin } from "../system/patterns.ts";
import { findProject, isOtherWorkTree } from "../system/project.ts";
import { offerKey } from "./offers.ts";
import type { Job, RunContext } from "./run_hook.ts";

export interface Run {
  readonly hook: Hook;
  /** Before its policy was applied. */
  readonly answer: Answer;
  readonly ms: number;
}

/** How many files of one patch a hook is run for at a time. */
const USES_AT_ONCE = 8;
const PATTERN_LIMIT_MS = 1000;

function remembering<T>(ask: (path: string) => T): (path: string) => T {
  const known = new Map<string, T>();
  return (path) => (known.has(path) ? known : known.set(path, ask(path))).get(path)!;
}

export class Judging {
  readonly runs: Run[] = [];
  /** What still counts should the dispatch go wrong. */
  readonly objections: Answer[] = [];
  /** Inputs that a block has just told the model to use. */
  readonly offers: string[] = [];
  readonly #matching: MatchContext;
  readonly #selections = new Map<
    Hook,
    { call: Call; selection: Selection | { failure: Failure } }
  >();

  /** `offered` holds such inputs from earlier calls. They are not rewritten again. */
  constructor(
    readonly setting: RunContext,
    readonly offered: readonly string[],
    readonly skipsMatchers = false,
  ) {
    const { os, home } = setting.machine;
    const workTreeAround = remembering((folder) => {
      const tree = findProject(folder, setting.machine);
      return isOtherWorkTree(tree, setting.project, setting.machine) ? tree : undefined;
    });
    const timeLeft = (): number => Math.min(PATTERN_LIMIT_MS, setting.deadline - performance.now());
    this.#matching = {
      os,
      home,
      cwd: setting.project,
      harness: setting.harness,
      realPath: remembering(realPath),
      otherWorkTree: (path) => workTreeAround(dirname(path)),
      test: (pattern, text) => execWithin(pattern, "", text, timeLeft()) !== null,
      matchesGlob: (glob, flags, text) => globMatchesWithin(glob, flags, text, timeLeft()),
    };
  }

  /** Why the hook does not match the call. */
  whyNot(hook: Hook, call: Call): string | undefined {
    const selection = this.#select(hook, call);
    return "why" in selection ? selection.why : undefined;
  }

  /** A pattern that runs out of time cuts its hook short, like the deadline. */
  #select(hook: Hook, call: Call): Selection | { failure: Failure } {
    const known = this.#selections.get(hook);
    if (known?.call === call) return known.selection;
    let selection;
    try {
      selection = this.skipsMatchers ? { uses: [undefined] } : select(hook, call, this.#matching);
    } catch (error) {
      selection = { failure: { cause: messageOf(error), cut: true } };
    }
    this.#selections.set(hook, { call, selection });
    return selection;
  }

  readonly judge: Judge = async (hook, call, mayRewrite) => {
    const selection = this.#select(hook, call);
    if ("why" in selection) return undefined;
    const started = performance.now();
    const answer = "failure" in selection
      ? selection
      : await this.#runForUses({ hook, call }, selection.uses, mayRewrite);
    this.runs.push({ hook, answer, ms: performance.now() - started });
    const counted = applyPolicy(hook, answer, call.event);
    if (counted.decision === "block" || counted.decision === "ask") this.objections.push(counted);
    return counted;
  };

  async #runForUses(
    job: Job,
    selected: readonly (ToolUse | undefined)[],
    mayRewrite: boolean,
  ): Promise<Answer> {
    const { runHook } = await import("./run_hook.ts");
    const perUse = job.hook.action.kind !== "builtin" && job.hook.action.kind !== "rule";
    const uses = perUse ? selected : selected.slice(0, 1);
    const answers: Answer[] = [];
    for (let at = 0; at < uses.length; at += USES_AT_ONCE) {
      const batch = uses.slice(at, at + USES_AT_ONCE).map(async (use) => {
        const answer = await runHook({ ...job, use }, this.setting);
        return this.#settleChanges(
          { ...job, use },
          mayRewrite ? answer : { ...answer, input: undefined },
        );
      });
      answers.push(...await Promise.all(batch));
    }
    const answer = combine(answers);
    // Approving one file of a patch does not approve the rest.
    const covered = selected[0]?.whole || selected.length >= (job.call.tool?.uses.length ?? 0);
    const approved = covered && answers.every(({ decision }) => decision === "approve");
    return answer.decision === "approve" && !approved ? { ...answer, decision: undefined } : answer;
  }

  /** Drops a new input or output that means nothing here, and turns a rewrite of part of a patch into a block. */
  async #settleChanges({ hook, call, use }: Job, given: Answer): Promise<Answer> {
    const { input, output, ...rest } = given;
    if (call.event === "after_tool" || call.event === "after_tool_failure") {
      return { ...rest, output };
    }
    if (!input || !use || !(call.event === "before_tool" || call.event === "permission_request")) {
      return rest;
    }
    if (
      canonicalJson(input) === canonicalJson(use.input) ||
      this.offered.includes(await offerKey(use))
    ) return rest;
    if (!call.tool?.split || use.whole || hook.policy !== "enforce") return { ...rest, input };
    if (rest.decision === "block") return rest;
    this.offers.push(await offerKey({ name: use.name, input }));
    return { ...rest, decision: "block", reason: offerOf(input, textOf(use.input.file_path)) };
  }
}
