// Runs the rules of `safety` on a call. This is on every call's path, so each rule loads late.
import type { FileChange } from "../../core/call.ts";
import { messageOf } from "../../core/json.ts";
import type { Answer, Failure } from "../../core/verdict.ts";
import type { Run } from "../builtin.ts";
import type { Settings } from "./declaration.ts";
import { RULE_NAMES, type RuleName } from "./names.ts";
import { isAllowed, isOneOf } from "./patterns.ts";
import type { Risk, Rule, Subject } from "./rule.ts";
import { credentials } from "./rules/credentials.ts";

interface LazyRule {
  /** A quick test that spares most calls loading the rule. */
  applies(subject: Subject): boolean;
  load(): Promise<Rule> | Rule;
}

const git = () => import("./rules/git.ts");
const services = () => import("./rules/services.ts");

const RULES: Readonly<Record<RuleName, LazyRule>> = {
  "delete": {
    applies: (subject) => mayChange(subject) || subject.use.files.some(isDelete),
    load: async () => (await import("./rules/delete.ts")).deletes,
  },
  "git-discard": { applies: mayChangeGit, load: async () => (await git()).gitDiscard },
  "git-remote": { applies: mayChangeGit, load: async () => (await git()).gitRemote },
  "credentials": { applies: () => true, load: () => credentials },
  "database": {
    applies: (subject) => mayChange(subject) || isOtherTool(subject),
    load: async () => (await services()).database,
  },
  "cloud": { applies: mayChange, load: async () => (await services()).cloud },
  "remote-code": { applies: mayChange, load: async () => (await services()).remoteCode },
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
        if (!RULES[rule].applies(subject)) continue;
        const findRisks = await RULES[rule].load();
        for await (const risk of findRisks(subject)) {
          if (!await isAllowed(risk, subject)) findings.push({ ...risk, rule });
        }
      } catch (error) {
        failure = { cause: `its rule ${rule} crashed`, detail: messageOf(error) };
      }
    }
  }
  return { ...answerTo(findings), failure };
};

/** Whether a shell call does more than look. */
function mayChange({ use: { facts } }: Subject): boolean {
  if (!facts) return false;
  return facts.reach !== "nothing" || facts.commands.some(({ elsewhere, git }) => elsewhere || git);
}

function mayChangeGit(subject: Subject): boolean {
  return mayChange(subject) &&
    subject.commands.some((command) => command.guessed || isOneOf(command, "git"));
}

function isDelete({ action }: FileChange): boolean {
  return action === "delete";
}

/** Whether it is neither a shell nor a file tool, as the tools of MCP servers are. */
function isOtherTool({ use }: Subject): boolean {
  return !use.facts && use.files.length === 0;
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
