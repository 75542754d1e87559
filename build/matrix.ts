// Rewrites the matrix in docs/harnesses.md from the harnesses' own tables: deno run -A build/matrix.ts
import { stripVTControlCharacters } from "node:util";
import { matrixLines } from "../src/cli/matrix.ts";
import { allHarnesses } from "../src/harnesses/mod.ts";

export const PAGE = new URL("../docs/harnesses.md", import.meta.url);

export async function withCurrentMatrix(page: string): Promise<string> {
  const block = /(?<=<!-- matrix: [^\n]*-->\n```text\n).*?(?=```\n)/s;
  if (!block.test(page)) throw new Error("docs/harnesses.md has lost its <!-- matrix: ... --> block");
  const matrix = stripVTControlCharacters(matrixLines(await allHarnesses()).join("\n"));
  return page.replace(block, () => `${matrix}\n`);
}

if (import.meta.main) Deno.writeTextFileSync(PAGE, await withCurrentMatrix(Deno.readTextFileSync(PAGE)));
