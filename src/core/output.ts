import { hasText, isObject, listOf, textOf } from "./json.ts";

const MAX_DEPTH = 8;

/**
 * A tool's result as text, from the shapes that results come in: text, content blocks, streams, a
 * file.
 */
export function outputText(result: unknown, depth = 0): string {
  if (typeof result === "string") return result;
  if (result === undefined || result === null) return "";
  if (depth < MAX_DEPTH) {
    if (Array.isArray(result)) {
      return listOf(result).map((block) => outputText(block, depth + 1)).join("\n");
    }
    if (isObject(result)) {
      if ("stdout" in result) {
        return [textOf(result.stdout), textOf(result.stderr)].filter(Boolean).join("\n");
      }
      const inner = result.text ?? result.file ?? result.content ?? result.result;
      if (inner !== undefined) return outputText(inner, depth + 1);
    }
  }
  return JSON.stringify(result);
}

/** A new output as text that is never blank, since harnesses take a blank one for no answer. */
export function replacementText(output: unknown): string {
  const text = outputText(output);
  return hasText(text) ? text : "(no output)";
}
