// Private keys in PEM, OpenSSH, PGP and PuTTY form, however a viewer or a program parts the lines.
import { anyOf, execAt } from "../../core/regex.ts";
import { type Finding } from "./finding.ts";
import { LINE_PREFIX } from "./prefilter.ts";
import { isRandom } from "./values.ts";

const HEADER = /PRIVATE KEY(?<=-{4} ?BEGIN [A-Z0-9 ]{11,35})(?: BLOCK)? ?-{4}|Private-Lines: \d/g;
const FOOTER = /-{4} ?END|Private-MAC/;
const KEY_FOOTER = /PRIVATE KEY(?<=(?<lead>-{4,5} ?END [A-Z0-9 ]{0,24})PRIVATE KEY)/g;
const LONG_LINE = /(?<!\\)[A-Za-z0-9+/]{20,16384}={0,2}/g;
const KEY_LINE = anyOf([
  LONG_LINE,
  // The short line before the footer. A number there is a viewer's line number.
  /(?<=[\s"'→:+-]|\\n)(?!\d+\b)[A-Za-z0-9+/]{2,19}={0,2}(?=(?:\\[nr]|[^A-Za-z]){1,60}$)/,
  // The same line, before a long prefix of the footer's.
  /(?<=\s)[A-Za-z0-9+/]{2,19}={0,2}(?=\s{1,240}-?$)/,
], "g");
/** A path in grep's prefix is made of the same characters as a key. */
const VIEWER_PREFIX = new RegExp(`^(?:${LINE_PREFIX.source})`, "gm");
const ARMOUR_HEADER = /(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,120}/g;
/** How much may stand before a key's first line: armour headers, and a viewer's line prefixes. */
const MAX_LEAD_LENGTH = 600;
const MAX_GAP_LENGTH = 200;
const MAX_KEY_LENGTH = 16_384;

interface Span {
  readonly start: number;
  readonly end: number;
}

/** The finding is the key's material. A header with none after it is code that handles keys. */
export function findPrivateKeys(text: string): Finding[] {
  if (!text.includes("PRIVATE KEY") && !text.includes("Private-Lines")) return [];
  const headers = [...text.matchAll(HEADER)];
  const keys = headers.flatMap((header, at) => {
    const from = header.index + header[0].length;
    const next = headers[at + 1]?.index ?? Infinity;
    const block = text.slice(from, Math.min(from + MAX_KEY_LENGTH, next));
    const footer = block.search(FOOTER);
    const material = materialIn(footer < 0 ? block : block.slice(0, footer), footer >= 0);
    return material ? [{ start: from + material.start, end: from + material.end }] : [];
  });
  const tail = headlessKey(text, headers[0]?.index ?? Infinity);
  return [...tail ? [tail] : [], ...keys].map((span) => ({ kind: "private key", ...span }));
}

/** How the material of an unencrypted private key starts, in base64. A public key's differs. */
const KEY_START = anyOf([
  /MII[A-Za-z\d+/]{3}IBAAK[BC]/, // RSA, in PKCS #1
  /MII[A-Za-z\d+/]{3}IBADANBgkqhkiG9w0BAQEFAAS/, // RSA, in PKCS #8
  /MHcCAQEEI|MIGkAgEBBD|MIGHAgEAMBMGByqGSM49/, // elliptic curves
  /MC4CAQAwBQYDK2V[uw]/, // Ed25519 and X25519
  /b3BlbnNzaC1rZXktdjE/, // OpenSSH
]);
const BARE_KEY = new RegExp(
  `(?:${KEY_START.source})[A-Za-z\\d+/]{24,${MAX_KEY_LENGTH}}={0,2}` +
    `(?:\\r?\\n[A-Za-z\\d+/]{20,80}={0,2}(?=\\r?$)){0,200}`,
  "gm",
);
const AFTER_HEADER = /(?<=KEY-{5}\r?\n)/y;

/** Keys with neither header nor footer, as a variable or `grep -v -- -----` has them. */
export function findBareKeys(text: string): Finding[] {
  // Under a header that is no private key's, such as Go's "TESTING KEY", it is meant to be seen.
  const isBare = ({ index }: RegExpExecArray): boolean => !execAt(AFTER_HEADER, text, index);
  return [...text.matchAll(BARE_KEY)].filter(isBare).map(({ index, 0: material }) => (
    { kind: "private key", start: index, end: index + material.length }
  ));
}

/** The end of a key whose header was cut off, as `tail` prints it. */
function headlessKey(text: string, firstHeader: number): Span | undefined {
  const footer = execAt(KEY_FOOTER, text, 0);
  if (!footer || footer.index > Math.min(firstHeader, MAX_KEY_LENGTH)) return undefined;
  const block = text.slice(0, footer.index - footer.groups!.lead!.length);
  const material = materialIn(block, false);
  return material && block.length - material.end <= MAX_GAP_LENGTH ? material : undefined;
}

function blanked(text: string, pattern: RegExp): string {
  return text.replace(pattern, (match) => " ".repeat(match.length));
}

function materialIn(shown: string, closed: boolean): Span | undefined {
  const block = blanked(shown, VIEWER_PREFIX);
  const lead = blanked(block.slice(0, MAX_LEAD_LENGTH), ARMOUR_HEADER);
  const first = lead.matchAll(LONG_LINE).find(([line]) => isKeyMaterial(line));
  if (!first) return undefined;
  let end = first.index;
  // Whatever parts the lines, a key runs to its footer. One that was cut ends with its last line.
  for (let line = execAt(KEY_LINE, block, end); line; line = execAt(KEY_LINE, block, end)) {
    if (!closed && line.index - end > MAX_GAP_LENGTH) break;
    end = line.index + line[0].length;
  }
  return { start: first.index, end };
}

/** OpenSSH's keys start with a fixed line, mostly of zero bytes. */
function isKeyMaterial(line: string): boolean {
  return line.includes("b3BlbnNzaC1rZXk") || isRandom(line);
}
