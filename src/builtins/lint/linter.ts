/** A problem in one file. */
export interface LintFinding {
  /** From 1. In a notebook, counted within `cell`. */
  readonly line: number;
  readonly cell?: number;
  readonly code: string;
  readonly message: string;
}

export interface LintInput {
  readonly path: string;
  readonly text: string;
  /** The file on disk holds something else, as when a change is partly staged. */
  readonly differs?: boolean;
}

interface Row {
  readonly name: string;
  readonly extensions: readonly string[];
  /** For a file with no extension. */
  readonly shebang?: RegExp;
  /** Codes for a name that nothing uses yet, which the next edit may well mend. */
  readonly unused?: RegExp;
  /** Codes for a file that does not parse, which hides its other findings. */
  readonly fatal: RegExp;
  readonly maxBytes?: number;
}

/** A program on PATH, called `name`, that prints JSON and exits with 0 or 1. */
export interface Program extends Row {
  /** The files' paths follow these. */
  readonly args: readonly string[];
  /** Arguments that lint stdin as if it were at `path`. Without them, a copy is linted. */
  readonly stdin?: (path: string) => string[];
  /** For a second try, since a project's config may be meant for another version of it. */
  readonly withoutConfig?: string;
  /** Files that it needs in its working directory. */
  readonly needs?: Readonly<Record<string, string>>;
  readonly read: (report: unknown) => (LintFinding & { readonly file: string })[];
}

/** A parser of ours. */
export interface Parser extends Row {
  readonly load: () => Promise<{ check(source: LintInput): LintFinding[] }>;
}

export type Linter = Program | Parser;

/** `a.py:3 F821 Undefined name x`, with the file named as the caller likes. */
export function describeFinding(file: string, { cell, line, code, message }: LintFinding): string {
  return `${file}:${cell === undefined ? "" : `cell ${cell}:`}${line} ${code} ${
    message.replace(/\s+/g, " ")
  }`;
}

export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}
