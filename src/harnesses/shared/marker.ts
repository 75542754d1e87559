import { sha256 } from "../../system/hash.ts";

/**
 * The version of the wiring's format, not of the program: Codex stops trusting a stanza whose text
 * changes.
 */
const FORMAT = "1";
const BODY = String.raw`hooks/[0-9A-Za-z][0-9A-Za-z.+-]*/[0-9a-f]{12}`;

/** The marker leads the command, in whichever way its shell allows. The last form is the oldest. */
const MARKED_COMMAND = new RegExp(
  `^(?:NXT=(${BODY}) |<# NXT=(${BODY}) #> |set NXT=(${BODY})& |NXTHOOKS_MANAGED=1 )`,
  "m",
);
const MARKED_FILE = new RegExp(String.raw`^(?:\W{1,4} )?(?:nxt:)?(${BODY})\r?(?:\n|$)`);

export interface Marked {
  /** `hooks/<version>/<sha12>`; empty in the oldest form. */
  readonly marker: string;
  /** The text that the marker vouches for. */
  readonly payload: string;
}

export async function markerFor(payload: string): Promise<string> {
  return `hooks/${FORMAT}/${(await sha256(payload)).slice(0, 12)}`;
}

/** The Python NxtHooks put its dotted version where we put the format's number. */
export function isNativeMarker(recorded: string): boolean {
  return /^nxt:hooks\/\d+\//.test(recorded);
}

/** The first line of `text` that is a command of ours. */
export function findMarkedCommand(text: string): Marked | undefined {
  const match = MARKED_COMMAND.exec(text);
  if (!match) return undefined;
  const [payload = ""] = text.slice(match.index + match[0].length).split(/\r?\n/);
  return { marker: match[1] ?? match[2] ?? match[3] ?? "", payload };
}

export function isOurCommand(command: unknown): command is string {
  return typeof command === "string" && MARKED_COMMAND.exec(command)?.index === 0;
}

/** A file whose first line is our marker, bare or in a comment. */
export function parseMarkedFile(text: string): Marked | undefined {
  const match = MARKED_FILE.exec(text);
  return match ? { marker: match[1]!, payload: text.slice(match[0].length) } : undefined;
}

/** Whether the text is as some version of nxthooks wrote it. */
export async function isUntouched({ marker, payload }: Marked): Promise<boolean> {
  return marker.endsWith(`/${(await sha256(payload)).slice(0, 12)}`);
}
