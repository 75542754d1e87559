// A random value that is given to a credential's name: in code, a config file, a header, a flag,
// a URL or prose.
import { anyOf, execAt, inARow } from "../../core/regex.ts";
import { type Doubt, type Finding } from "./finding.ts";
import { type Link, linkBefore } from "./links.ts";
import { isHarmlessName, isIdUnder, namesService, sortOfName, splitName } from "./names.ts";
import type { Run } from "./prefilter.ts";
import {
  decodedText,
  isChosenPassword,
  isPartlyTyped,
  isRandom,
  isSomethingElse,
  isWordy,
  UUID,
} from "./values.ts";

const PADDING = /={0,2}/y;
const MAX_VALUE_LENGTH = 8192;
/** Paths, versions and chains of properties have no such stretch. A UUID ends with one. */
const STRETCH = /[A-Za-z\d]{7}/;
/** A bare word between code's operators and its punctuation is a variable. */
const VARIABLE = anyOf([
  /(?<=[(,]|[:=(,] )[A-Za-z_][\w.]*[,;)}]/,
  /(?<![\\"'`])[\w.]+[ \t]*[([]/,
], "y");
/** No variable has a name as long as this, with digits all through it. */
const NO_IDENTIFIER = /^(?=[A-Za-z\d]{24})(?:\D*\d+){4}/;
/** Many vendors name a token in its own first words, as in `acme_sk_...`. */
const NAMES_ITSELF = inARow([
  /^(?:[a-z\d]{2,12}[_-]){0,2}/,
  /(?:sk|pat|api|key|apikey|token|secret|live)[_-]/,
  /(?:(?:test|prod|v\d)[_-])?(?=[A-Za-z\d]{20})/,
]);
/** Other vendors give it a short tag. Ids have tags too, but seldom more than 128 bits. */
const TAGGED = inARow([
  /^(?!(?:cs|id|sha|req|msg|call|file)_)[a-z]{2,6}_/,
  /(?=[a-z\d]*[A-Z])(?=[A-Z\d]*[a-z])(?=[A-Za-z\d]{32,96}$)/,
]);
const HASH = /^(?:[\da-f]{16}|[\da-f]{32}|[\da-f]{40}|[\da-f]{64})$/;
/** How far before a bare `key` the mention of a service or an API still counts. */
const MAX_MENTION_DISTANCE = 60;
/** How far from its private part, `d`, a JSON Web Key names its type. */
const MAX_JWK_DISTANCE = 1500;

export function findAssignedValues(text: string, runs: readonly Run[]): Finding[] {
  return runs.flatMap((run) => assignedValueAt(text, run) ?? []);
}

function assignedValueAt(text: string, run: Run): Finding | undefined {
  // The letter of an escape, and the dash of a shell's `${NAME:-default}`, are no part of a value.
  const hasLead = text[run.start - 1] === "\\" || text.startsWith(":-", run.start - 1);
  const start = run.start + Number(hasLead);
  const end = run.end + execAt(PADDING, text, run.end)![0].length;
  const value = text.slice(start, end);
  if (value.length > MAX_VALUE_LENGTH || !STRETCH.test(value)) return undefined;
  const link = linkBefore(text, start);
  const ownName = ownNameOf(value, link);
  if (!ownName && !(link && isNamed(text, link, value))) return undefined;
  if (text[end] === "(" || isSomethingElse(value)) return undefined;
  if (execAt(VARIABLE, text, start) && !NO_IDENTIFIER.test(value)) return undefined;

  const body = value.slice(ownName.length);
  // In a Basic header or a Kubernetes secret, base64 may spell a placeholder.
  const spelt = decodedText(value)?.replace(/^[^{:]*:(?=.)/, "");
  if (!isRandom(body) || (spelt && !spellsCredential(spelt))) return undefined;
  const mayBeChosen = (UUID.test(value) && /token$/i.test(link?.name ?? "")) ||
    (spelt !== undefined && isWordy(spelt));
  const doubt: Doubt | undefined = mayBeChosen ? "chosen" : undefined;
  return { kind: "secret value", start, end, doubt: isPartlyTyped(body) ? "typed" : doubt };
}

/** The first words of a value, where they say that it is a credential. */
function ownNameOf(value: string, link: Link | undefined): string {
  const words = NAMES_ITSELF.exec(value)?.[0];
  if (words) return words;
  const tag = TAGGED.exec(value)?.[0];
  return tag && !isHarmlessName(splitName(link?.name ?? "")) ? tag : "";
}

function spellsCredential(text: string): boolean {
  return text[0] === "{" || isRandom(text) || (/[^a-z _-]/.test(text) && isChosenPassword(text));
}

function isNamed(text: string, link: Link, value: string): boolean {
  const { name, start, gap, loose } = link;
  if (name === "d") {
    const from = Math.max(0, start - MAX_JWK_DISTANCE);
    return text.slice(from, start + MAX_JWK_DISTANCE).includes("kty");
  }
  if (name === "accounts") return /^0x[\da-f]{64}$/.test(value);
  // The next of a list of names, a pinned version, or the body of a PEM block.
  if (/,\s*$|@$/.test(gap) || name.endsWith("--")) return false;
  // A part of an ARN, or a type's name in a table.
  const isInArn = text[start - 1] === ":" && gap === ":";
  if (isInArn || (text.startsWith("::", start - 2) && gap.includes('":'))) return false;
  // A method's own name tells what it takes, as in `credentials.validate(id)`, or its service's.
  const isMethod = gap[0] === "(" && !namesService(splitName(name));
  const sort = sortOfName(name.split(isMethod || loose ? /[./]/ : "/").at(-1)!);
  if (sort === undefined || isIdUnder(link, value)) return false;
  const wordsBefore = splitName(text.slice(Math.max(0, start - MAX_MENTION_DISTANCE), start));
  if (sort === "key") return isSecretKey(wordsBefore, link, value);
  const mayBeHash = HASH.test(value) &&
    (sort === "ambiguous" || (loose && /^[Tt]oken$/.test(name)));
  return !mayBeHash || (!loose && gap.includes("=")) || namesCredential(wordsBefore.slice(-2));
}

function namesCredential(words: readonly string[]): boolean {
  return namesService(words) || words.includes("api") || words.includes("authorization");
}

const SECRET_KEY_WORD = /^(?:access|private|auth|app|license|master|secret)$/;
const UNLIKE_A_HASH = /^(?=.*[G-Z])(?=.*[g-z])(?=.*\d).{28,128}$(?<!-[\da-f]{32,64})/;

/** A bare `key` is most often a map's, a cache's or an element's, with a hash or an id in it. */
function isSecretKey(wordsBefore: readonly string[], { name }: Link, value: string): boolean {
  if (isHarmlessName([...wordsBefore.slice(-1), "key"])) return false;
  return namesCredential(wordsBefore) || SECRET_KEY_WORD.test(wordsBefore.at(-1) ?? "") ||
    (name[0] !== "_" && UNLIKE_A_HASH.test(value));
}
