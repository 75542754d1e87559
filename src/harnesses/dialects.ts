// Every dialect at once, for reading the hooks folder. Running a hook loads only its own, through
// `Harness.dialect`.
import type { EventName } from "../core/events.ts";
import { lookUp } from "../core/json.ts";
import claudeCode from "./claude_code/dialect.ts";
import codex from "./codex/dialect.ts";
import neox from "./neox/dialect.ts";
import nova from "./nova/dialect.ts";
import type { Dialect } from "./shared/dialect.ts";

export const DIALECT_IDS = ["claude-code", "codex", "neox", "nova"] as const;

export type DialectId = typeof DIALECT_IDS[number];

export const DIALECTS: Readonly<Record<DialectId, Dialect>> = {
  "claude-code": claudeCode,
  codex,
  neox,
  nova,
};

/** The events that dialects have names of their own for, by those names. */
export const DIALECT_EVENTS: Readonly<Record<string, EventName>> = Object.assign(
  {},
  ...DIALECT_IDS.map((id) => DIALECTS[id].eventNames),
);

/** The dialect that a script is in, going by how its path spells the event. */
export function dialectOfScript(spelling: string): DialectId | undefined {
  return DIALECT_IDS.find((id) => lookUp(DIALECTS[id].eventNames ?? {}, spelling));
}

/** The same for a hook with front matter. */
export function dialectOfFrontMatter(spelling: string): DialectId | undefined {
  const claimed = DIALECT_IDS.find((id) => DIALECTS[id].claimsFrontMatter?.(spelling));
  return claimed ?? dialectOfScript(spelling);
}
