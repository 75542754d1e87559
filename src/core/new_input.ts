// Checks the input that a hook wants a tool to run with. A harness that cannot use it drops our
// whole answer, and runs the call as it was.
import type { ToolUse } from "./call.ts";
import type { JsonObject } from "./json.ts";

/** The keys without which a tool has nothing to do. */
const NEEDED_TEXT = ["command", "file_path", "content", "old_string", "new_string"];
/** Rust's JSON reader stops at 128 levels. */
const MAX_DEPTH = 100;

export function flawOfInput(input: JsonObject, use: ToolUse): string | undefined {
  const isOwnTool = !use.name.startsWith("mcp__");
  const lost = NEEDED_TEXT.find((key) =>
    isOwnTool && typeof use.input[key] === "string" && typeof input[key] !== "string"
  );
  if (lost) return `has no text for "${lost}"`;
  return isDeeperThan(input, MAX_DEPTH) ? "is nested too deeply" : undefined;
}

function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((item) => isDeeperThan(item, levels - 1));
}
