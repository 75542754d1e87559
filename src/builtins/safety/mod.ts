// Runs the rules of `safety` on a call. This is on every call's path, so each rule loads late.
import { messageOf } from "../../core/json.ts";
import type { Answer, Failure } from "../../core/verdict.ts";
import type { Run } from "../builtin.ts";
import { mayConcern } from "./cues.ts";
import type { Settings } from "./declaration.ts";
import type { RuleName } from "./names.ts";
import type { Rule, RuleRisk } from "./rule.ts";

const RULES: Readonly<Record<RuleName, () => Promise<Rule>>> = {
  "delete": async () => (await import("./rules/delete.ts")).deletes,
  "git-discard": async () => (await import("./rules/git.ts")).gitDiscard,
  "git-remote": async () => (await import("./rules/git.ts")).gitRemote,
  "credentials": async () => (await import("./rules/credentials.ts")).credentials,
  "database": async () => (await import("./rules/database.ts")).database,
  "cloud": async () => (await import("./rules/cloud.ts")).cloud,
  "remote-code": async () => (await import("./rules/remote_code.ts")).remoteCode,
};

export const run: Run<Settings> = async (call, host): Promise<Answer> => {
  const findings: RuleRisk[] = [];
  let failure: Failure | undefined;
  for (const use of call.tool?.uses ?? []) {
    const subject = { call, use, commands: use.facts?.commands ?? [], host };
    for (const rule of Object.keys(RULES) as RuleName[]) {
      try {
        if (host.settings.off.includes(rule) || !mayConcern(rule, subject)) continue;
        const findRisks = await RULES[rule]();
        for await (const risk of findRisks(subject)) findings.push({ ...risk, rule, subject });
      } catch (error) {
        failure = { cause: `its rule ${rule} crashed`, detail: messageOf(error) };
      }
    }
  }
  if (findings.length === 0) return { failure };
  return { ...await (await import("./answer.ts")).answerTo(findings), failure };
};
