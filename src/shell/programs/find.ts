// Programs that find files, and those that run a command for each.
import { type Handler, HERE, type Invocation } from "../invocation.ts";
import { type Found, isKnown, itemsOf, replaceIn, unknown, type Value } from "../value.ts";

const STARTS_COMMAND = /^-(exec|execdir|ok|okdir)$/;
const WRITES_FILE = /^-(fprint0?|fprintf|fls)$/;
const BY_NAME = /^-i?(name|path|wholename)$/;
const TAKES_VALUE = new RegExp(
  "^-(x?type|m(in|ax)depth|[acm](time|min)|[ac]?newer\\w*|size|perm|user|group|[ug]id|links|inum|" +
    "i?regex|regextype|i?l?name|i?path|i?wholename|samefile|fstype|printf)$",
);
/** The tests and options that leave out no file. */
const KEEPS_ALL =
  /^(-(mindepth|depth|xdev|mount|print0?|printf|ls|a|and|type f|i?name \*)|[()!])( \d)?$/;
const STOPS_EARLY = /^-(maxdepth \d+|type d|prune)$/;

interface Test {
  readonly name: string;
  readonly value?: Value;
  readonly isNegated: boolean;
}

/** Stands for tests that let only some files through. */
const SOME: Test = { name: "-some", isNegated: false };

/** What the tests so far let through. Between two `-o`, one name stands for all tests. */
function foundBy(tests: readonly Test[], roots: readonly Value[]): Found[] {
  const branches: Test[][] = [[]];
  for (const test of tests) {
    if (test.name !== "-o" && test.name !== "-or") branches.at(-1)!.push(test);
    // In `-name x -prune -o ...`, the tests so far say what is left out.
    else if (branches.at(-1)!.at(-1)?.name === "-prune") branches.splice(0, Infinity, [SOME]);
    else branches.push([]);
  }
  // A negation before a bracket turns every name inside it round.
  const negatesGroup = tests.some(({ name, isNegated }) => name === "(" && isNegated);
  return branches.flatMap((branch) => {
    const narrowing = branch.filter((test) => test.isNegated || !KEEPS_ALL.test(textOf(test)));
    const byName = negatesGroup
      ? undefined
      : narrowing.find(({ name, value, isNegated }) =>
        BY_NAME.test(name) && value && isKnown(value) && !isNegated
      );
    const others = narrowing.filter((test) => test !== byName);
    const isPartial = others.some((test) => test.isNegated || !STOPS_EARLY.test(textOf(test)));
    return roots.map((root) => ({
      root,
      ...(byName && { glob: globOf(byName) }),
      ...(isPartial && { partial: true as const }),
      ...(others.length > 0 && { stopsEarly: true as const }),
    }));
  });
}

function textOf({ name, value }: Test): string {
  return value ? `${name} ${value.text}` : name;
}

/** In `-path`, a star also matches slashes. */
function globOf({ name, value }: Test): string {
  const { text } = value!;
  if (/^-i?name$/.test(name)) return text;
  return `**/${text.replace(/^(\.|\*)?\//, "").replace(/\/\*$/, "/**")}`;
}

