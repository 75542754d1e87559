// The verdict on a call that is about to run.
import type { ToolUse } from "../../core/call.ts";
import { memoize } from "../../core/memoize.ts";
import type { Answer } from "../../core/verdict.ts";
import { PATTERN_SHARE, SlowPattern } from "../../secrets/patterns/own_patterns.ts";
import { loadPatternFiles } from "../../secrets/patterns/pattern_files.ts";
import { Original } from "../../secrets/policy/original.ts";
import type { Settings } from "../../secrets/policy/settings.ts";
import { createSearch } from "../../secrets/search.ts";
import type { Host } from "../builtin.ts";
import { addedSecrets, addsMask, excusedSecrets, type Review } from "./additions.ts";
import { currentText } from "./current_text.ts";
import { type Addition, ADVICE, listAdditions } from "./wording.ts";

const MASK_REASON = "This call contains a mask that nxthooks put in place of a credential, and " +
  "would use it instead of the real value. Leave that line as it is: edit only the text around " +
  "it, or refer to the value by its variable.";
const WAYS_OUT = "If it is only an example, use a plain placeholder such as YOUR_API_KEY. " +
  "If it has to be here, the user can allow it under [secrets] in the nxthooks config.";

export async function judgeCall(uses: readonly ToolUse[], host: Host<Settings>): Promise<Answer> {
  const files = await loadPatternFiles(host.machine, host);
  if (files.policy === "off") return {};
  const deadline = Date.now() + host.timeoutMs * PATTERN_SHARE;
  const search = createSearch(files, host.settings, () => deadline - Date.now());
  const review = { scope: host, search, originalOf: originalsOf(uses) };
  const answer = await objection(uses, review, files.maxReported).catch((error): Answer => {
    if (error instanceof SlowPattern) return { decision: "block", reason: error.message };
    throw error;
  });
  if (answer.decision) {
    return files.policy === "advise" ? { context: [answer.reason ?? ""] } : answer;
  }
  return files.problems.length > 0 ? { failure: { cause: files.problems.join("; ") } } : {};
}

/** A file that a patch moves starts with the text of its old path. */
function originalsOf(uses: readonly ToolUse[]): Review["originalOf"] {
  const patched = uses.filter(({ shell }) => !shell).flatMap(({ files }) => files);
  const sources = new Map(patched.flatMap(({ path, from }) => from ? [[path, from]] : []));
  return memoize((path: string) => new Original(() => currentText(sources.get(path) ?? path)));
}

async function objection(
  uses: readonly ToolUse[],
  review: Review,
  maxReported: number,
): Promise<Answer> {
  if (uses.some((use) => addsMask(use, review))) {
    return { decision: "block", reason: MASK_REASON, matched: "a mask" };
  }
  const plain: Addition[] = [];
  const excused: Addition[] = [];
  for (const use of uses) {
    for await (const addition of addedSecrets(use, review)) {
      (addition.excused ? excused : plain).push(addition);
      if (plain.length > maxReported) break;
    }
    if (excused.length === 0) excused.push(...await excusedSecrets(use, review));
  }
  const additions = plain.length > 0 ? plain : excused;
  if (additions.length === 0) return {};

  const list = await listAdditions(additions, { machine: review.scope.machine, maxReported });
  const matched = additions[0]!.kind;
  if (plain.length > 0) {
    const reason = `This call would expose a credential: ${list}. ${ADVICE} ${WAYS_OUT}`;
    return { decision: "block", reason, matched };
  }
  const reason =
    `This call marks a credential as allowed: ${list}. Only the user may excuse a secret.`;
  return { decision: "ask", reason, matched };
}
