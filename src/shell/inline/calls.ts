// Finds the plain calls in an inline program that run a command, or delete, write or read a file.
import { lookUp } from "../../core/json.ts";
import type { Invocation } from "../invocation.ts";
import { type CallKind, INLINE, type InlineLanguage } from "../table/inline.ts";
import { rowOf } from "../table/mod.ts";
import { isKnown, slice, unknown, type Value } from "../value.ts";
import { Evaluator, type Expression } from "./expressions.ts";
import { type Token, tokenize } from "./tokens.ts";

interface InlineCall {
  readonly callKind: CallKind;
  readonly args: readonly Expression[];
  /** The tokens of its arguments, where named ones can be looked for. */
  readonly tokens: readonly Token[];
}

const MAX_ARGUMENT_TOKENS = 60;

export function readCalls(run: Invocation, name: string, code: string): void {
  run.traits.add("unknown");
  const language = lookUp(INLINE, name);
  if (!language) return;
  const { reading } = run.context;
  reading.spend(0, code.length);
  const tokens = tokenize(code, language, reading);
  const evaluator = new Evaluator(tokens, reading.place.home);
  const [functions, methods] = [finder(language.calls), finder(language.methods ?? {})];
  const imports = new Map([...importsIn(tokens), ...renamesIn(tokens, functions)]);
  const seen = new Set<"download" | "unknown code">();
  tokens.forEach((token, at) => {
    // Bun and zx run a template that follows `$`.
    const isTemplate = name === "javascript" && token.value && tokens[at - 1]?.text === "$";
    if (token.kind === "command" || isTemplate) run.startShell(token.value!);
    if (token.text === "eval" && tokens[at - 2]?.text === "then") seen.add("unknown code");
    if (token.kind === "string" && name === "awk") readAwkString(run, tokens, at);
    if (token.kind !== "name" || /^(def|function|sub)$/.test(tokens[at - 1]?.text ?? "")) return;
    const next = tokens[at + 1];
    if (next?.text === "=" && tokens[at + 2]?.text !== "=") return assign(evaluator, at);
    if (/^(in|of)$/.test(next?.text ?? "")) return assignEach(evaluator, at);
    const hasBrackets = next?.text === "(";
    if (!hasBrackets && !(language.isPerlLike && next && next.kind !== "sign")) return;
    const start = hasBrackets ? at + 2 : at + 1;
    const callKind = functions(fullName(tokens, at, imports));
    const method = callKind ? undefined : methods(token.text);
    const subject = method && subjectOf(evaluator, at);
    if (!callKind && !subject) return;
    const end = Math.min(next!.closedAt ?? Infinity, start + MAX_ARGUMENT_TOKENS);
    const args = [...subject ? [subject] : [], ...evaluator.list(start)];
    const [inner] = callKind === "evaluate" ? args[0]?.values ?? [] : [];
    if (inner && inner.text.length < code.length) readCalls(run, name, reading.embed(inner));
    if (inner && !isKnown(inner) && !inner.pieces) seen.add("unknown code");
    if (callKind === "download") seen.add("download");
    if (callKind === "evaluate" || callKind === "download") return;
    const call = { callKind: (callKind ?? method)!, args, tokens: tokens.slice(start, end) };
    const { folder } = run;
    const cwd = cwdArgument(evaluator, start, end);
    if (cwd) run.apply("folder", cwd);
    perform(run, call, language);
    if (cwd) run.folder = folder;
  });
  if (seen.has("download") && seen.has("unknown code")) run.command.runsUnread = "download";
}

/** The folder that holds for one call, as in `run(words, cwd="web")`. */
function cwdArgument(evaluator: Evaluator, start: number, end: number): Value | undefined {
  const texts = evaluator.tokens.slice(start, end).map(({ text }) => text);
  const at = texts.findIndex((text, at) => text === "cwd" && /^[=:]$/.test(texts[at + 1] ?? ""));
  return at < 0 ? undefined : evaluator.expression(start + at + 2).values[0];
}

