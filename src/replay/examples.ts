// Runs a hook's `examples`: calls that it must stop, and calls that it must leave.
import { type EventName, parseEvent } from "../core/events.ts";
import type { Example, Hook } from "../core/hook.ts";
import { type JsonObject, objectOf, textOf } from "../core/json.ts";
import { describeFailure } from "../core/merge.ts";
import { hasTool } from "../directory/compatibility.ts";
import type { Outcome, Request } from "../dispatch/outcome.ts";
import { whatItSaid } from "../dispatch/record.ts";
import { HARNESS_IDS } from "../harnesses/mod.ts";
import { onTrial } from "./trial.ts";

export interface ExampleResult {
  readonly hook: string;
  readonly kind: "match" | "pass";
  readonly example: Example;
  readonly ok: boolean;
  /** What the hook did, or why the example proves nothing. */
  readonly got: string;
}

type Decide = (request: Request) => Promise<Outcome>;

/** The keys that name a kind of call, as the first word of `nxthooks try` does. */
const CALLS: Readonly<Record<string, (value: unknown, table: JsonObject) => JsonObject>> = {
  bash: (command) => toolUse("Bash", { command }),
  read: (file_path) => toolUse("Read", { file_path }),
  write: (file_path, { content = "" }) => toolUse("Write", { file_path, content }),
  edit: (file_path, { old_string = "", new_string = "" }) =>
    toolUse("Edit", { file_path, old_string, new_string }),
  tool: (name, { input, args, tool_input }) => toolUse(name, objectOf(input ?? args ?? tool_input)),
  tool_name: (name, { tool_input }) => toolUse(name, objectOf(tool_input)),
};

function toolUse(tool: unknown, args: JsonObject): JsonObject {
  return { tool, args };
}

export async function runExamples(
  hook: Hook,
  { cwd, decide }: { cwd: string; decide: Decide },
): Promise<ExampleResult[]> {
  const results: ExampleResult[] = [];
  for (const kind of ["match", "pass"] as const) {
    for (const example of hook.examples[kind]) {
      const table = typeof example === "string" ? { bash: example } : example;
      const request = requestFor(table, hook, cwd);
      const verdict = typeof request === "string"
        ? { ok: false, got: request }
        : judge(await decide(request), { hook, kind, expect: textOf(table.expect) });
      results.push({ hook: hook.name, kind, example, ...verdict });
    }
  }
  return results;
}

/** The request that an example stands for, or what is wrong with the example. */
function requestFor(table: JsonObject, hook: Hook, cwd: string): Request | string {
  const key = Object.keys(CALLS).find((name) => name in table);
  const event = eventFor(table, hook, key !== undefined);
  if (!event) {
    return key
      ? "it is a tool call, and the hook listens to no tool event"
      : `it names no call. Give it one of ${Object.keys(CALLS).join(", ")}, prompt or event`;
  }
  if (!hook.events.includes(event)) return `the hook does not listen to ${event}`;
  if (key && typeof table[key] !== "string") return `its "${key}" must be text`;
  const harness = textOf(table.harness, HARNESS_IDS.find((id) => !hook.offFor.includes(id)));
  if (!HARNESS_IDS.includes(harness)) return `it names the unknown harness "${harness}"`;
  const payload = { cwd, ...table, ...key && CALLS[key]!(table[key], table) };
  const chooseHooks = (): Hook[] => [onTrial(hook)];
  return { harness, event, payload, plain: true, reports: true, chooseHooks };
}

function eventFor(table: JsonObject, { events }: Hook, isToolCall: boolean): EventName | undefined {
  const named = textOf(table.event, table.hook_event_name);
  if (named) return parseEvent(named);
  if (isToolCall) return events.find(hasTool);
  return "prompt" in table ? "prompt_submit" : undefined;
}

function judge(
  outcome: Outcome,
  { hook, kind, expect }: { hook: Hook; kind: ExampleResult["kind"]; expect: string },
): Pick<ExampleResult, "ok" | "got"> {
  const answer = outcome.runs.at(-1)?.raw ?? {};
  // A guard that crashes leaves every call, or stops every call, and neither proves anything.
  if (outcome.fault) return { ok: false, got: `it could not be judged: ${outcome.fault}` };
  if (answer.failure) {
    return { ok: false, got: `the hook failed: ${describeFailure(answer.failure)}` };
  }
  const said = whatItSaid(answer);
  // A rule that only gives context stops nothing, so its examples are about where it speaks.
  const stops = said === "block" || said === "ask" ||
    (hook.action.kind === "rule" && said !== "none");
  const ok = expect ? said === expect : stops === (kind === "match");
  const whyNot = outcome.runs.length === 0 ? outcome.whyNot(onTrial(hook)) : undefined;
  const words = said === "none" ? "no objection" : said;
  const detail = textOf(whyNot, answer.reason);
  return { ok, got: detail ? `${words}: ${detail}` : words };
}
