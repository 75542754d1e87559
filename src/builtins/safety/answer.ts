// From the risks that the rules found to one question.
import { matchingIndexes } from "../../core/runs.ts";
import type { Answer } from "../../core/verdict.ts";
import { compile } from "./patterns.ts";
import type { RuleRisk } from "./rule.ts";

/** The user approves a whole call, so the question names more than its first risk. */
const MAX_RISKS_NAMED = 5;

export async function answerTo(all: readonly RuleRisk[]): Promise<Answer> {
  const findings: RuleRisk[] = [];
  for (const finding of all) if (!await isAllowed(finding)) findings.push(finding);
  const blocking = findings.filter(({ blocks }) => blocks);
  const deciding = blocking.length > 0 ? blocking : findings;
  const [first] = deciding;
  if (!first) return {};
  const sentences = [...new Set(deciding.map(sentenceFor))];
  const more = sentences.length - MAX_RISKS_NAMED;
  const named = sentences.slice(0, MAX_RISKS_NAMED);
  return {
    decision: first.blocks ? "block" : "ask",
    reason: [...named, ...more > 0 ? [`There are ${more} more like these.`] : []].join("\n"),
    matched: `${first.rule}: ${first.matched}`,
  };
}

function sentenceFor({ rule, loss, safer }: RuleRisk): string {
  // A file's name must not start a line of its own, or drive the user's terminal.
  return `This ${loss.replace(/\p{Cc}/gu, "?")}; ${safer}. (safety: ${rule})`;
}

/** Whether `allow` names the risk's command, or one that starts it, such as `ssh sandbox`. */
async function isAllowed({ command, subject: { commands, host } }: RuleRisk): Promise<boolean> {
  for (const text of command ? host.settings.allow : []) {
    const named = matchingIndexes(await compile(text), commands).map((at) => commands[at]);
    for (let each = command; each; each = commands[each.startedBy ?? -1]) {
      if (named.includes(each)) return true;
    }
  }
  return false;
}
