// How well a hook carries over to a harness.
import type { Ability, Support } from "../core/abilities.ts";
import { type EventName, hookEventName, isGate, isPortable, isStop } from "../core/events.ts";
import type { Glob, Hook } from "../core/hook.ts";
import { matchesName } from "../core/select.ts";
import { type Harness, REFERENCE_HARNESS, supportFor } from "../harnesses/harness.ts";
import { execWithin } from "../system/patterns.ts";

const MAX_PATTERN_MS = 1000;

export const GRADES = ["native", "transformed", "degraded", "unsupported"] as const;
export type Grade = typeof GRADES[number];

export interface Compatibility {
  readonly grade: Grade;
  readonly notes: readonly string[];
  /** Whether the hook does less there than it says. An ask that becomes a block still guards. */
  readonly fallsShort: boolean;
}

type Remark = readonly [grade: Grade, note: string, stillGuards?: true];

export function hasTool(event: EventName): boolean {
  return /tool|permission/i.test(event);
}

/** Undefined where the hook is not meant for the harness. */
export function compatibilityOf(
  hook: Hook,
  harness: Harness,
  wired?: (event: EventName) => boolean,
): Compatibility | undefined {
  const events = hook.events.filter((event) =>
    isPortable(event) || event.startsWith(`${harness.id}:`)
  );
  if (events.length === 0 || hook.offFor.includes(harness.id)) return undefined;
  const remarks = events.flatMap((event): Remark[] => {
    const support = supportFor(harness, event);
    if (!support) return [["unsupported", `it has no ${event}`]];
    if (wired && !wired(event)) {
      return [["unsupported", `${event} is not wired yet: run \`nxthooks install\``]];
    }
    return remarksOn(
      hook,
      event,
      { ...support, timeoutSeconds: support.timeoutSeconds ?? harness.timeoutSeconds },
      harness,
    );
  });
  const worst = GRADES[Math.max(0, ...remarks.map(([grade]) => GRADES.indexOf(grade)))]!;
  const missing = remarks.filter(([grade]) => grade === "unsupported").length;
  return {
    grade: worst === "unsupported" && missing < events.length ? "degraded" : worst,
    notes: [...new Set(remarks.map(([, note]) => note))],
    fallsShort: remarks.some(([grade, , stillGuards]) =>
      (grade === "degraded" || grade === "unsupported") && !stillGuards
    ),
  };
}

/** Whether a hook's matchers take a portable tool. */
export function namesTool(hook: Hook, tool: string): boolean {
  const context = {
    test: (pattern: string, text: string) => execWithin(pattern, "", text, MAX_PATTERN_MS) !== null,
    matchesGlob: ({ regex }: Glob, flags: string, text: string) =>
      new RegExp(regex, flags).test(text),
  };
  return [tool, ...hook.toolNames?.[tool] ?? []].some((name) => matchesName(hook, name, context));
}

/** A rule says what it needs. A script that guards is taken to need a block. */
function needs({ action, policy, approve, async }: Hook, event: EventName): Ability[] {
  if (policy === "shadow") return [];
  const enforced = policy === "enforce" && !async;
  if (action.kind !== "rule") {
    const guards = enforced && (isGate(event) || isStop(event));
    return [
      ...guards ? ["block" as const] : [],
      ...guards && approve && hasTool(event) ? ["approve" as const] : [],
    ];
  }
  const decides = enforced && !event.startsWith("after_tool");
  if (!decides || !(action.block ?? action.ask)) return ["context"];
  const decision = action.block ? "block" : "ask";
  return action.context ? [decision, "context"] : [decision];
}

function remarksOn(
  hook: Hook,
  event: EventName,
  support: Support & { timeoutSeconds: number },
  harness: Harness,
): Remark[] {
  const remarks: Remark[] = [];
  if (support.native !== hookEventName(event)) {
    remarks.push(["transformed", `${event} is its ${support.native}`]);
  } else if (hasTool(event) && harness.id !== REFERENCE_HARNESS) {
    remarks.push(["transformed", "its tools are translated"]);
  }
  const readsAlone = hasTool(event) && namesTool(hook, "Read") && !namesTool(hook, "Bash");
  if (readsAlone && harness.readsThroughShell) {
    remarks.push(["degraded", 'it reads files through the shell, and "Bash" is not matched']);
  }
  for (const ability of needs(hook, event).filter((needed) => !support.can.includes(needed))) {
    if (ability === "context") {
      remarks.push([
        event === "session_end" ? "degraded" : "transformed",
        `context from ${event} waits for a later event`,
      ]);
    } else if (ability === "ask" && support.can.includes("block")) {
      remarks.push(["degraded", `it cannot ask on ${event}, so the call is blocked`, true]);
    } else if (ability === "approve" && hook.dialect) {
      // Every imported hook and plugin may approve, and few do. The harness's own prompt remains.
      remarks.push(["degraded", `it cannot approve on ${event}`, true]);
    } else remarks.push(["degraded", `it cannot ${ability} on ${event}`]);
  }
  if (
    hook.action.kind !== "rule" && !hook.async && hook.timeoutMs > support.timeoutSeconds * 1000
  ) {
    remarks.push([
      "degraded",
      `it waits ${support.timeoutSeconds} s on ${event}, less than timeout_ms = ${hook.timeoutMs}`,
    ]);
  }
  return remarks;
}
