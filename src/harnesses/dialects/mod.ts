import { lookUp } from "../../core/json.ts";
import claudeCode from "./claude_code.ts";
import codex from "./codex.ts";
import type { Dialect } from "./dialect.ts";
import neox from "./neox.ts";
import nova from "./nova.ts";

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
