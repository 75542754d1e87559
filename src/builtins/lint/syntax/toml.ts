import { parse, TomlError } from "smol-toml";
import type { Finding, Source } from "../linter.ts";

export function check({ text }: Source): Finding[] {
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
