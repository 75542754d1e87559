// Random values that an SQL `INSERT` gives to a column with a credential's name.
import { anyOf, execAt, inARow } from "../../core/regex.ts";
import { type Finding } from "./finding.ts";
import { namesOnlyCredential } from "./names.ts";
import { isCredentialIn } from "./tables.ts";

const INSERT = /insert into [^\s(]{1,200} ?\((?<names>[^()]{1,2000})\)\s{0,40}values/gi;
const ROW_START = /(?<row>(?:\)\s{0,40},\s{0,40})?\()/;
const QUOTED = /[EN]?'(?<text>(?:[^'\\]|''|\\.){0,8192})'[\w:]{0,40}/;
/** A number, `NULL`, or a call such as `now()`. */
const UNQUOTED = /[\w.-]{1,80}(?:\(\))?/;
const SPACE = /\s{0,40}/;
const NEXT_VALUE = inARow(
  [SPACE, anyOf([ROW_START, /,/]), SPACE, anyOf([QUOTED, UNQUOTED])],
  "dy",
);

export function findInInserts(text: string): Finding[] {
  const findings: Finding[] = [];
  for (let insert = execAt(INSERT, text, 0); insert; insert = INSERT.exec(text)) {
    const names = insert.groups!.names!.split(",").map((name) => name.replace(/\W/g, ""));
    const credentials = names.map((name) => namesOnlyCredential(name) ? name : undefined);
    if (!credentials.some(Boolean)) continue;
    let column = 0;
    let cell = execAt(NEXT_VALUE, text, INSERT.lastIndex);
    while (cell) {
      column = cell.groups!.row ? 0 : column + 1;
      const name = credentials[column];
      if (name && isCredentialIn(name, cell.groups!.text ?? "")) {
        const [start, end] = cell.indices!.groups!.text!;
        findings.push({ kind: "secret value", start, end });
      }
      INSERT.lastIndex = NEXT_VALUE.lastIndex;
      cell = NEXT_VALUE.exec(text);
    }
  }
  return findings;
}
