// Programs whose output can be known, so that it can be followed into a pipe or a substitution.
import { basename, dirname } from "../../core/paths.ts";
import { type Handler, HERE, type Invocation } from "../invocation.ts";
import { folderValue } from "../paths.ts";
import { applyOperands } from "../roles.ts";
import {
  concat,
  EMPTY,
  isKnown,
  isPlain,
  joinWith,
  temporary,
  unknown,
  type Value,
  withWildcards,
} from "../value.ts";

const NEWLINE: Value = { text: "\n" };
const ESCAPE = /\\(?:x([\da-f]{1,2})|(0?[0-7]{1,3})|([nrt\\]))/gi;
const CONVERSION = /(%[-+ #0-9.]*[a-z%])/i;

function unescape(text: string): string {
  return text.replace(ESCAPE, (all, hex?: string, octal?: string, letter?: string) => {
    if (letter) return { n: "\n", r: "\r", t: "\t", "\\": "\\" }[letter] ?? all;
    return String.fromCharCode(hex ? parseInt(hex, 16) : parseInt(octal!, 8));
  });
}

function line(value: Value): Value {
  return value.found ? value : concat([value, NEWLINE]);
}

function echo(run: Invocation): void {
  const start = run.words.findIndex(({ text }) => !/^-[neE]+$/.test(text));
  const flags = run.words.slice(0, start < 0 ? undefined : start).map(({ text }) => text).join("");
  const printed = joinWith(start < 0 ? [] : run.words.slice(start), " ");
  const text = flags.includes("e") && isPlain(printed) ? { text: unescape(printed.text) } : printed;
  run.output = flags.includes("n") ? text : line(text);
}

function printf(run: Invocation): void {
  const [format, ...values] = run.operands;
  if (!format || !isKnown(format)) return;
  const parts = format.text.split(CONVERSION);
  const pieces: Value[] = [];
  let used = 0;
  do {
    run.context.reading.spend(parts.length / 10, format.text.length);
    for (const [at, part] of parts.entries()) {
      if (at % 2 === 0) pieces.push({ text: unescape(part) });
      else if (part === "%%") pieces.push({ text: "%" });
      // Any other conversion may change the text.
      else pieces.push({ ...values[used++] ?? EMPTY, ...(part !== "%s" && { others: [] }) });
    }
  } while (used > 0 && used < values.length);
  const [name] = run.values("-v");
  const output = concat(pieces);
  if (name) run.context.scope.set(name.text, [output]);
  run.output = name ? EMPTY : output;
}

function cat(run: Invocation): void {
  applyOperands(run);
  const inputs = run.operands.length > 0 ? run.operands : [{ text: "-" }];
  const contents = inputs.map((file) => run.contentOf(file));
  const isWhole = run.args.flags.length === 0 && contents.every((it) => it !== undefined);
  if (isWhole) run.output = concat(contents);
}

/** Lines that pass a filter are some of those that came in. */
export function filter(run: Invocation): void {
  applyOperands(run);
  const found = run.context.stdin?.found;
  if (found && run.effects.length === 0) {
    run.output = { ...unknown(""), found: found.map((it) => ({ ...it, partial: true })) };
  }
}

function base64(run: Invocation): void {
  applyOperands(run);
  const input = run.contentOf(run.operands[0] ?? { text: "-" });
  const text = input && isPlain(input) && run.has("--decode")
    ? decodeBase64(input.text)
    : undefined;
  if (text !== undefined) run.output = { text };
}

export function decodeBase64(text: string, encoding = "utf-8"): string | undefined {
  try {
    return new TextDecoder(encoding).decode(Uint8Array.from(atob(text), (it) => it.charCodeAt(0)));
  } catch {
    return undefined;
  }
}

/** Prints a function of its one operand. */
function ofOperand(change: (text: string, run: Invocation) => string | undefined): Handler {
  return (run) => {
    const [first] = [...run.values("-Path"), ...run.operands];
    const text = first && isPlain(first) ? change(first.text, run) : undefined;
    if (text !== undefined) {
      run.output = line({ text, others: run.words.length > 1 ? [] : undefined });
    }
  };
}

/** `ls` prints names, which are paths only for the current folder, a wildcard or a file. */
function list(run: Invocation): void {
  const [first = HERE, second] = run.operands;
  const { reading } = run.context;
  const path = run.pathOf(first);
  const isFile = path !== undefined && !reading.isFolder(path) && reading.exists(path);
  if (second || (first !== HERE && !first.pattern && !isFile)) return;
  const all = run.has("--all", "--almost-all") ? ["*", ".*"] : ["*"];
  const roots = first === HERE ? all.map(withWildcards) : [first];
  const found = roots.map((root) => ({ root: run.anchor(root), isFlat: true as const }));
  run.output = { ...unknown(""), found };
}

export const OUTPUT: Readonly<Record<string, Handler>> = {
  echo,
  printf,
  cat,
  filter,
  base64,
  list,
  tee(run) {
    applyOperands(run);
    run.output = run.context.stdin;
  },
  pwd(run) {
    run.output = line(folderValue(run.folder));
  },
  mktemp(run) {
    run.output = temporary("");
  },
  which: ofOperand((name) => name.includes("/") ? name : `/usr/bin/${name}`),
  dirname: ofOperand((path) => dirname(path)),
  basename: ofOperand((path, { operands }) => basename(path, operands[1]?.text)),
  realpath(run) {
    const [first] = [...run.values("-Path"), ...run.operands];
    const isResolving = run.command.program !== "readlink" || run.has("--canonicalize");
    const path = first && isResolving && isPlain(first) ? run.pathOf(first) : undefined;
    // A link on the way would make it another path.
    if (path) run.output = line({ text: path, others: [] });
  },
};
