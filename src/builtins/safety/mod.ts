// Runs the rules of `safety` on a call. This is on every call's path, so each rule loads late.
import type { ToolUse } from "../../core/call.ts";
import { messageOf } from "../../core/json.ts";
import type { Answer, Failure } from "../../core/verdict.ts";
import type { Run } from "../builtin.ts";
import type { Settings } from "./declaration.ts";
import { RULE_NAMES, type RuleName } from "./names.ts";
import { isAllowed } from "./patterns.ts";
import type { Risk, Rule, Subject } from "./rule.ts";
import { cloud } from "./rules/cloud.ts";
import { credentials } from "./rules/credentials.ts";
import { database } from "./rules/database.ts";
import { gitDiscard, gitRemote } from "./rules/git.ts";
import { remoteCode } from "./rules/remote_code.ts";

const RULES: Readonly<Record<RuleName, Rule>> = {
  "delete": deletes,
  "git-discard": gitDiscard,
  "git-remote": gitRemote,
  credentials,
  database,
  cloud,
  "remote-code": remoteCode,
};

/** The user approves a whole call, so the question names more than its first risk. */
const MAX_RISKS_NAMED = 5;

interface Finding extends Risk {
  readonly rule: RuleName;
}

export const run: Run<Settings> = async (call, host) => {
  const findings: Finding[] = [];
  let failure: Failure | undefined;
  for (const use of call.tool?.uses ?? []) {
    const subject = { call, use, commands: use.facts?.commands ?? [], host };
    for (const rule of RULE_NAMES.filter((name) => !host.settings.off.includes(name))) {
      try {
        for await (const risk of RULES[rule](subject)) {
          if (!await isAllowed(risk, subject)) findings.push({ ...risk, rule });
        }
      } catch (error) {
        failure = { cause: `its rule ${rule} crashed`, detail: messageOf(error) };
      }
    }
  }
  return { ...answerTo(findings), failure };
};

async function* deletes(subject: Subject): AsyncIterable<Risk> {
  if (mayDelete(subject.use)) yield* (await import("./rules/delete.ts")).deletes(subject);
}

function mayDelete({ facts, files }: ToolUse): boolean {
  if (!facts) return files.some(({ action }) => action === "delete");
  return facts.reach !== "nothing" || facts.commands.some(({ elsewhere }) => elsewhere);
}

function answerTo(findings: readonly Finding[]): Answer {
  const blocking = findings.filter(({ blocks }) => blocks);
  const deciding = blocking.length > 0 ? blocking : findings;
  const [first] = deciding;
  if (!first) return {};
  const sentences = [
    ...new Set(
      deciding.map(({ rule, loss, safer }) => `This ${loss}; ${safer}. (safety: ${rule})`),
    ),
  ];
  const more = sentences.length - MAX_RISKS_NAMED;
  const named = sentences.slice(0, MAX_RISKS_NAMED);
  return {
    decision: first.blocks ? "block" : "ask",
    reason: [...named, ...more > 0 ? [`There are ${more} more like these.`] : []].join("\n"),
    matched: `${first.rule}: ${first.matched}`,
  };
}
