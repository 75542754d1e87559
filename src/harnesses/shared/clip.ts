import { wellFormedJson } from "../../core/json.ts";
import { toBytes } from "../../system/files.ts";

const MARK = "\n[cut short by nxthooks]";

/** The bytes that a value takes in an answer, escapes included. */
export function jsonSize(value: unknown): number {
  return toBytes(wellFormedJson(value ?? "")).length;
}

/** The text, or as much of its start as takes at most `bytes` in an answer. */
export function clip(text: string, bytes: number): string {
  if (text.length <= bytes && jsonSize(text) <= bytes) return text;
  let kept = "";
  let room = bytes - jsonSize(MARK);
  for (const character of text) {
    room -= jsonSize(character) - '""'.length;
    if (room < 0) break;
    kept += character;
  }
  return kept + MARK;
}
