// Finds the `commands` patterns that only spell out a command, which `runs` matches better.
import type { Hook } from "../core/hook.ts";
import { compileRuns } from "../shell/mod.ts";
import { attempt } from "../system/files.ts";
import { type Complaint, warning } from "./validate.ts";

const MAX_SUGGESTIONS = 8;
/** What a pattern puts between or around words: spaces, anchors, and "anything but a separator". */
const GAP =
  /\((?:\?:)?(?:\\s\|\$|\$\|\\s|\^\|\\s)\)|(?:\\s|\.|\[\^[^\]]*\])[*+]\??|\\[sb]|^\^|\$$| [*+]/g;
const CHOICE = /\((?:\?:)?([\w |./-]+)\)(?![?*+])/;
const PLAIN_COMMAND = /^[a-z][\w.-]*( ([\w./~=:-]+|\|))*$/;

export function suggestRuns({ commands, matchers, matcher }: Hook): Complaint[] {
  const tools = [matcher ?? "", ...matchers.map(({ text }) => text)];
  if (tools.some((tool) => tool.includes("mcp__"))) return [];
  return commands.flatMap((pattern) => {
    const entries = plainCommandsIn(pattern);
    if (entries.length === 0) return [];
    const runs = entries.map((entry) => JSON.stringify(entry)).join(", ");
    return warning(
      `'${pattern}' in "commands" misses other spellings, and matches quoted text. ` +
        `Write runs = [${runs}]`,
    );
  });
}

/** The commands that a pattern spells out, or none if it does more than that. */
function plainCommandsIn(pattern: string): string[] {
  const texts = spellOut(pattern.replace(GAP, " ")).flatMap((text) => text.split(/(?<!\\)\|/))
    .map((text) => text.replaceAll("\\|", " | ").replace(/\\([./-])/g, "$1"))
    .map((text) => text.trim().replace(/ +/g, " "));
  if (texts.length > MAX_SUGGESTIONS) return [];
  const meanings = new Map<string, string>();
  for (const text of texts) {
    const compiled = PLAIN_COMMAND.test(text) ? attempt(() => compileRuns(text)) : undefined;
    if (!compiled) return [];
    const meaning = JSON.stringify(compiled.stages);
    if (!meanings.has(meaning)) meanings.set(meaning, text);
  }
  return [...meanings.values()];
}

/** Gives one text for each choice in `(a|b)`, and stops once they are too many. */
function spellOut(pattern: string): string[] {
  let texts = [pattern];
  while (texts.length <= MAX_SUGGESTIONS && CHOICE.test(texts[0]!)) {
    texts = texts.flatMap((text) =>
      CHOICE.exec(text)?.[1]?.split("|").map((choice) => text.replace(CHOICE, choice)) ?? text
    );
  }
  return texts;
}
