// Where the text of a tool use ends up, and what is there already.
import type { ToolUse } from "../../core/call.ts";
import { textOf } from "../../core/json.ts";
import { parseShell, programOf, type SimpleCommand } from "../../core/shell.ts";
import { attempt, readText, stat } from "../../system/files.ts";
import { isLoopback } from "../../secrets/detect/values.ts";

export const MAX_FILE_BYTES = 64 * 1024 * 1024;

/** Empty for what is absent, unreadable, huge or no regular file. */
export function currentText(path: string): string {
  const info = attempt(() => stat(path));
  return info?.isFile && info.size <= MAX_FILE_BYTES && attempt(() => readText(path)) || "";
}

export function writtenFiles({ files }: ToolUse): string[] {
  return [
    ...new Set(
      files.filter(({ action }) => action === "write" || action === "edit").map(({ path }) => path),
    ),
  ];
}

/** What a command does with its text: anything at all, put it into a named file, send it to this machine, look for it. */
const FATES = ["travels", "written", "local", "sought"] as const;
export type Fate = (typeof FATES)[number];

/** Gives the worst that a use does with a value. A tool that names files writes it, and any other sends it away. */
export function fatesIn(use: ToolUse): (value: string) => Fate {
  const usual = writtenFiles(use).length > 0 ? "written" : "travels";
  if (use.name !== "Bash") return () => usual;
  const commands = parseShell(textOf(use.input.command));
  const texts = { travels: "", written: "", local: "", sought: "" };
  commands.forEach((command, at) => {
    const fate = fateOf(command, commands[at + 1]);
    const text = [command.words.map(({ text }) => text).join(" "), ...command.documents].join("\n");
    texts[fate === "written" ? usual : fate] += `${text}\n`;
  });
  return (value) => FATES.find((fate) => texts[fate].includes(value)) ?? usual;
}

function fateOf(command: SimpleCommand, next: SimpleCommand | undefined): Fate {
  const { program, args } = programOf(command);
  const { outputs } = command;
  const words = args.map(({ text }) => text);
  if (args.some(({ text, literal }) => !literal && /\$\(|`/.test(text))) return "travels";
  if (outputs.some(({ text, literal }) => !literal && !/^\$\{?HOME\b[^$]*$/.test(text))) {
    return "travels";
  }
  if (program === "sed" || program === "tee" || program === "apply_patch") return "written";
  const intoFile = outputs.some(({ text }) => !text.startsWith("/dev/")) ||
    (next && programOf(next).program === "tee");
  if (/^(?:echo|printf|cat)$/.test(program) && intoFile) return "written";
  if (
    /^(?:[ef]?grep|rg)$/.test(program) ||
    (program === "git" && /^(?:grep|log)$/.test(words[0] ?? ""))
  ) {
    return intoFile ? "travels" : "sought";
  }
  return staysLocal(program, words) ? "local" : "travels";
}

function staysLocal(program: string, words: readonly string[]): boolean {
  if (/^(?:psql|mysql|mariadb|redis-cli|mongosh)$/.test(program)) {
    return isLoopback(
      words[words.findIndex((word) => word === "-h" || word === "--host") + 1] ?? "",
    );
  }
  const hosts = words.map((word) => ADDRESS.exec(word)?.slice(1).find(Boolean)).filter((host) =>
    host !== undefined
  );
  return /^(?:curl|wget|http|xh)$/.test(program) && hosts.length > 0 && hosts.every(isLoopback);
}

/** A URL's host, or a word that is plainly an address with no scheme. */
const ADDRESS =
  /^(?:--\w+=)?\w+:\/\/(?:[^/@]*@)?(\[[^\]]*\]|[^/:?]+)|^(localhost|[\w-]+(?:\.[\w-]+)+)(?::\d+)?(?:\/|$)/;
