import { lookUp } from "../core/json.ts";
import claudeCode from "./claude_code/dialect.ts";
import codex from "./codex/dialect.ts";
import type { Dialect } from "./shared/dialect.ts";
import neox from "./neox/dialect.ts";
import nova from "./nova/dialect.ts";

export const DIALECT_IDS = ["claude-code", "codex", "neox", "nova"] as const;

export type DialectId = typeof DIALECT_IDS[number];

export const DIALECTS: Readonly<Record<DialectId, Dialect>> = {
  "claude-code": claudeCode,
  codex,
  neox,
  nova,
};

export function dialectOf(id: string): Dialect | undefined {
  return lookUp(DIALECTS, id);
}
