// A retry input is one that a block told the model to use. The session remembers it, so it passes.
import type { ToolCall, ToolUse } from "../core/call.ts";
import { canonicalJson, objectOf } from "../core/json.ts";
import { sha256 } from "../system/hash.ts";

/** Hashes an input. A model may reword a call's description, so only what the call does counts. */
export function retryKey({ name, input }: Pick<ToolUse, "name" | "input">): Promise<string> {
  const { command, file_path, content, old_string, new_string } = input;
  const essence = /^(Bash|Write|Edit)$/.test(name)
    ? { command, file_path, content, old_string, new_string }
    : input;
  return sha256(canonicalJson([name, essence]));
}

export function retryKeys({ split, native, args, uses }: ToolCall): Promise<string[]> {
  return Promise.all((split ? [{ name: native, input: objectOf(args) }] : uses).map(retryKey));
}
