// jsonc-parser finds the places. Its own `modify` re-formats neighbouring lines, which an uninstall
// could not undo.
import {
  createScanner,
  findNodeAtLocation,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  stripComments,
} from "jsonc-parser";
import { type KeyPath, lineEnding, lineStart, splice, type Splicer } from "./syntax.ts";

const end = (node: Node): number => node.offset + node.length;

function nodeAt(text: string, path: KeyPath): Node {
  const node = findNodeAtLocation(parseTree(text)!, [...path]);
  if (!node) throw new Error(`a key on the way to ${path.join(".")} appears twice`);
  return node;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))![0];
}

function indentUnit(text: string): string {
  return /^([ \t]+)"/m.exec(text)?.[1] ?? "  ";
}

/** A value as JSON, on one line where there is no `indent`. */
function render(value: unknown, text: string, indent?: string): string {
  if (indent === undefined) return JSON.stringify(value);
  return JSON.stringify(value, null, indentUnit(text)).replaceAll("\n", lineEnding(text) + indent);
}

function spansLines(text: string, node: Node): boolean {
  return text.slice(node.offset, end(node)).includes("\n");
}

function afterContent(text: string, offset: number): number {
  return text.slice(0, offset).trimEnd().length;
}

function commaAfter(text: string, node: Node): [number, number] {
  const scanner = createScanner(text, true);
  scanner.setPosition(end(node));
  scanner.scan();
  return [scanner.getTokenOffset(), scanner.getPosition()];
}

/** A parse error's cause in plain words, and where it lies. */
function explain({ error, offset }: ParseError, text: string): { cause: string; offset: number } {
  const code: string = printParseErrorCode(error);
  if (code === "InvalidCommentToken") return { cause: "a comment", offset };
  const followsComma = stripComments(text.slice(0, offset)).trimEnd().endsWith(",");
  if (followsComma && /^[\]}]/.test(text.slice(offset))) {
    return { cause: "a trailing comma", offset: text.lastIndexOf(",", offset) };
  }
  return { cause: `bad JSON (${code})`, offset };
}

/** Whether a new item stays on its container's line. An empty one follows the one around it. */
function isInline(text: string, container: Node): boolean {
  if (spansLines(text, container)) return false;
  if (container.children?.length) return true;
  const { parent } = container;
  const outer = parent?.type === "property" ? parent.parent : parent;
  return outer !== undefined && !spansLines(text, outer);
}

/** The indentation for a new item on a line of its own. */
function itemIndent(text: string, container: Node): string {
  const last = container.children?.at(-1);
  if (last && lineStart(text, last.offset) > container.offset) return indentAt(text, last.offset);
  return indentAt(text, container.offset) + indentUnit(text);
}

export function jsonSplicer({ comments }: { comments: boolean }): Splicer {
  return {
    parse(text) {
      if (text.trim() === "") return {};
      const errors: ParseError[] = [];
      parseTree(text, errors, { disallowComments: !comments, allowEmptyContent: true });
      if (!errors[0]) return JSON.parse(stripComments(text).trim() || "{}");
      const { cause, offset } = explain(errors[0], text);
      const line = text.slice(0, offset).split("\n").length;
      throw new Error(`line ${line} has ${cause}, so the harness cannot read the file`);
    },

    append(source, path, { key, value }) {
      const eol = lineEnding(source);
      const text = parseTree(source) ? source : `${source.replace(/[^\n]$/, `$&${eol}`)}{}${eol}`;
      const container = nodeAt(text, path);
      const last = container.children?.at(-1);
      const base = indentAt(text, container.offset);
      const inline = isInline(text, container);
      const indent = inline ? undefined : itemIndent(text, container);
      const label = key === undefined ? "" : `${JSON.stringify(key)}:${inline ? "" : " "}`;
      const item = (inline ? "" : eol + indent) + label + render(value, text, indent);
      // After any comment on the last item's line, so that the comment stays with its item.
      const at = afterContent(text, end(container) - 1);
      if (last) return splice(splice(text, [at, at], item), [end(last), end(last)], ",");
      return splice(text, [at, end(container) - 1], inline ? item : item + eol + base);
    },

    replace(text, path, value) {
      const node = nodeAt(text, path);
      const indent = spansLines(text, node) ? indentAt(text, node.offset) : undefined;
      return splice(text, [node.offset, end(node)], render(value, text, indent));
    },

    remove(text, path) {
      const value = nodeAt(text, path);
      const node = value.parent?.type === "property" ? value.parent : value;
      const siblings = node.parent!.children!;
      const at = siblings.indexOf(node);
      const start = afterContent(text, node.offset);
      // The line break before the item also ends any line comment there, so it stays unless another
      // follows.
      const keepsBreak = /\/\/.*$/.test(text.slice(lineStart(text, start), start)) &&
        stripComments(text.slice(0, start)).length < start &&
        !/^,?[ \t]*\r?\n/.test(text.slice(end(node)));
      const span = [keepsBreak ? node.offset : start, end(node)] as const;
      if (at < siblings.length - 1) return splice(splice(text, commaAfter(text, node)), span);
      if (at > 0) return splice(splice(text, span), commaAfter(text, siblings[at - 1]!));
      const onlyChild = start === node.parent!.offset + 1 &&
        afterContent(text, end(node.parent!) - 1) === end(node);
      return splice(text, onlyChild ? [start, end(node.parent!) - 1] : span);
    },

    holdsComment(text, path) {
      const node = nodeAt(text, path);
      return text.slice(node.offset + 1, end(node) - 1).trim() !== "";
    },
  };
}