function finder(calls: InlineLanguage["calls"]): (name: string) => CallKind | undefined {
  const patterns = Object.entries(calls).map(([callKind, source]) =>
    [callKind as CallKind, new RegExp(`(?:^|[.:])(?:${source})$`)] as const
  );
  return (name) => patterns.find(([, pattern]) => pattern.test(name))?.[0];
}

/** `require("fs").rm` counts as `fs.rm`. A method of anything else starts with a dot. */
function fullName(tokens: readonly Token[], at: number, imports: Map<string, string>): string {
  const { text } = tokens[at]!;
  if (tokens[at - 1]?.text !== ".") return text.replace(/^\w+/, (it) => imports.get(it) ?? it);
  const isImport = /^(require|__import__)$/.test(tokens[at - 5]?.text ?? "");
  return `${isImport ? tokens[at - 3]?.value?.text : "it"}.${text}`;
}

/** What Python's `import a as b` and `from a import b` make a name stand for. */
function importsIn(tokens: readonly Token[]): Map<string, string> {
  const imports = new Map<string, string>();
  let module: string | undefined;
  tokens.forEach(({ kind, text }, at) => {
    const [before, after] = [tokens[at - 1]?.text, tokens[at + 1]?.text];
    if (text === "import") module = tokens[at - 2]?.text === "from" ? `${before}.` : "";
    else if (text === "\n" || text === ";") module = undefined;
    else if (module !== undefined && kind === "name" && before !== "as") {
      imports.set(after === "as" ? tokens[at + 2]?.text ?? text : text, module + text);
    }
  });
  return imports;
}

