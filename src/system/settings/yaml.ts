// The yaml library finds the places. Printing its document again would re-fold and re-indent the
// user's text.
import {
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  type Node,
  type Pair,
  parseDocument,
  stringify,
} from "yaml";
import { type KeyPath, lineEnding, lineStart, splice, type Splicer } from "./syntax.ts";

type Item = Node | Pair;
type Collection = Pick<Node, "range"> & { flow?: boolean; items: Item[] };

function nodeAt(text: string, path: KeyPath): unknown {
  const document = parseDocument(text);
  return path.length === 0 ? document.contents : document.getIn(path, true);
}

function collectionAt(text: string, path: KeyPath): Collection {
  const node = nodeAt(text, path);
  if (!isMap(node) && !isSeq(node)) {
    throw new Error(`${path.join(".")} is reached through an alias or a merge key`);
  }
  return node as Collection;
}

function itemAt(text: string, path: KeyPath): { collection: Collection; item: Item; at: number } {
  const collection = collectionAt(text, path.slice(0, -1));
  const at = collection.items.findIndex((item, position) =>
    (isPair(item) && isScalar(item.key) ? item.key.value : position) === path.at(-1)
  );
  if (at < 0) throw new Error(`${path.join(".")} is reached through an alias or a merge key`);
  return { collection, item: collection.items[at]!, at };
}

function startOf(item: Item): number {
  return (isPair(item) ? item.key as Node : item).range![0];
}

/** Where the item's own text ends. A block's range also takes in the comments that follow it. */
function endOf(item: Item): number {
  if (isPair(item)) {
    const { key, value } = item as Pair<Node, unknown>;
    return isNode(value) && value.range![1] > value.range![0] ? endOf(value) : key.range![1];
  }
  const last = (isMap(item) || isSeq(item)) && !item.flow ? item.items.at(-1) as Item : undefined;
  return last ? endOf(last) : item.range![1];
}

function nextLine(text: string, offset: number): number {
  return text[offset - 1] === "\n" ? offset : text.indexOf("\n", offset) + 1 || text.length;
}

function column(text: string, offset: number): number {
  return offset - lineStart(text, offset);
}

/** The whole lines of a block item, from its key or its dash. */
function linesOf(text: string, item: Item): [number, number] {
  const start = isPair(item) ? startOf(item) : text.lastIndexOf("-", startOf(item) - 1);
  return [lineStart(text, start), nextLine(text, endOf(item))];
}

function block(value: unknown, text: string, indent: number): string {
  const lines = stringify(value, { lineWidth: 0, version: "1.1", aliasDuplicateObjects: false })
    .trimEnd().split("\n");
  return lines.map((line) => " ".repeat(indent) + line + lineEnding(text)).join("");
}

function insertLines(text: string, at: number, lines: string): string {
  return splice(text, [at, at], at > 0 && text[at - 1] !== "\n" ? lineEnding(text) + lines : lines);
}

export const yamlSplicer: Splicer = {
  parse(text) {
    const document = parseDocument(text);
    const [error] = document.errors;
    if (error) throw new Error(`line ${error.linePos?.[0].line} has bad YAML (${error.code})`);
    return document.toJS() ?? {};
  },

  append(text, path, { key, value }) {
    const addition = key === undefined ? [value] : { [key]: value };
    const node = nodeAt(text, path);
    if (node === null || isScalar(node)) {
      // A key with no value, or an empty document.
      if (path.length === 0) return insertLines(text, text.length, block(addition, text, 0));
      const { collection, item } = itemAt(text, path);
      if (collection.flow) return this.replace(text, path, addition);
      const bare = node ? splice(text, [node.range![0], node.range![1]]) : text;
      return insertLines(
        bare,
        nextLine(bare, startOf(item) + 1),
        block(addition, text, column(text, startOf(item)) + 2),
      );
    }
    const collection = collectionAt(text, path);
    const last = collection.items.at(-1);
    if (!collection.flow) {
      const indent = column(text, isPair(last) ? startOf(last) : collection.range![0]);
      return insertLines(text, nextLine(text, endOf(last!)), block(addition, text, indent));
    }
    const at = last ? endOf(last) : collection.range![0] + 1;
    const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
    return splice(text, [at, at], `${last ? ", " : ""}${label}${JSON.stringify(value)}`);
  },

  replace(text, path, value) {
    const { collection, item } = itemAt(text, path);
    const node = isPair(item) ? item.value as Node : item;
    if (collection.flow) return splice(text, [startOf(node), endOf(node)], JSON.stringify(value));
    const indent = column(text, isPair(item) ? startOf(item) : collection.range![0]);
    return splice(
      text,
      linesOf(text, item),
      block(isPair(item) ? { [path.at(-1)!]: value } : [value], text, indent),
    );
  },

  remove(text, path) {
    const { collection, item, at } = itemAt(text, path);
    if (!collection.flow) return splice(text, linesOf(text, item));
    const [before, after] = [collection.items[at - 1], collection.items[at + 1]];
    if (before) return splice(text, [endOf(before), endOf(item)]);
    return splice(text, [startOf(item), after ? startOf(after) : endOf(item)]);
  },

  holdsComment(text, path) {
    const { collection, item } = itemAt(text, path);
    return !collection.flow && text.slice(...linesOf(text, item)).includes("#");
  },
};
