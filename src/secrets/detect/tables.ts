// Random values in a table's column whose heading is a credential's name, as a database client,
// a CSV file or a cloud's command prints them.
import type { Finding } from "./finding.ts";
import { isIdUnder, namesOnlyCredential } from "./names.ts";
import { LINE_PREFIX } from "./prefilter.ts";
import { isDrawn } from "./values.ts";

const MAX_HEADING_LENGTH = 1000;
/** Aligned code looks like a table, and its short names look random. */
const MIN_VALUE_LENGTH = 12;
const NAME_CUE = /key|tok|secret|pass|pwd|value/i;
/** A heading has only names, and what parts them. Code has brackets and operators too. */
const ONLY_NAMES = /^[\w\s,;|│"#.-]+$/;
/** A line that is drawn between rows, or above a table. */
const RULE = /^[\s|+:=\u2500-\u257f-]+$/;
/** Vault prints a secret's data under this title, with names that the user chose. */
const VAULT_TITLE = /^=+ Data =+$/;
/** The first row of such data, where Vault's older engine prints no title. */
const VAULT_ROW = "\nrefresh_interval ";
/** A dump of PostgreSQL lists the names, and then has rows with tabs in them. */
const COPY_HEADING = /^COPY \S+ \((.+)\) FROM stdin;\r?$/;
const VIEWER_PREFIX = new RegExp(`^(?:${LINE_PREFIX.source})`);

/** The ways to part cells. The first that a heading has is the table's. */
const SEPARATORS = [/[|│]/g, /\t/g, /,/g, /;/g, / {2,}/g];
const ALIGNED = SEPARATORS.at(-1);

interface Cell {
  readonly value: string;
  /** Where the value starts in its line. */
  readonly start: number;
}

interface Table {
  readonly separator: RegExp;
  readonly width: number;
  /** The headings of credentials, each with its place among the cells. */
  readonly columns: readonly (Cell & { readonly index: number })[];
}

export function findInColumns(text: string): Finding[] {
  const findings: Finding[] = [];
  let table: Table | undefined;
  let isPrefixed = false;
  let isVault = text.includes(VAULT_ROW);
  let offset = 0;
  for (const shown of text.split("\n")) {
    const unprefixed = shown.replace(VIEWER_PREFIX, "");
    // A row's id looks like a line number, so the heading tells whether lines have a prefix.
    const line: string = table && !isPrefixed ? shown : unprefixed;
    const lineStart = offset + shown.length - line.length;
    offset += shown.length + 1;
    if (line.trim() !== "" && RULE.test(line)) continue;

    const cells = table ? cellsOf(line, table.separator) : [];
    if (table && isRowOf(table, cells)) {
      for (const { value, start } of credentialsIn(cells, table)) {
        const at = lineStart + start;
        findings.push({ kind: "secret value", start: at, end: at + value.length });
      }
    } else {
      const heading = COPY_HEADING.exec(unprefixed)?.[1]?.replaceAll(", ", "\t") ?? unprefixed;
      table = tableUnder(heading, { isVault });
      isPrefixed = unprefixed !== shown;
      isVault = VAULT_TITLE.test(unprefixed.trim());
    }
  }
  return findings;
}

function tableUnder(line: string, { isVault }: { isVault: boolean }): Table | undefined {
  if (line.length > MAX_HEADING_LENGTH || !NAME_CUE.test(line) || !ONLY_NAMES.test(line)) {
    return undefined;
  }
  const separator = SEPARATORS.find((pattern) => line.trim().search(pattern) >= 0);
  if (!separator) return undefined;
  const cells = cellsOf(line, separator);
  // A list or a declaration in code ends so. A value or a sentence is no heading either.
  const isCode = /[,;]\s*$/.test(line);
  if (isCode || cells.some(({ value }) => /\d{3}|(?: \S+){3}/.test(value))) return undefined;
  const columns = cells.map((cell, index) => ({ ...cell, index }))
    .filter(({ value }) => namesOnlyCredential(value) || (isVault && value === "Value"));
  return columns.length > 0 ? { separator, width: cells.length, columns } : undefined;
}

/** In a table that spaces align, an empty cell cannot be counted. */
function isRowOf({ separator, width }: Table, cells: readonly Cell[]): boolean {
  return separator === ALIGNED ? cells.length > 1 : cells.length === width;
}

function credentialsIn(cells: readonly Cell[], { separator, columns }: Table): Cell[] {
  const byStart = new Map(cells.map((cell) => [cell.start, cell]));
  return columns.flatMap(({ index, start, value: name }) => {
    const cell = separator === ALIGNED ? byStart.get(start) : cells[index];
    return cell && isCredentialIn(name, cell.value) ? [cell] : [];
  });
}

/** Whether a value is a credential, in a column that has a credential's name. */
export function isCredentialIn(column: string, value: string): boolean {
  return value.length >= MIN_VALUE_LENGTH && !/\s/.test(value) &&
    !isIdUnder({ name: column, gap: "" }, value) &&
    isDrawn(value);
}

/** The cells of a line, less their padding and quotes. A separator inside quotes is text. */
function cellsOf(line: string, separator: RegExp): Cell[] {
  const unquoted = line.replace(/"[^"]*"/g, (quoted) => "x".repeat(quoted.length));
  const cells: Cell[] = [];
  let from = 0;
  for (const match of [...unquoted.matchAll(separator), undefined]) {
    const padded = line.slice(from, match?.index);
    const value = padded.trim().replace(/^"(.*)"$/, "$1");
    cells.push({ value, start: from + padded.indexOf(value) });
    if (match) from = match.index + match[0].length;
  }
  return cells;
}