/** The new names of known calls, as in `{ execSync: run } = cp` and `run = os.system`. */
function renamesIn(
  tokens: readonly Token[],
  functions: (name: string) => CallKind | undefined,
): [string, string][] {
  return tokens.flatMap(({ kind, text }, at): [string, string][] => {
    const textAt = (offset: number): string => tokens[at + offset]?.text ?? "";
    if (kind !== "name" || !/^[:;,\n]?$/.test(textAt(1)) || !functions(text)) return [];
    if (textAt(1) === ":") return /^[{,]$/.test(textAt(-1)) ? [[textAt(2), text]] : [];
    const equals = textAt(-5) === "require" ? -6 : -1;
    return textAt(equals) === "=" ? [[textAt(equals - 1), text]] : [];
  });
}

/** In awk, a string beside a `|` is a command, and one after `>` or `getline <` is a file. */
function readAwkString(run: Invocation, tokens: readonly Token[], at: number): void {
  const value = tokens[at]!.value!;
  const start = tokens.slice(Math.max(at - MAX_ARGUMENT_TOKENS, 0), at)
    .map(({ text }) => text || "S").join(" ");
  const before = start.slice(start.search(/[^;{}\n]*$/));
  if (/\bprintf?\b.*[^|] \|$/.test(before) || tokens[at + 2]?.text === "getline") {
    run.startShell(value);
    const printed = tokens[at - 2]?.value;
    if (printed && rowOf(value.text).handler === "shell") run.startShell(printed);
  } else if (/\bprintf?\b.*>$/.test(before)) {
    run.apply(before.endsWith("> >") ? "touch" : "write", value);
  } else if (/\bgetline\b.*<$/.test(before)) run.apply("show", value);
}

function assign(evaluator: Evaluator, at: number): void {
  const { tokens, variables } = evaluator;
  // In brackets it names an argument.
  if (/^[(,]$/.test(tokens[at - 1]?.text ?? "")) return;
  const [value] = evaluator.list(at + 2);
  if (value) variables.set(tokens[at]!.text, value);
}

/** In `for name in ["a", "b"]`, the name stands for any of the items. */
function assignEach(evaluator: Evaluator, at: number): void {
  const { tokens, variables } = evaluator;
  if (!/^(for|const|let|var)$/.test(tokens[at - 1]?.text ?? "")) return;
  const { values: [first, ...others], isList, end } = evaluator.expression(at + 2);
  const name = tokens[at]!.text;
  if (first && isList) variables.set(name, { values: [{ ...first, others }], end });
  else variables.delete(name);
}

/** The path before a method's dot: a variable, or an expression that ends just there. */
function subjectOf(evaluator: Evaluator, at: number): Expression | undefined {
  const { tokens, variables } = evaluator;
  const { text } = tokens[at]!;
  if (text.includes(".")) return variables.get(text.slice(0, text.lastIndexOf(".")));
  let subject: Expression | undefined;
  for (let start = at - 2; start >= Math.max(at - MAX_ARGUMENT_TOKENS / 2, 0); start--) {
    const { kind, text, closedAt } = tokens[start]!;
    if (/^[;\n=]$/.test(text) || (closedAt ?? 0) > at) break;
    const isCallBracket = text === "(" && tokens[start - 1]?.kind === "name";
    if (isCallBracket || (kind === "sign" && text !== "(")) continue;
    const found = evaluator.expression(start);
    if (found.end === at - 1) subject = found;
  }
  return subject;
}

function perform(run: Invocation, call: InlineCall, language: InlineLanguage): void {
  const { callKind, args, tokens } = call;
  const [first = unknown("?"), second = unknown("?")] = args.map(({ values }) => values[0]);
  const words = args.slice(0, language.isPerlLike ? undefined : 2).flatMap((arg, at) =>
    at === 0 || arg.isList || language.isPerlLike ? arg.values : []
  );
  if (callKind === "run" && words.length === 1 && !args[0]?.isList) run.startShell(first);
  else if (callKind === "run" || callKind === "run-words") {
    run.start(words.map((word) => ({ ...word })));
  } else if (callKind === "run-argv") run.start(wordsOfArgv(args));
  else if (callKind === "change-folder") run.apply("folder", first);
  else if (callKind === "open") open(run, call);
  else if (callKind === "copy" || callKind === "move") {
    run.apply(
      callKind === "copy" ? "copy" : "delete",
      first,
      callKind === "move" ? { moved: true } : {},
    );
    run.apply("write", second, { from: run.pathOf(first) });
  } else if (callKind.startsWith("delete")) {
    const isTree = callKind === "delete-tree" || tokens.some(({ text }) => text === "recursive");
    const paths = language.isPerlLike && !isTree ? words : [first];
    for (const path of paths) run.apply("delete", path, isTree ? { recursive: true } : {});
  } else run.apply(callKind as "show" | "write" | "touch", first);
}

/** `os.spawn*` takes a mode first. What follows a list of arguments is the environment. */
function wordsOfArgv(args: readonly Expression[]): Value[] {
  const hasMode = /\bP_[A-Z]+$/.test(args[0]?.values[0]?.text ?? "");
  const [program, ...rest] = args.slice(hasMode ? 1 : 0);
  const argv = rest[0]?.isList ? rest[0].values : rest.flatMap(({ values }) => values);
  return [...program?.values ?? [], ...argv.slice(1)].map((word) => ({ ...word }));
}

/** Python and its kin give the path and then the mode. Perl gives a handle, the mode, the path. */
function open(run: Invocation, { args, tokens }: InlineCall): void {
  const values = args.flatMap((arg) => arg.values.slice(0, 1));
  const isPerl = run.command.inline?.language === "perl";
  const perlMode = isPerl ? /^\+?(>>|>|<)?\s*/.exec(values[1]?.text ?? "")![0] : undefined;
  const named = tokens[tokens.findIndex(({ text }) => text === "mode") + 2]?.value;
  const given = tokens.some(({ text }) => text === "mode") ? named : values[1];
  const mode = perlMode ?? (given && isKnown(given) ? given.text : "r");
  const path: Value | undefined = perlMode !== undefined
    ? values[2] ?? (values[1] && slice(values[1], perlMode.length))
    : values[0];
  if (!path) return;
  if (/^(>>|a|r.?\+)/.test(mode)) run.apply("touch", path);
  else run.apply(/^[>wx]/.test(mode) ? "write" : "show", path);
}
