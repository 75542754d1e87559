import { isObject } from "../../core/json.ts";
import type { Settings } from "../../system/settings/mod.ts";
import { findHandlers } from "../shared/our_entries.ts";
import type { Mistake } from "../shared/validate_settings.ts";
import { faultsIn, parseAsCursor } from "./hooks_file.ts";

/** A JSON string, or a comment. */
const STRING_OR_COMMENT = /"(?:[^"\\\n]|\\.)*"|\/\/.*|\/\*[^]*?\*\//g;

export default function validateSettings({ file, text, value }: Settings): Mistake[] {
  if (text.trim() === "") return [];
  const seen = parseAsCursor(text);
  if (isObject(seen) && findHandlers(seen).length === findHandlers(value).length) {
    return faultsIn(seen).map((fault) => ({
      message: `no hook in ${file} runs, because ${fault}`,
    }));
  }
  return [{
    message: `Cursor misreads ${file}: it takes // or /* on line ${
      misreadLine(text)
    } for a comment`,
    fix: `inside a string, write / as \\u002f`,
  }];
}

/** The line of the first string, or block comment, that has the start of a comment inside it. */
function misreadLine(text: string): number {
  const tokens = [...text.matchAll(STRING_OR_COMMENT)].filter(([it]) => !it.startsWith("//"));
  const misread = tokens.find(([it]) => it.slice(1).includes("//")) ??
    tokens.find(([it]) => it.slice(1).includes("/*"));
  return text.slice(0, misread?.index ?? 0).split("\n").length;
}
