import picocolors from "picocolors";
import { maskJson, maskSecrets } from "../secrets/mask.ts";
import { writeAll } from "../system/files.ts";

/** All control characters but tab and line feed, and those that reverse the order of text. */
// deno-lint-ignore no-control-regex
const CONTROL_CHARACTERS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

export const color = picocolors.createColors(!Deno.noColor && Deno.stdout.isTerminal());

/** Someone else's text, with its credentials masked and its control characters made visible. */
export function printable(text: string): string {
  return printableUnmasked(maskSecrets(text));
}

/**
 * Someone else's text, with control characters made visible so that it cannot drive the terminal.
 * It is for code under review, where a mask could hide a command, and for values asked for.
 */
export function printableUnmasked(text: string): string {
  return text.replace(CONTROL_CHARACTERS, (character) => {
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
}

export function print(...lines: string[]): void {
  writeAll(Deno.stdout, lines.map((line) => `${line}\n`).join(""));
}

export function printError(line: string): void {
  writeAll(Deno.stderr, `${printable(line)}\n`);
}

/** Prints JSON with its credentials masked. Its control characters read the same when escaped. */
export function printJson(data: unknown, { unmasked = false } = {}): void {
  print(printableUnmasked(JSON.stringify(unmasked ? data : maskJson(data))));
}

/** Prints `data` as JSON under `--json`, and otherwise the lines that `render` gives. */
export function report(
  data: unknown,
  { json, unmasked }: { json?: boolean; unmasked?: boolean },
  render: () => string[],
): void {
  if (json) printJson(data, { unmasked });
  else print(...render());
}

/** Aligns rows of plain text under a bold first row. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const cells = rows.map((row) => row.map((cell) => printable(cell).replace(/\s*\n\s*/g, " ")));
  const widths = cells[0]?.map((_, at) =>
    cells.reduce((width, row) => Math.max(width, row[at]?.length ?? 0), 0)
  );
  const lines = cells.map((row) =>
    row.map((cell, at) => cell.padEnd(widths?.[at] ?? 0)).join("  ").trimEnd()
  );
  return lines.map((line, at) => at === 0 ? color.bold(line) : line);
}

/** Cuts text to `most` characters. It masks credentials first, since a part is not recognised. */
export function shortened(whole: string, most: number): string {
  const text = whole.length > most ? maskSecrets(whole) : whole;
  return text.length > most ? `${text.slice(0, most - 3)}...` : text;
}

export function shortenHome(path: string, home: string): string {
  return path === home || path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}

/** Asks the user for a yes or a no. With no terminal, the answer is no. */
export function askUser(question: string): boolean {
  return Deno.stdin.isTerminal() && confirm(question);
}

/** "1 call", "2,000 calls". */
export function counted(count: number, noun: string): string {
  const digits = String(count).replace(/\B(?=(\d{3})+$)/g, ",");
  return `${digits} ${noun}${count === 1 ? "" : "s"}`;
}
