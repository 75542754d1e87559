// Other programs run the hooks in Claude Code's settings too. `guests.ts` names those that we know.
import type { Call } from "../../core/call.ts";
import type { JsonObject } from "../../core/json.ts";
import type { Verdict } from "../../core/verdict.ts";
import type { Machine } from "../../system/machine.ts";

const MAX_KEYS = 12;
const PLAIN_KEY = /^\w{1,40}$/;

type Stranger = Partial<Pick<Call, "unknownCaller" | "cwd" | "cannot">>;

/** What is known of a payload that Claude Code itself cannot have sent. Undefined for any other. */
export function strangerFacts(payload: JsonObject, machine: Machine): Stranger | undefined {
  // Claude Code always names its transcript, and spells no key in camel case.
  const keys = Object.keys(payload);
  const lacksTranscript = "hook_event_name" in payload && !("transcript_path" in payload);
  if (!lacksTranscript && !keys.some((key) => /^[a-z]+[A-Z]/.test(key))) return undefined;
  const named = keys.filter((key) => PLAIN_KEY.test(key)).sort().slice(0, MAX_KEYS);
  const unknownCaller = `sends ${named.join(", ")}`;
  // By its documentation, Devin sends no cwd and has no ask.
  const devinProject = machine.pathFrom("DEVIN_PROJECT_DIR");
  if (devinProject === undefined) return { unknownCaller };
  return { unknownCaller, cwd: devinProject, cannot: ["ask", "replace"] };
}

/** A refusal in Claude Code's older form, which it still obeys and which is all that some read. */
export function olderRefusal({ decision, reason }: Verdict, call: Call): JsonObject {
  const mayBeStranger = call.unknownCaller !== undefined || call.unknownTool !== undefined;
  const refuses = decision === "block" && call.event === "before_tool";
  return mayBeStranger && refuses ? { decision, reason } : {};
}
