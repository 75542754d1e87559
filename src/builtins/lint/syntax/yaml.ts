import { type Document, isScalar, LineCounter, parseAllDocuments, visit } from "yaml";
import type { LintFinding, LintInput } from "../linter.ts";

/** Helm's and Jinja's tags make a file YAML only when rendered. GitHub's `${{ }}` does not. */
const TEMPLATE = /(?<!\$)\{\{|\{%|<%/;

export function check({ text }: LintInput): LintFinding[] {
  const lineCounter = new LineCounter();
  const lineOf = (offset: number): number => lineCounter.linePos(offset).line;
  // The library's own check of keys takes quadratic time.
  const documents = parseAllDocuments(text, {
    lineCounter,
    prettyErrors: false,
    uniqueKeys: false,
  });
  const [error] = documents.flatMap(({ errors }) => errors);
  if (TEMPLATE.test(text) && (error || /^ *(\{\{|\{%|<%)/m.test(text))) return [];
  if (error) return [{ line: lineOf(error.pos[0]), code: "syntax", message: error.message }];
  return documents.flatMap(repeatedKeys).map((offset) => (
    { line: lineOf(offset), code: "duplicate-key", message: "This mapping already has that key" }
  ));
}

function repeatedKeys(document: Document): number[] {
  const offsets: number[] = [];
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const { key } of items) {
        if (!isScalar(key) || key.source === "<<") continue;
        if (seen.has(key.value)) offsets.push(key.range?.[0] ?? 0);
        seen.add(key.value);
      }
    },
  });
  return offsets;
}
