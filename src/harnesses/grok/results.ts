// Grok's tool results: objects tagged by `type`, each with its text in a place of its own.
import { isObject, type JsonObject, objectOf, parseJson, textOf } from "../../core/json.ts";
import { outputText } from "../../core/output.ts";
import { toBytes, toText } from "../../system/files.ts";

export interface Result {
  /** What the model is told. */
  readonly text: string;
  readonly failed?: boolean;
  /** The result with other text. Grok ignores a new output that lacks the tool's own shape. */
  withText?(text: string): unknown;
}

const CUT_READ = /^\{"type":"ReadFile","FileContent":\{"content":"/;

export function readResult(response: unknown, isMcp: boolean): Result {
  if (isMcp) return { text: outputText(response), withText: (text) => text };
  if (typeof response === "string") return readCutResult(response);
  const result = objectOf(response);
  switch (result.type) {
    case "Bash":
      return {
        text: textOf(result.output_for_prompt),
        failed: result.exit_code !== 0,
        withText: (text) => ({ ...result, output: [], output_for_prompt: text }),
      };
    case "GrepSearch":
      return {
        text: Array.isArray(result.stdout) ? toText(Uint8Array.from(result.stdout)) : "",
        withText: (text) => ({ ...result, stdout: [...toBytes(text)], file_matches: [] }),
      };
    case "ReadFile":
      return isObject(result.FileContent) ? fileRead(result.FileContent) : otherResult(result);
    case "SearchReplace":
      return isObject(result.EditsApplied)
        ? { text: textOf(result.EditsApplied.tool_output_for_prompt) }
        : { ...otherResult(result), failed: true };
    default:
      return otherResult(result);
  }
}

function otherResult({ type: _type, ...variant }: JsonObject): Result {
  const [only, ...others] = Object.values(variant);
  const text = outputText(others.length === 0 ? objectOf(only).message ?? only : variant);
  return { text, failed: "FileNotFound" in variant };
}

function fileRead(file: JsonObject): Result {
  return {
    text: textOf(file.content),
    withText: (text) => ({
      type: "ReadFile",
      FileContent: { ...file, content: text, content_concise: text, raw_output: text },
    }),
  };
}

/** A result over 128 KiB comes as the start of its JSON. A read has its text three times over. */
function readCutResult(start: string): Result {
  const from = CUT_READ.exec(start)?.[0].length;
  const to = start.indexOf('","content_concise":');
  const content = from && to > 0 ? parseJson(`"${start.slice(from, to)}"`) : undefined;
  if (typeof content !== "string") return { text: start };
  return fileRead({ content, absolute_path: "", total_lines: content.split("\n").length });
}
