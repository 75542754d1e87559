// GNU parallel gives its command to a shell, once for each way to take an item from each list.
import { quoteForShell } from "../../core/quote.ts";
import type { Invocation } from "../invocation.ts";
import { isPlain, itemsOf, joinWith, replaceIn, type Value } from "../value.ts";
import { itemsFor, MAX_ITEMS } from "./find.ts";

/** `{1}`, `{2}` and so on stand for the items of so many lists or columns. */
const MAX_NUMBERED = 9;

export function parallel(run: Invocation): void {
  if (run.args.rest.length === 0 && !run.context.stdin && !run.has("--arg-file")) return;
  const { words, lists } = splitAtLists(run);
  const marker = run.values("-I")[0]?.text ?? "{}";
  const numbered = Array.from({ length: MAX_NUMBERED }, (_, at) => `{${at + 1}}`);
  const isMarked = words.some(({ text }) => [marker, ...numbered].some((it) => text.includes(it)));
  const template = isMarked ? words : [...words, { text: marker }];
  const fill = (word: Value, items: readonly Value[]): Value =>
    items.slice(0, MAX_NUMBERED).reduce(
      (filled, item, at) => replaceIn(filled, numbered[at]!, item),
      replaceIn(word, marker, joinWith(items, " ")),
    );
  // Items that start the command are commands themselves, and are not quoted.
  const itemsAreCommands = [marker, ...numbered].includes(template[0]!.text);
  // The shell splits a quoted word again, but whoever wrote it meant it to stay whole, as with -q.
  const hasQuotedWord = words.length > 1 && words.some(({ text }) => /\s/.test(text));
  for (const word of words) run.handedOn.add(word);
  for (const combination of combinationsOf(lists.slice(0, MAX_ITEMS))) {
    const items = combination.flatMap((item) => columnsOf(item, run));
    if (hasQuotedWord) {
      const whole = isMarked ? words.map((word) => fill(word, items)) : [...words, ...items];
      run.start(whole, { stdin: undefined, pipedFrom: undefined });
    }
    if (hasQuotedWord && run.has("--quote")) continue;
    const line = joinWith(template, " ");
    run.startShell(fill(line, itemsAreCommands ? items : items.map(quoted)));
    if (!itemsAreCommands && items.some(holdsFlag)) run.startShell(fill(line, items.map(asWords)));
  }
}

/** Items follow `:::`, and files of items follow `::::`. With neither, they are its input. */
function splitAtLists(run: Invocation): { words: Value[]; lists: Value[][] } {
  const beforeItems = run.values("--arg-sep")[0]?.text ?? ":::";
  const beforeFiles = run.values("--arg-file-sep")[0]?.text ?? "::::";
  const words: Value[] = [];
  const lists: Value[][] = [];
  let separator: string | undefined;
  for (const word of run.args.rest) {
    const text = word.text.replace(/\+$/, "");
    if (text === beforeItems || text === beforeFiles) {
      separator = text;
      if (text === beforeItems) lists.push([]);
    } else if (separator === beforeFiles) lists.push(itemsFor(run, /\n/, word));
    else (lists.at(-1) ?? words).push(word);
  }
  const filled = lists.filter((list) => list.length > 0);
  return { words, lists: separator ? filled : [itemsFor(run, /\n/)] };
}

/** Where there are too many, each item still stands in one. */
function combinationsOf(lists: readonly Value[][]): Value[][] {
  if (lists.reduce((count, list) => count * list.length, 1) > MAX_ITEMS) {
    const length = lists.reduce((most, list) => Math.max(most, list.length), 0);
    return Array.from(
      { length },
      (_, at) => lists.map((list) => list[at % list.length]!),
    );
  }
  return lists.reduce<Value[][]>(
    (starts, list) => starts.flatMap((start) => list.map((item) => [...start, item])),
    [[]],
  );
}

/** The separator is a regular expression, of which only plain text and `\t` are followed. */
function columnsOf(item: Value, run: Invocation): Value[] {
  const separator = run.values("--colsep")[0]?.text.replace("\\t", "\t").replace(/^\\/, "");
  return separator ? itemsOf(item, separator) : [item];
}

function quoted(item: Value): Value {
  return isPlain(item) ? { text: quoteForShell(item.text) } : item;
}

/** An item with a flag in it, such as `reset --hard`, may be meant as several words. */
function holdsFlag(item: Value): boolean {
  return isPlain(item) && /\s--?\w/.test(item.text);
}

function asWords(item: Value): Value {
  return joinWith(itemsOf(item, /\s+/).map(quoted), " ");
}
