// A random value that is given to a credential's name, in code, a config file, a header, a flag, a URL or prose.
import type { Run } from "./prefilter.ts";
import { execAt, type Finding } from "./finding.ts";
import { type Link, linkBefore } from "./links.ts";
import { isHarmlessName, namesService, sortOfName, splitName } from "./names.ts";
import { decodedText, isChosenPassword, isPartlyTyped, isRandom, isWordy } from "./values.ts";

const PADDING = /={0,2}/y;
const MAX_VALUE_LENGTH = 2048;
/** Paths, versions and chains of properties have no such stretch. A UUID ends with one. */
const STRETCH = /[A-Za-z\d]{7}/;
/** A file or a property, a path, a hash, a version, a timestamp, a number, a wallet's address, a value cut short. */
const SOMETHING_ELSE =
  /\.[A-Z]?[a-z]{2,}(?:[A-Z][a-z]{2,})*$|^\.{0,2}\/[a-z.]+\/|^[a-z.]{4,}\/[a-z\d]+\/|^\/\/|^sha\d+-|^v?\d+\.\d+\.\d|^20\d{6}[_T-]\d|^-?\d+\.\d+[eE]|^0x[\da-fA-F]{40}$|^0x[\da-f]{1,16}[uUlL]*$|\.[A-Z][a-z]*\d{1,5}(?:[A-Z][a-z]{2,})+$|\.{3}/;
/** A publishable key, a public key in DER, or a JWT, which has a rule of its own. */
const NOT_OURS =
  /^(?:pk[_.]|pub|phc_|sb_publishable_|MFkwEwYH|MIIBIjAN|eyJhbGci[^.]*(?:\.[^.]*){0,2}$)/;
/** A bare word between code's operators and its punctuation is a variable. */
const VARIABLE = /(?<=[(,]|[:=(,] )[A-Za-z_][\w.]*[,;)}]|(?<![\\"'`])[\w.]+[ \t]*[([]/y;
/** Many vendors name a token in its own first words, as in `acme_sk_...`. */
const NAMES_ITSELF =
  /^(?:[a-z\d]{2,12}[_-]){0,2}(?:sk|pat|api|key|apikey|token|secret|live)[_-](?:(?:test|prod|v\d)[_-])?(?=[A-Za-z\d]{20})/;
/** Others give it a short tag. Ids have tags too, but seldom more than 128 bits after them. */
const TAGGED =
  /^(?!(?:cs|id|sha|req|msg|call|file)_)[a-z]{2,6}_(?=[a-z\d]*[A-Z])(?=[A-Z\d]*[a-z])(?=[A-Za-z\d]{32,96}$)/;
const HASH = /^(?:[\da-f]{16}|[\da-f]{32}|[\da-f]{40}|[\da-f]{64})$/;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** How far before a bare `key` the mention of a service or an API still counts. */
const REACH = 60;
/** How far from its private part, `d`, a JSON Web Key names its type. */
const JWK_REACH = 1500;

export function findAssignedValues(text: string, runs: readonly Run[]): Finding[] {
  const findings: Finding[] = [];
  for (const run of runs) {
    // The letter of an escape, and the dash of a shell's `${NAME:-default}`, are no part of the value.
    const start = run.start +
      Number(text[run.start - 1] === "\\" || text.startsWith(":-", run.start - 1));
    const end = run.end + execAt(PADDING, text, run.end)![0].length;
    const value = text.slice(start, end);
    if (value.length > MAX_VALUE_LENGTH || !STRETCH.test(value)) continue;
    const link = linkBefore(text, start);
    const tag = TAGGED.exec(value)?.[0];
    const ownName = NAMES_ITSELF.exec(value)?.[0] ??
      (tag && !isHarmlessName(splitName(link?.name ?? "")) ? tag : "");
    if (!ownName && !isNamed(text, link, value)) continue;
    if (
      text[end] === "(" || SOMETHING_ELSE.test(value) || NOT_OURS.test(value) ||
      execAt(VARIABLE, text, start)
    ) {
      continue;
    }
    const body = value.slice(ownName.length);
    // In a Basic header or a Kubernetes secret, base64 may spell a placeholder.
    const spelt = decodedText(value)?.replace(/^[^{:]*:(?=.)/, "");
    if (
      !isRandom(body) || (spelt && spelt[0] !== "{" && !(isRandom(spelt) || isSpeltPassword(spelt)))
    ) continue;
    const doubtful = isPartlyTyped(body) ||
      (UUID.test(value) && /token$/i.test(link?.name ?? "")) ||
      (spelt !== undefined && isWordy(spelt));
    findings.push({ kind: "secret value", start, end, doubtful });
  }
  return findings;
}

function isSpeltPassword(text: string): boolean {
  return /[^a-z _-]/.test(text) && isChosenPassword(text);
}

function isNamed(text: string, link: Link | undefined, value: string): boolean {
  if (!link) return false;
  const { name, start, gap, loose } = link;
  if (name === "d") {
    return text.slice(Math.max(0, start - JWK_REACH), start + JWK_REACH).includes("kty");
  }
  if (name === "accounts") return /^0x[\da-f]{64}$/.test(value);
  // The next of a list of names, a pinned version, or the body of a PEM block.
  if (/,\s*$|@$/.test(gap) || name.endsWith("--")) return false;
  // A part of an ARN, or a type's name in a table.
  if (text[start - 1] === ":" && (gap === ":" || text[start - 2] === ":" && gap.includes('":'))) {
    return false;
  }
  // What a method takes is told by its own name, as in `credentials.validate(id)`, or by its service's.
  const isMethod = gap[0] === "(" && !namesService(splitName(name));
  const sort = sortOfName(name.slice(name.lastIndexOf(isMethod ? "." : "/") + 1));
  if (sort === undefined) return false;
  const wordsBefore = (): string[] => splitName(text.slice(Math.max(0, start - REACH), start));
  if (sort === "key") return isSecretKey(wordsBefore(), link, value);
  const mayBeHash = HASH.test(value) &&
    (sort === "ambiguous" || (loose && /^[Tt]oken$/.test(name)));
  return !mayBeHash || (!loose && gap.includes("=")) || namesCredential(wordsBefore().slice(-2));
}

function namesCredential(words: readonly string[]): boolean {
  return namesService(words) || words.includes("api") || words.includes("authorization");
}

/** A bare `key` is most often a map's, a cache's or an element's, and then its value is a hash or an id. */
function isSecretKey(wordsBefore: readonly string[], { name }: Link, value: string): boolean {
  if (isHarmlessName([...wordsBefore.slice(-1), "key"])) return false;
  return namesCredential(wordsBefore) ||
    /^(?:access|private|auth|app|license|master|secret)$/.test(wordsBefore.at(-1)!) ||
    (name[0] !== "_" && value.length >= 28 && value.length <= 128 && /[G-Z]/.test(value) &&
      /[g-z]/.test(value) &&
      /\d/.test(value));
}
