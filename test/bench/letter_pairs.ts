// Prints the table of src/secrets/detect/chance.ts, from the words of a source tree.
//   deno run -A test/bench/letter_pairs.ts path/to/python/library
import { textFiles } from "./text_files.ts";

const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
/** A word in fewer files than this may be a part of some encoded data. */
const MIN_FILES = 4;

const filesByWord = new Map<string, number>();
for (const [path, text] of textFiles(Deno.args[0]!, ["site-packages", "test"])) {
  if (!path.endsWith(".py")) continue;
  for (const word of new Set(text.toLowerCase().match(/[a-z]{3,}/g))) {
    filesByWord.set(word, (filesByWord.get(word) ?? 0) + 1);
  }
}
const pairs = new Map<string, number>();
for (const [word, files] of filesByWord) {
  for (let at = 0; files >= MIN_FILES && at + 1 < word.length; at++) {
    const pair = word.slice(at, at + 2);
    pairs.set(pair, (pairs.get(pair) ?? 0) + 1);
  }
}
for (const first of LETTERS) {
  const counts = LETTERS.map((second) => (pairs.get(first + second) ?? 0) + 0.5);
  const total = counts.reduce((sum, count) => sum + count);
  const bits = counts.map((count) => Math.round(Math.log2(total / count)));
  console.log(`"${bits.map((each) => Math.min(9, Math.max(0, each - 1))).join("")}", // ${first}`);
}
