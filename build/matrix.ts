// Rewrites the matrix in the manual and the README from the harnesses' own tables: deno run -A build/matrix.ts
import { stripVTControlCharacters } from "node:util";
import { matrixLines } from "../src/cli/matrix.ts";
import type { Ability } from "../src/core/abilities.ts";
import type { PortableEvent } from "../src/core/events.ts";
import { type Harness, supportFor } from "../src/harnesses/harness.ts";
import { allHarnesses } from "../src/harnesses/mod.ts";

const BLOCK = /(?<=<!-- matrix: [^\n]*-->\n).*?(?=<!-- end of matrix -->)/s;

const HEADLINES: Readonly<Record<string, readonly [PortableEvent, Ability]>> = {
  "Block a tool": ["before_tool", "block"],
  "Ask": ["before_tool", "ask"],
  "Rewrite input": ["before_tool", "rewrite"],
  "Replace output": ["after_tool", "replace"],
  "Block a prompt": ["prompt_submit", "block"],
  "Keep going at stop": ["stop", "block"],
};

function headlineRow(harness: Harness): string[] {
  const { title, known } = harness;
  const cells = Object.values(HEADLINES).map(([event, ability]) => {
    const { can = [], unproven = [], note } = supportFor(harness, event) ?? {};
    if (!can.includes(ability)) return "";
    return unproven.includes(ability) || unproven.includes("event")
      ? "unproven"
      : note
      ? "yes\\*"
      : "yes";
  });
  return [title, known.how === "live" ? `live, ${known.version}` : "documentation only", ...cells];
}

function headlines(harnesses: Harness[]): string[] {
  const headings = ["Harness", "Known from", ...Object.keys(HEADLINES)];
  const rows = [headings, headings.map(() => "---"), ...harnesses.map(headlineRow)];
  return [
    "",
    ...rows.map((row) => `| ${row.join(" | ")} |`),
    "",
    "\\* The whole matrix notes a limit on this event.",
    "",
  ];
}

const PAGES: Readonly<Record<string, (harnesses: Harness[]) => string[]>> = {
  "docs/harnesses.md": (
    harnesses,
  ) => ["```text", ...matrixLines(harnesses).map(stripVTControlCharacters), "```"],
  "README.md": headlines,
};

/** Each page as it is, and as it should be. */
export async function matrixPages(): Promise<{ file: URL; text: string; current: string }[]> {
  const harnesses = await allHarnesses();
  return Object.entries(PAGES).map(([path, lines]) => {
    const file = new URL(`../${path}`, import.meta.url);
    const text = Deno.readTextFileSync(file);
    if (!BLOCK.test(text)) throw new Error(`${path} has lost its <!-- matrix: ... --> block`);
    return { file, text, current: text.replace(BLOCK, () => `${lines(harnesses).join("\n")}\n`) };
  });
}

if (import.meta.main) {
  for (const { file, current } of await matrixPages()) Deno.writeTextFileSync(file, current);
}
