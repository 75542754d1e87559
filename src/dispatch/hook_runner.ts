// One hook's answer to one call: selected, run for each use, and weighed by its policy.
import type { Call, ToolUse } from "../core/call.ts";
import type { HookRun, Runner } from "../core/chain.ts";
import { offerOf } from "../core/fit.ts";
import type { Hook } from "../core/hook.ts";
import { canonicalJson, type JsonObject, messageOf, textOf } from "../core/json.ts";
import { applyPolicy, combine } from "../core/merge.ts";
import { dirname } from "../core/paths.ts";
import { flawOfInput } from "../core/new_input.ts";
import { type MatchContext, select, type Selection } from "../core/select.ts";
import type { Answer, Failure } from "../core/verdict.ts";
import { execWithin, globMatchesWithin } from "../system/patterns.ts";
import { isOtherWorkTree } from "../system/project.ts";
import { snapshotSettings } from "./changes.ts";
import type { Prepared } from "./prepare.ts";
import { retryKey } from "./retry_inputs.ts";
import type { Job, RunContext } from "./run_hook.ts";

/** How many files of one patch a hook is run for at a time. */
const MAX_USES_AT_ONCE = 8;
const MAX_PATTERN_MS = 1000;

type Result = Pick<HookRun, "raw" | "retryInputs">;

export class HookRunner implements Runner {
  readonly #prepared: Prepared;
  readonly #context: RunContext;
  readonly #matching: MatchContext;
  readonly #selections = new Map<
    Hook,
    { call: Call; selection: Selection | { failure: Failure } }
  >();

  constructor(prepared: Prepared) {
    const { caller, call, can, project, directory, state } = prepared;
    const { machine, dry } = state;
    const deadline = caller.deadline(call);
    const timeLeft = (): number => Math.min(MAX_PATTERN_MS, deadline - performance.now());
    this.#prepared = prepared;
    this.#context = {
      machine,
      harness: caller.id,
      project,
      can,
      dry,
      builtinSettings: directory.config.builtins,
      snapshots: snapshotSettings(prepared),
      deadline,
      runProcess: caller.request.runProcess,
    };
    this.#matching = {
      os: machine.os,
      home: machine.home,
      cwd: project,
      harness: caller.id,
      realPath: state.realPath,
      otherWorkTree: (path) => {
        const tree = state.projectOf(dirname(path));
        return isOtherWorkTree(tree, project, machine) ? tree : undefined;
      },
      test: (pattern, text) => execWithin(pattern, "", text, timeLeft()) !== null,
      matchesGlob: (glob, flags, text) => globMatchesWithin(glob, flags, text, timeLeft()),
    };
  }

  /** Why the hook does not match the call. */
  whyNot(hook: Hook, call: Call): string | undefined {
    const selection = this.#select(hook, call);
    return "why" in selection ? selection.why : undefined;
  }

  async run(hook: Hook, call: Call, mayRewrite: boolean): Promise<HookRun | undefined> {
    const selection = this.#select(hook, call);
    if ("why" in selection) return undefined;
    const started = performance.now();
    const { raw, retryInputs } = "failure" in selection
      ? { raw: selection, retryInputs: [] }
      : await this.#runForUses({ hook, call }, selection.uses, mayRewrite);
    const effective = applyPolicy(hook, raw, call.event);
    return { hook, raw, effective, ms: performance.now() - started, retryInputs };
  }

  rewrite(call: Call, input: JsonObject): Call | Promise<Call> {
    return { ...call, tool: call.tool?.withInput(input) };
  }

  /** A pattern that runs out of time cuts its hook short, like the deadline. */
  #select(hook: Hook, call: Call): Selection | { failure: Failure } {
    // A preflight comes before any tool is known, so there is nothing to match.
    if (this.#prepared.caller.request.preflight) return { uses: [undefined] };
    const known = this.#selections.get(hook);
    if (known?.call === call) return known.selection;
    let selection;
    try {
      selection = select(hook, call, this.#matching);
    } catch (error) {
      selection = { failure: { cause: messageOf(error), cut: true } };
    }
    this.#selections.set(hook, { call, selection });
    return selection;
  }

  async #runForUses(
    job: Job,
    selected: readonly (ToolUse | undefined)[],
    mayRewrite: boolean,
  ): Promise<Result> {
    const { runHook } = await import("./run_hook.ts");
    const perUse = job.hook.action.kind !== "builtin" && job.hook.action.kind !== "rule";
    const uses = perUse ? selected : selected.slice(0, 1);
    const results: Result[] = [];
    for (let at = 0; at < uses.length; at += MAX_USES_AT_ONCE) {
      const batch = uses.slice(at, at + MAX_USES_AT_ONCE).map(async (use) => {
        const answer = await runHook({ ...job, use }, this.#context);
        const allowed = mayRewrite ? answer : { ...answer, input: undefined };
        return await this.#settleChanges({ ...job, use }, allowed);
      });
      results.push(...await Promise.all(batch));
    }
    const answer = combine(results.map(({ raw }) => raw));
    // Approving one file of a patch does not approve the rest.
    const covered = selected[0]?.whole || selected.length >= (job.call.tool?.uses.length ?? 0);
    const approved = covered && results.every(({ raw }) => raw.decision === "approve");
    return {
      raw: answer.decision === "approve" && !approved ? { ...answer, decision: undefined } : answer,
      retryInputs: results.flatMap(({ retryInputs }) => retryInputs),
    };
  }

  /**
   * Drops a new input or output that means nothing on this event. A rewrite of one part of a patch
   * cannot be applied, so it becomes a block that gives the input to use.
   */
  async #settleChanges({ hook, call, use }: Job, given: Answer): Promise<Result> {
    const { input, output, ...rest } = given;
    const plain = (raw: Answer): Result => ({ raw, retryInputs: [] });
    if (call.event === "after_tool" || call.event === "after_tool_failure") {
      return plain({ ...rest, output });
    }
    const isBeforeTool = call.event === "before_tool" || call.event === "permission_request";
    if (!input || !use || !isBeforeTool) return plain(rest);
    if (canonicalJson(input) === canonicalJson(use.input)) return plain(rest);
    if (this.#prepared.session.retryInputs.includes(await retryKey(use))) return plain(rest);
    const flaw = flawOfInput(input, use);
    if (flaw && rest.decision !== "block") {
      const reason = `[${hook.name}] gave this call a new input that ${flaw}, so it is refused.`;
      return plain({ ...rest, decision: "block", reason });
    }
    if (!call.tool?.split || use.whole || hook.policy !== "enforce") {
      return plain({ ...rest, input });
    }
    if (rest.decision === "block") return plain(rest);
    return {
      raw: { ...rest, decision: "block", reason: offerOf(input, textOf(use.input.file_path)) },
      retryInputs: [await retryKey({ name: use.name, input })],
    };
  }
}
