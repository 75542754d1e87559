// Shows files that are about to run, and asks. `trust`, `add` and `update` all do this.
import { createTwoFilesPatch } from "diff";
import {
  type Copy,
  differencesFrom,
  type FileDifference,
  type Files,
} from "../directory/copies.ts";
import { isCode } from "../directory/hook_files.ts";
import { readBytes, toText } from "../system/files.ts";
import { exitWith } from "./command.ts";
import { askUser, color, printable, printableUnmasked } from "./terminal.ts";

export interface ConsentOptions {
  readonly yes?: boolean;
  readonly dryRun?: boolean;
  readonly json?: boolean;
}

export interface ReviewedFile extends FileDifference {
  readonly diff: string;
}

const MAX_DIFF_MS = 2000;

export async function changesBetween(old: Copy | undefined, files: Files): Promise<ReviewedFile[]> {
  return (await differencesFrom(old, files)).map(({ path, kind }) => {
    const before = kind === "added" ? undefined : readBytes(`${old?.copy}/${path}`);
    return { path, kind, diff: diffOf(path, before, files.get(path)?.bytes) };
  });
}

function diffOf(path: string, before?: Uint8Array, after?: Uint8Array): string {
  const old = before ? toText(before) : "";
  const now = after ? toText(after) : "";
  if (isBinary(path, after ? now : old)) return `(binary, ${(after ?? before)?.length} bytes)`;
  const patch = createTwoFilesPatch(path, path, old, now, "", "", { timeout: MAX_DIFF_MS }) ??
    createTwoFilesPatch(path, path, "", now);
  const start = patch.indexOf("\n@@");
  return start < 0 ? "" : patch.slice(start + 1).trimEnd();
}

/** A shell skips a NUL byte, so one must not keep a script from being shown. */
function isBinary(path: string, text: string): boolean {
  if (text.startsWith("#!") || isCode(path)) return false;
  return text.slice(0, 1000).replace(/[^\0\ufffd]/g, "").length > 100;
}

/** Someone else's text on one line, so that it cannot pass for a line of ours. */
export function oneLine(text: string): string {
  return printable(text).replace(/\s*\n\s*/g, " ");
}

export function changeLines(changes: readonly ReviewedFile[]): string[] {
  return changes.flatMap(({ path, kind, diff }) => [
    color.bold(oneLine(`${kind}: ${path}`)),
    // A mask could hide a command from the review.
    printableUnmasked(diff.replaceAll("\r\n", "\n")).split("\n").map(colored).join("\n"),
    "",
  ]);
}

function colored(line: string): string {
  if (line.startsWith("+")) return color.green(line);
  return line.startsWith("-") ? color.red(line) : line;
}

/** Whether to go ahead. A refusal, or nobody to ask, makes the command exit 1. */
export function consents(question: string, { yes, dryRun, json }: ConsentOptions): boolean {
  if (dryRun) return false;
  const agreed = yes === true || (!json && askUser(question));
  if (!agreed) exitWith(1);
  return agreed;
}

/** `outcome`, and how to agree where the user could not be asked. */
export function refusal(outcome: string, { dryRun }: ConsentOptions): string {
  if (dryRun || Deno.stdin.isTerminal()) return outcome;
  return `${outcome} With no terminal to ask at, pass --yes.`;
}
