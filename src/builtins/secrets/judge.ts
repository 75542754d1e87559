import type { ToolUse } from "../../core/call.ts";
import type { Answer } from "../../core/verdict.ts";
import type { Host } from "../builtin.ts";
import { addedSecrets, type Addition, addsMask, excusedSecrets, type Review } from "./additions.ts";
import type { Settings } from "../../secrets/policy/settings.ts";
import { currentText } from "./destinations.ts";
import { maskerFor, preview } from "../../secrets/mask.ts";
import { Original } from "../../secrets/policy/original.ts";
import { PATTERN_SHARE, SlowPattern } from "../../secrets/patterns/own_patterns.ts";
import { loadPatternFiles } from "../../secrets/patterns/pattern_files.ts";
import { createSearch } from "../../secrets/search.ts";

const MASK_REASON =
  "This call contains a mask that nxthooks put in place of a credential, and would use it instead of the real value. " +
  "Leave that line as it is: edit only the text around it, or refer to the value by its variable.";
const BLOCK_ADVICE =
  "Read it from an environment variable instead, and keep the value in a .env file that git ignores or in a secret store. " +
  "If it is only an example, use a plain placeholder such as YOUR_API_KEY. " +
  "If it has to be here, the user can allow it under [secrets] in the nxthooks config.";
const ASK_ADVICE = "Only the user may excuse a secret.";

export async function judgeCall(uses: readonly ToolUse[], host: Host<Settings>): Promise<Answer> {
  const packs = await loadPatternFiles(host.machine, host);
  if (packs.policy === "off") return {};
  const deadline = Date.now() + host.timeoutMs * PATTERN_SHARE;
  const search = createSearch(packs, host.settings, () => deadline - Date.now());
  const review = { scope: host, search, originalOf: originals(uses) };
  const answer = await objection(uses, review, packs.maxReported).catch((error): Answer => {
    if (error instanceof SlowPattern) return { decision: "block", reason: error.message };
    throw error;
  });
  if (answer.decision) {
    return packs.policy === "advise" ? { context: [answer.reason ?? ""] } : answer;
  }
  return packs.problems.length > 0 ? { failure: { cause: packs.problems.join("; ") } } : {};
}

function originals(uses: readonly ToolUse[]): Review["originalOf"] {
  const known = new Map<string, Original>();
  uses.forEach(({ name, files: [file] }, at) => {
    // A patch's move arrives as a deletion, then an edit that writes the new path.
    const source = uses[at - 1]?.files[0];
    if (name === "Edit" && file?.action === "write" && source?.action === "delete") {
      known.set(file.path, new Original(() => currentText(source.path)));
    }
  });
  return (path) =>
    known.get(path) ?? known.set(path, new Original(() => currentText(path))).get(path)!;
}

async function objection(
  uses: readonly ToolUse[],
  review: Review,
  mostReported: number,
): Promise<Answer> {
  if (uses.some((use) => addsMask(use, review))) return { decision: "block", reason: MASK_REASON };
  const plain: Addition[] = [];
  const excused: Addition[] = [];
  for (const use of uses) {
    for await (const addition of addedSecrets(use, review)) {
      (addition.excused ? excused : plain).push(addition);
      if (plain.length > mostReported) break;
    }
    if (excused.length === 0) excused.push(...await excusedSecrets(use, review));
  }
  if (plain.length + excused.length === 0) return {};
  const mask = await maskerFor(review.scope.machine);
  if (plain.length > 0) {
    return {
      decision: "block",
      reason: `This call would expose a credential: ${
        list(plain, mostReported, mask)
      }. ${BLOCK_ADVICE}`,
    };
  }
  const reason = `This call marks a credential as allowed: ${
    list(excused, mostReported, mask)
  }. ${ASK_ADVICE}`;
  return { decision: "ask", reason };
}

function list(
  additions: readonly Addition[],
  most: number,
  mask: (text: string) => string,
): string {
  const shown = additions.slice(0, most).map(({ kind, value, place }) => {
    // A path or a field's name may be, or hold, the value.
    return `${kind} (${preview(value)}) in ${mask(place.replaceAll(value, preview(value)))}`;
  });
  return shown.join("; ") + (additions.length > most ? "; and more" : "");
}
