import { parse, TomlError } from "smol-toml";
import type { LintFinding, LintInput } from "../linter.ts";

export function check({ text }: LintInput): LintFinding[] {
  try {
    parse(text, { integersAsBigInt: "asNeeded" });
    return [];
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the file.
    const [message = ""] = error.message.replace(/^Invalid TOML document: /, "").split("\n");
    return [{ line: error.line, code: "syntax", message }];
  }
}
