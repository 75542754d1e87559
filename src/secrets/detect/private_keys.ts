import { execAt, type Finding } from "./finding.ts";
import { isRandom } from "./values.ts";

const HEADER = /PRIVATE KEY(?<=-{4} ?BEGIN [A-Z0-9 ]{11,35})(?: BLOCK)? ?-{4}|Private-Lines: \d/g;
/** Before the first line of the key may come armour headers, quotes, escapes and a viewer's line numbers. */
const FIRST_LINE = /(?<!\\)[A-Za-z0-9+/]{20}/;
/** A long line, or the short one before the footer. A number there is a viewer's line number. */
const BASE64 =
  /(?<!\\)[A-Za-z0-9+/]{20,}={0,2}|(?<=[\s"'→:]|\\n)(?!\d+\b)[A-Za-z0-9+/]{2,19}={0,2}(?=(?:\\[nr]|[^A-Za-z]){1,60}$)/g;
const ARMOUR_HEADER = /(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,120}/g;
const FOOTER = /-{4} ?END|Private-MAC/;
const MAX_LEAD_LENGTH = 400;
const MAX_GAP_LENGTH = 120;
const MAX_KEY_LENGTH = 16_384;

/** The finding is the key's material. A header with none after it is code that handles keys. */
export function findPrivateKeys(text: string): Finding[] {
  const findings: Finding[] = [];
  if (!text.includes("PRIVATE KEY") && !text.includes("Private-Lines")) return findings;
  for (let header = execAt(HEADER, text, 0), next; header; header = next) {
    const from = header.index + header[0].length;
    next = execAt(HEADER, text, from);
    const block = text.slice(from, Math.min(from + MAX_KEY_LENGTH, next?.index ?? Infinity));
    const footer = block.search(FOOTER);
    const material = materialIn(footer < 0 ? block : block.slice(0, footer), footer >= 0);
    if (material) {
      findings.push({
        kind: "private key",
        start: from + material.start,
        end: from + material.end,
      });
    }
  }
  return findings;
}

function materialIn(block: string, closed: boolean): { start: number; end: number } | undefined {
  const lead = block.slice(0, MAX_LEAD_LENGTH).replace(
    ARMOUR_HEADER,
    (line) => " ".repeat(line.length),
  );
  const start = lead.search(FIRST_LINE);
  if (start < 0) return undefined;
  let end = start + execAt(BASE64, block, start)![0].length;
  if (!isKeyMaterial(block.slice(start, end))) return undefined;
  // Whatever parts the lines, a key runs to its footer. One that was cut short ends with its last long line.
  for (let line; (line = execAt(BASE64, block, end));) {
    if (!closed && line.index - end > MAX_GAP_LENGTH) break;
    end = line.index + line[0].length;
  }
  return { start, end };
}

/** OpenSSH's keys start with a fixed line, mostly of zero bytes. */
function isKeyMaterial(line: string): boolean {
  return line.startsWith("b3BlbnNzaC1rZXk") || isRandom(line);
}
