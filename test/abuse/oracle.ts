// What a harness must do about a mix of hooks, by docs/reference/contract.md. It shares no code
// with the dispatcher.
import { BEHAVIOURS, type Meaning } from "./behaviours.ts";

export interface MixedHook {
  behaviour: string;
  policy: "enforce" | "advise" | "off";
  fail: "open" | "closed";
  order: number;
  approve: boolean;
  matches: "everything" | "nothing" | "what was rewritten";
}

export interface Circumstances {
  event: string;
  /** The harness's abilities on this call. */
  can: readonly string[];
  /** The call is a shell command. */
  hasCommand: boolean;
  payload: "sound" | "garbled" | "too large";
  /** The command is the one that a block has just told the model to use. */
  wasOffered?: boolean;
  /** Continuations forced in a row so far. */
  continuations?: number;
}

export interface Expected {
  decision?: "block" | "ask" | "approve";
  /** How many rewrites the command that runs has had. */
  rewrites?: number;
  /** How many rewrites the command that a block offers has had. */
  offers?: number;
}

const GATES = ["before_tool", "permission_request", "prompt_submit"];

export function expected(mix: readonly MixedHook[], circumstances: Circumstances): Expected {
  const { event, can, hasCommand, payload, wasOffered, continuations = 0 } = circumstances;
  const block: Expected = can.includes("block") ? { decision: "block" } : {};
  const isGate = GATES.includes(event);
  // Whatever an advise hook says is a note.
  const guards = mix.filter(({ policy }) => policy === "enforce");
  if (payload !== "sound") {
    return isGate && guards.length > 0 ? block : {};
  }

  const rewriters = guards.filter((it) =>
    BEHAVIOURS[it.behaviour].means === "rewrite" && it.matches === "everything"
  );
  const rewrites = isGate && hasCommand && !wasOffered ? rewriters.length : 0;
  // Every guard judges the input that finally runs.
  const sees = ({ matches, behaviour }: MixedHook) =>
    matches !== "nothing" &&
    (rewrites > 0 || wasOffered ||
      (matches === "everything" && !BEHAVIOURS[behaviour].onceRewritten));
  const saying = (meaning: Meaning) =>
    guards.filter((it) => sees(it) && BEHAVIOURS[it.behaviour].means === meaning);
  const says = (meaning: Meaning) => saying(meaning).length > 0;

  if (event === "stop" || event === "subagent_stop") {
    return says("block") && !says("halt") && continuations < 5 ? block : {};
  }
  if (says("block")) return block;
  if (!isGate) return {};
  if (says("halt") || says("cut") || saying("failure").some(({ fail }) => fail === "closed")) {
    return block;
  }
  // A permission request is on its way to the user already.
  if (says("ask") && !can.includes("ask") && event !== "permission_request") return block;
  if (rewrites > 0 && !can.includes("rewrite")) {
    return can.includes("block") ? { ...block, offers: rewrites } : {};
  }
  const approves = saying("allow").some(({ approve }) => approve);
  const decision = says("ask") ? "ask" : approves ? "approve" : undefined;
  return { ...decision && can.includes(decision) && { decision }, ...rewrites > 0 && { rewrites } };
}