function find(run: Invocation): void {
  const words = run.words.filter(({ text }, at) => at > 1 || !/^-([HLPEXdsx]|O\d)$/.test(text));
  if (run.words.some(({ text }) => /^-([LH]|follow)$/.test(text))) run.traits.add("unknown");
  const firstTest = words.findIndex(({ text }) => /^(-.|[(!]$)/.test(text));
  const named = firstTest < 0 ? words : words.slice(0, firstTest);
  const roots = (named.length > 0 ? named : [HERE]).map((root) => run.anchor(root));
  const tests: Test[] = [];
  const each = (): Value => {
    run.context.reading.spend(tests.length * roots.length, 0);
    return { ...unknown("{}"), found: foundBy(tests, roots) };
  };
  run.operands.length = Math.min(run.operands.length, named.length);
  for (let at = named.length; at < words.length; at++) {
    const name = words[at]!.text;
    const isNegated = /^(!|-not)$/.test(words[at - 1]?.text ?? "");
    if (name === "-delete") run.apply("delete", each());
    else if (WRITES_FILE.test(name)) run.apply("write", words[++at] ?? unknown(""));
    else if (STARTS_COMMAND.test(name)) {
      const start = at + 1;
      while (at < words.length && !endsCommand(words, at)) at++;
      startForEach(run, words.slice(start, at), "{}", each());
      if (name.endsWith("dir")) run.traits.add("unknown");
    } else tests.push({ name, isNegated, value: TAKES_VALUE.test(name) ? words[++at] : undefined });
  }
  run.output ??= tests.some(({ name }) => /^-(printf|ls)$/.test(name)) ? undefined : each();
}

function endsCommand(words: readonly Value[], at: number): boolean {
  const { text } = words[at]!;
  return text === ";" || (text === "+" && words[at - 1]?.text === "{}");
}

function startForEach(run: Invocation, words: readonly Value[], marker: string, item: Value): void {
  for (const word of words) run.handedOn.add(word);
  const filled = words.map((word) => replaceIn(word, marker, item));
  run.start(filled, { stdin: undefined, pipedFrom: undefined });
}

function fd(run: Invocation): void {
  const at = run.words.findIndex(({ text }) => /^(-[a-zA-Z]*[xX]|--exec(-batch)?)$/.test(text));
  const command = at < 0 ? [] : run.words.slice(at + 1);
  const [pattern, ...named] = run.operands.slice(0, run.operands.length - command.length);
  const [extension] = run.values("--extension");
  const glob = extension ? `*.${extension.text}` : run.has("--glob") ? pattern?.text : undefined;
  const found = (named.length > 0 ? named : [HERE]).map((root): Found => {
    return { root: run.anchor(root), partial: true, ...(glob && { glob }) };
  });
  const item = { ...unknown("{}"), found };
  if (command.length === 0) run.output = item;
  else if (command.some(({ text }) => text.includes("{}"))) startForEach(run, command, "{}", item);
  else run.start([...command, item]);
}

/** A list longer than this is given to the command as one unknown word. */
export const MAX_ITEMS = 200;

export function itemsFor(
  run: Invocation,
  separator: RegExp,
  file: Value | undefined = run.values("--arg-file")[0],
): Value[] {
  const input = (file ? run.contentOf(file) : run.context.stdin) ?? unknown("");
  const items = itemsOf(input, separator);
  // xargs reads quotes and backslashes in its own way.
  if (isKnown(input) && /['"\\]/.test(input.text)) run.traits.add("unknown");
  if (!isKnown(input)) {
    return [{ ...input, text: input.text || "{}", pieces: undefined, prefix: "", isItem: true }];
  }
  return items.length > MAX_ITEMS ? [{ ...unknown("{}", input.from), others: items }] : items;
}

function xargs(run: Invocation): void {
  const { rest } = run.args;
  const marker = run.values("-I", "-J", "--replace")[0]?.text ?? (run.has("--replace") ? "{}" : "");
  const separator = run.has("--null") ? /\0/ : marker || run.has("--delimiter") ? /\n/ : /\s+/;
  const items = itemsFor(run, separator).map((item) => ({ ...item }));
  const changesGroups = run.has("--max-args", "-L", "--max-lines") && rest.length > 0;
  if (run.has("--delimiter") || (changesGroups && items.length > 1)) run.traits.add("unknown");
  if (rest.length === 0) return;
  if (marker) items.forEach((item) => startForEach(run, rest, marker, item));
  else run.start([...rest, ...items], { stdin: undefined, pipedFrom: undefined });
}

export const FIND: Readonly<Record<string, Handler>> = { find, fd, xargs };
