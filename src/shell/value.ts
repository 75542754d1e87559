// A word, a variable's content or a command's output, as far as it can be known before it runs.
import { escapeWildcards } from "../core/wildcards.ts";
import { MAX_SOURCES } from "./limits.ts";

export interface Value {
  /** What is not known stands here as it was written. */
  readonly text: string;
  /** Present when a part is not known: the text before that part. */
  readonly prefix?: string;
  /** Present when it has wildcards: the text, with a backslash before each quoted special. */
  readonly pattern?: string;
  /** A path that `mktemp` made, or one below it. */
  readonly temporary?: true;
  /** It stands for each path that a search such as `find` gives. */
  readonly found?: readonly Found[];
  /** It stands for each item that `xargs` or `parallel` takes from input that is not known. */
  readonly isItem?: true;
  /** Present when it depends on a condition: what else it is known that it may be. */
  readonly others?: readonly Value[];
  /** The indexes of the commands whose output is in it. */
  readonly from?: readonly number[];
  /** What it was joined from, when that is more than plain text. */
  readonly pieces?: readonly Value[];
  /** For `<(command)`, what that file holds. */
  readonly content?: Value;
  /** Where a word stands in the call's own text. */
  readonly span?: readonly [start: number, end: number];
}

export interface Found {
  /** An absolute path, which may have wildcards or unknown parts. */
  readonly root: Value;
  readonly glob?: string;
  readonly partial?: true;
  /** It leaves out only what lies below the paths that it gives, which `rm -r` reaches anyway. */
  readonly stopsEarly?: true;
  /** It gives the root itself, and nothing below it. */
  readonly isFlat?: true;
}

export const EMPTY: Value = { text: "" };

export function unknown(text: string, from?: readonly number[]): Value {
  return { text, prefix: "", from };
}

export function temporary(text: string): Value {
  return { text, prefix: "", temporary: true };
}

export function isKnown(value: Value): boolean {
  return value.prefix === undefined;
}

/** Whether the text is all that there is to it. */
export function isPlain(value: Value): boolean {
  return isKnown(value) && value.pattern === undefined && !value.others;
}

/** Unquoted text, in which wildcards count. */
export function withWildcards(text: string): Value {
  return /[*?[]/.test(text) ? { text, pattern: text } : { text };
}

/** Past the limit the middle goes, since both the origin and the nearest command matter. */
export function mergeSources(lists: readonly (readonly number[] | undefined)[]): number[] {
  const merged = [...new Set(lists.flatMap((list) => list ?? []))].sort((a, b) => a - b);
  if (merged.length > MAX_SOURCES) merged.splice(MAX_SOURCES / 2, merged.length - MAX_SOURCES);
  return merged;
}

export function concat(values: readonly Value[]): Value {
  const pieces = values.filter((value) => value.text !== "" || !isPlain(value) || value.from);
  if (pieces.length <= 1) return pieces[0] ?? EMPTY;
  const text = pieces.map((piece) => piece.text).join("");
  if (pieces.every((piece) => isPlain(piece) && !piece.from)) return { text };
  const known = pieces.findIndex((piece) => !isKnown(piece));
  const start = pieces.slice(0, known).map((piece) => piece.text).join("");
  const staysTemporary = pieces[0]!.temporary && !/(^|[/\\])\.\.([/\\]|$)/.test(text);
  return {
    text,
    pieces,
    prefix: known < 0 ? undefined : start + pieces[known]!.prefix,
    pattern: pieces.some((piece) => piece.pattern !== undefined)
      ? pieces.map((piece) => piece.pattern ?? escapeWildcards(piece.text)).join("")
      : undefined,
    temporary: staysTemporary ? true : undefined,
    others: othersOf(pieces),
    from: mergeSources(pieces.map((piece) => piece.from)),
  };
}

/** The first other value of every piece goes together, then the second, and so on. */
function othersOf(pieces: readonly Value[]): Value[] | undefined {
  if (!pieces.some((piece) => piece.others)) return undefined;
  const length = pieces.reduce((most, piece) => Math.max(most, piece.others?.length ?? 0), 0);
  return Array.from(
    { length },
    (_, at) => concat(pieces.map((piece) => piece.others?.[at] ?? { ...piece, others: undefined })),
  );
}

export function joinWith(values: readonly Value[], separator: string): Value {
  return concat(values.flatMap((value, at) => at > 0 ? [{ text: separator }, value] : [value]));
}

/** A part of a value by its place in `text`. An unknown piece is kept whole or not at all. */
export function slice(value: Value, start: number, end = value.text.length): Value {
  if (start <= 0 && end >= value.text.length) return value;
  if (!value.pieces) {
    if (!isKnown(value)) return value;
    const text = value.text.slice(Math.max(start, 0), end);
    const others = value.others && [];
    return { ...(value.pattern ? withWildcards(text) : { text }), from: value.from, others };
  }
  let offset = 0;
  return concat(value.pieces.flatMap((piece) => {
    const at = offset;
    offset += piece.text.length;
    const isOutside = at >= end || (offset <= start && piece.text !== "");
    return isOutside ? [] : [slice(piece, start - at, end - at)];
  }));
}

/** The value with each `marker` in its text replaced, as `find` does with `{}`. */
export function replaceIn(value: Value, marker: string, replacement: Value): Value {
  if (value.pieces) return concat(value.pieces.map((it) => replaceIn(it, marker, replacement)));
  if (!isKnown(value) || marker === "" || !value.text.includes(marker)) return value;
  const parts = value.text.split(marker);
  return concat(parts.flatMap((text, at) => at > 0 ? [replacement, { text }] : [{ text }]));
}

/** Splits `NAME=value`. */
export function asAssignment(word: Value): [name: string, value: Value] | undefined {
  const name = /^([A-Za-z_]\w*)=/.exec(word.prefix ?? word.text)?.[1];
  return name === undefined ? undefined : [name, slice(word, name.length + 1)];
}

/** The items in a command's output. What is not known stays one item. */
export function itemsOf(output: Value, separator: RegExp | string): Value[] {
  if (!isKnown(output)) return [output];
  const texts = output.text.split(separator).filter(Boolean);
  return texts.map((text) => ({
    ...(output.pattern ? withWildcards(text) : { text }),
    from: output.from,
    others: output.others && [],
  }));
}
