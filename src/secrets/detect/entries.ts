// The whole value of an entry such as `NAME=value` or `"name": "value"`, where the name is a
// credential's and the value is random. It may be short, and may hold any symbol.
import { anyOf, execAt, type Finding } from "./finding.ts";
import { linkBefore } from "./links.ts";
import { isIdUnder, namesOnlyCredential } from "./names.ts";
import { ENTRY_CUE } from "./prefilter.ts";
import { isDrawn } from "./values.ts";

const CUE = new RegExp(ENTRY_CUE, "g");
const QUOTED_VALUE = anyOf([
  /(?<=\\")[^\s"]{8,512}?(?=\\")/,
  /(?<=")(?:[^\s"\\]|\\\S){8,512}(?=")/,
  /(?<=')[^\s']{8,512}(?=')/,
], "y");
/** A bare value also ends at an escaped line break, a closing tag, or the quote around it all. */
const BARE_VALUE = /(?:(?!\\[nr]|<\/|["'](?:[,\]}\s]|$))[!-~]){8,512}/y;
/** What may follow a bare value that a space parts from its name: nothing, or more of a .netrc. */
const ENTRY_END = /[ \t]{0,40}(?:[\r\n#|]|\\n|$|(?:login|account|machine) )/y;
/** Where the next parameter of a URL or a connection string starts. */
const NEXT_PARAMETER = /[&;,][A-Za-z][a-z_]{1,24}(?:[A-Z][a-z]+){0,3}=.*|[;,]$/;
const VARIABLE_NAME = /^[+-]?[A-Z][A-Z\d_]*$/;
/** Brackets and dots make a bare value code, unless its name is an environment variable's. */
const CODE = /[()[\]{}<>`"']|^[\w$]+(?:(?:\??\.|->|::)[\w$]+)+$|^[!&*@~./$-]/;

export function findEntries(text: string): Finding[] {
  const findings: Finding[] = [];
  for (let cue = execAt(CUE, text, 0); cue; cue = CUE.exec(text)) {
    const finding = entryAt(text, CUE.lastIndex);
    if (!finding) continue;
    findings.push(finding);
    CUE.lastIndex = finding.end;
  }
  return findings;
}

function entryAt(text: string, start: number): Finding | undefined {
  const link = linkBefore(text, start);
  if (!link || !namesOnlyCredential(link.name)) return undefined;
  const isQuoted = `"'`.includes(text[start - 1]!);
  const written = execAt(isQuoted ? QUOTED_VALUE : BARE_VALUE, text, start)?.[0];
  if (written === undefined) return undefined;
  const isVariable = VARIABLE_NAME.test(link.name) && link.gap === "=";
  const isParameter = /[?&;,]/.test(text[link.start - 1] ?? "");
  const value = isQuoted || (isVariable && !isParameter)
    ? written
    : written.replace(NEXT_PARAMETER, "");
  const end = start + value.length;
  // A name that only colons part from its neighbours is a part of an ARN.
  if (link.gap === ":" && text[link.start - 1] === ":") return undefined;
  if (link.loose && !link.name.startsWith("-") && !execAt(ENTRY_END, text, end)) return undefined;
  if (!isQuoted && !isVariable && CODE.test(value)) return undefined;
  if (!isDrawn(value) || isIdUnder(link.name, value)) return undefined;
  return { kind: /pass|pwd/i.test(link.name) ? "password" : "secret value", start, end };
}
