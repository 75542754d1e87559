// The files that have generated parts, and what goes into each.
import { allHarnesses, HARNESS_IDS } from "../../src/harnesses/mod.ts";
import { commandSections } from "./commands.ts";
import { overview, section } from "./harnesses.ts";
import { configKeys, manifestKeys } from "./keys.ts";
import { emptyBlock, hasBlock, withBlock } from "./markdown.ts";

const HARNESSES_PAGE = "docs/reference/harnesses.md";

type Rewrite = (text: string) => string | Promise<string>;

function block(name: string, content: () => Promise<string>): Rewrite {
  return async (page) => withBlock(page, name, await content());
}

/** Rewrites the matrix and each harness's block. A new harness gets a section at the end. */
async function harnessesPage(text: string): Promise<string> {
  const harnesses = await allHarnesses();
  let page = withBlock(text, "matrix", overview(harnesses, ""));
  for (const harness of harnesses) {
    const { id, title } = harness;
    if (!hasBlock(page, id)) page += `\n## ${title}\n\n${emptyBlock(id)}\n`;
    page = withBlock(page, id, section(harness));
  }
  return page;
}

/** Rewrites the list that follows `opening`, with one harness's id on each line. */
function idsAfter(opening: string, { trailingComma }: { trailingComma: boolean }): Rewrite {
  return (text) => {
    const start = text.indexOf(opening);
    if (start < 0) throw new Error(`Cannot find the list ${opening}`);
    const indent = text.slice(text.lastIndexOf("\n", start) + 1, start);
    const items = HARNESS_IDS.map((id) => `${indent}  "${id}"`).join(",\n");
    const list = `${opening}\n${items}${trailingComma ? "," : ""}\n${indent}`;
    return text.slice(0, start) + list + text.slice(text.indexOf("]", start));
  };
}

const FILES: Readonly<Record<string, Rewrite>> = {
  "README.md": block("matrix", async () => overview(await allHarnesses(), HARNESSES_PAGE)),
  [HARNESSES_PAGE]: harnessesPage,
  "docs/reference/manifest.md": block("keys", manifestKeys),
  "docs/reference/config.md": block("keys", configKeys),
  "docs/reference/commands.md": block("commands", commandSections),
  "component.toml": idsAfter("projections = [", { trailingComma: true }),
  "nxtpack.json": idsAfter('"choices": [', { trailingComma: false }),
};

/** Gives each file's `text` as it is, and `current`, what it should be. */
export function generatedFiles(): Promise<{ file: URL; text: string; current: string }[]> {
  return Array.fromAsync(Object.entries(FILES), async ([path, rewrite]) => {
    const file = new URL(`../../${path}`, import.meta.url);
    const text = Deno.readTextFileSync(file);
    return { file, text, current: await rewrite(text) };
  });
}
