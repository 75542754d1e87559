// One hook's answer to one call: selected, run for each use, and weighed by its policy.
import type { Call } from "../core/call.ts";
import type { HookRun, Runner } from "../core/chain.ts";
import { describeCommands } from "../core/commands.ts";
import { isAfterTool } from "../core/events.ts";
import type { Match } from "../core/filters.ts";
import { offerOf } from "../core/fit.ts";
import type { Hook } from "../core/hook.ts";
import { canonicalJson, type JsonObject, textOf } from "../core/json.ts";
import { applyPolicy, combine } from "../core/merge.ts";
import { flawOfInput } from "../core/new_input.ts";
import type { Answer } from "../core/verdict.ts";
import { withInput } from "./analyse.ts";
import { snapshotSettings } from "./changes.ts";
import { enabledForEvent } from "./enabled_hooks.ts";
import { argumentLists } from "./file_arguments.ts";
import type { HookSelector } from "./hook_selector.ts";
import { otherProjectsOf } from "./other_projects.ts";
import type { Prepared } from "./prepare.ts";
import { retryKey } from "./retry_inputs.ts";
import { type Job, type RunContext, runHook } from "./run_hook.ts";

/** How many files of one patch a hook is run for at a time. */
const MAX_JOBS_AT_ONCE = 8;

type Result = Pick<HookRun, "raw" | "retryInputs">;

export class HookRunner implements Runner {
  readonly #prepared: Prepared;
  readonly #selector: HookSelector;

  constructor(prepared: Prepared, selector: HookSelector) {
    this.#prepared = prepared;
    this.#selector = selector;
  }

  async run(hook: Hook, call: Call, mayRewrite: boolean): Promise<HookRun | undefined> {
    const selection = this.#selector.select(hook, call);
    if ("why" in selection) return undefined;
    const started = performance.now();
    const { raw, retryInputs } = "failure" in selection
      ? { raw: selection, retryInputs: [] }
      : await this.#runForMatches({ hook, call }, selection.matches, mayRewrite);
    const effective = applyPolicy(hook, raw, call.event);
    return { hook, raw, effective, ms: performance.now() - started, retryInputs };
  }

  rewrite(call: Call, input: JsonObject): Promise<Call> {
    return withInput(call, input, this.#prepared);
  }

  async hooksReachedBy(rewritten: Call): Promise<Hook[]> {
    const prepared = this.#prepared;
    const added = (await otherProjectsOf(rewritten, prepared))
      .filter(({ root }) => !prepared.otherProjects.some((known) => known.root === root));
    const { hooks } = await enabledForEvent(rewritten, added, prepared);
    return hooks.filter((hook) => added.some(({ root }) => root === hook.root));
  }

  #contextFor({ hook, call }: Job): RunContext {
    const { caller, can, project, directory, state } = this.#prepared;
    return {
      machine: state.machine,
      harness: caller.id,
      project: hook.root ?? project,
      hook,
      matchesPaths: (file) => this.#selector.guardedPath(hook, call, file) !== undefined,
      realPath: state.repositories.realPath,
      can,
      dry: state.dry,
      builtinSettings: directory.config.builtins,
      snapshots: snapshotSettings(this.#prepared),
      deadline: caller.deadline(call),
    };
  }

  /** A rule or a built-in answers for the whole call, and code is run for each match. */
  #jobsFor({ hook, call }: Job, matches: readonly Match[]): (Job & { match: Match })[] {
    const { kind } = hook.action;
    const each = kind === "builtin" || kind === "rule" ? matches.slice(0, 1) : matches;
    const folder = this.#selector.folderFor(hook, call);
    return each.flatMap((match) => {
      const workTree = kind === "command" ? this.#selector.workTreeFor(hook, call, match) : "";
      const job = { hook, call, match, use: match.use, folder, workTree };
      return argumentLists(hook, call, match).map((files) => ({ ...job, files }));
    });
  }

  async #runForMatches(
    subject: Job,
    matches: readonly Match[],
    mayRewrite: boolean,
  ): Promise<Result> {
    const context = this.#contextFor(subject);
    const jobs = this.#jobsFor(subject, matches);
    const results: Result[] = [];
    for (let at = 0; at < jobs.length; at += MAX_JOBS_AT_ONCE) {
      const batch = jobs.slice(at, at + MAX_JOBS_AT_ONCE).map(async (job) => {
        const answer = withMatched(await runHook(job, context), job.match);
        const allowed = mayRewrite ? answer : { ...answer, input: undefined };
        return await this.#settleChanges(job, allowed);
      });
      results.push(...await Promise.all(batch));
    }
    const answer = combine(results.map(({ raw }) => raw));
    // Approving one file of a patch does not approve the rest.
    const covered = matches[0]?.use?.whole ||
      matches.length >= (subject.call.tool?.uses.length ?? 0);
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
    if (isAfterTool(call.event)) return plain({ ...rest, output });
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

/** A block or an ask says what it is about: the hook's own word, what matched, or else the call. */
function withMatched(answer: Answer, { summary, use }: Match): Answer {
  if (answer.matched || (answer.decision !== "block" && answer.decision !== "ask")) return answer;
  const ofCall = use?.facts ? describeCommands(use.facts.commands) : use?.files[0]?.path;
  return { ...answer, matched: summary ?? ofCall };
}
