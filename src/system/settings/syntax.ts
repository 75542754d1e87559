/** "loose-json" may have comments and trailing commas. It is only read, never edited. */
export type Syntax = "json" | "jsonc" | "loose-json" | "yaml" | "toml";

/** Keys and list positions, from the top of a document down. */
export type KeyPath = readonly (string | number)[];

/** Changes one value in a document's text, and no other byte. */
export interface Splicer {
  /** Throws an error that names the line. A blank document is `{}`. */
  parse(text: string): unknown;
  /** Adds a last item to the list at `path`, or with `key` a last member to the table there. */
  append(text: string, path: KeyPath, addition: { key?: string; value: unknown }): string;
  replace(text: string, path: KeyPath, value: unknown): string;
  /** The exact inverse of `append`, where the list or table held something before. */
  remove(text: string, path: KeyPath): string;
  /** Whether removing the emptied list or table at `path` would take a comment with it. */
  holdsComment(text: string, path: KeyPath): boolean;
}

export function lineEnding(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

export function splice(
  text: string,
  [start, end]: readonly [number, number],
  inserted = "",
): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}
