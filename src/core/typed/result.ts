// Checks what a typed hook returned against its event, and reads it as an answer.
import type { EventName, PortableEvent } from "../events.ts";
import { isObject, type JsonObject, lookUp, objectOf, textOf } from "../json.ts";
import type { Answer, Decision } from "../verdict.ts";
import { withOwnKeys } from "./input.ts";

type Meaning = Decision | "halt" | "nothing";

interface Allowed {
  readonly decisions?: Readonly<Record<string, Meaning>>;
  readonly fields?: readonly string[];
}

const CONTEXT = ["additionalContext"];
const STOP: Allowed = { decisions: { finish: "nothing", continue: "block" } };

const ALLOWED: Readonly<Record<PortableEvent, Allowed>> = {
  session_start: { decisions: { continue: "nothing", stop: "halt" }, fields: CONTEXT },
  session_end: {},
  prompt_submit: { decisions: { allow: "nothing", deny: "block" }, fields: CONTEXT },
  before_tool: {
    decisions: { allow: "approve", deny: "block", ask: "ask" },
    fields: [...CONTEXT, "updatedInput"],
  },
  permission_request: { decisions: { allow: "approve", deny: "block", defer: "nothing" } },
  after_tool: {
    decisions: { pass: "nothing", block: "block" },
    fields: [...CONTEXT, "updatedOutput"],
  },
  after_tool_failure: { fields: CONTEXT },
  before_compact: { decisions: { continue: "nothing", stop: "block" } },
  after_compact: { decisions: { continue: "nothing", stop: "halt" } },
  subagent_start: { fields: CONTEXT },
  subagent_stop: STOP,
  stop: STOP,
  notification: {},
};

export function readResult(result: unknown, event: EventName, toolInput: JsonObject = {}): Answer {
  if (result === undefined || result === null) return {};
  const allowed = lookUp<Allowed>(ALLOWED, event) ?? {};
  const said = objectOf(result);
  const meaning = lookUp(allowed.decisions ?? {}, textOf(said.decision));
  const reason = textOf(said.reason);
  const fault = faultIn(result, allowed);
  if (fault) {
    // A refusal counts whatever is wrong beside it, and in the wrong word too.
    const refuses = meaning === "block" ||
      (said.decision === "block" && allowed.decisions?.deny !== undefined);
    return {
      ...refuses && { decision: "block", reason },
      failure: { cause: "returned an invalid result", detail: fault },
    };
  }
  return {
    decision: meaning === "halt" || meaning === "nothing" ? undefined : meaning,
    reason,
    halt: meaning === "halt" ? reason || "A hook ended the turn." : undefined,
    input: withOwnKeys(said.updatedInput, toolInput) as JsonObject | undefined,
    output: said.updatedOutput,
    context: [textOf(said.additionalContext)].filter(Boolean),
    message: textOf(said.systemMessage),
  };
}

function faultIn(result: unknown, { decisions, fields = [] }: Allowed): string | undefined {
  if (!isObject(result)) return "it must be an object, or nothing";
  const known = [...decisions ? ["decision", "reason"] : [], ...fields, "systemMessage"];
  for (const [key, value] of Object.entries(result)) {
    if (!known.includes(key)) return `this event takes no "${key}". It takes: ${known.join(", ")}`;
    if (key === "updatedInput" ? !isObject(value) : typeof value !== "string") {
      return `"${key}" must be ${key === "updatedInput" ? "an object" : "a string"}`;
    }
    if (key === "decision" && !lookUp(decisions!, value as string)) {
      return `"decision" cannot be "${value}" on this event. Use one of: ${
        Object.keys(decisions!).join(", ")
      }`;
    }
  }
}
