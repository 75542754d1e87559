// What `try` made of a call: the commands that it would run, and the files that it would touch.
import type { Call, FileChange } from "../core/call.ts";
import { type EnvelopeCommand, envelopeCommands } from "../core/commands.ts";
import { isInside } from "../core/paths.ts";
import { printable, shortened, shortenHome } from "./terminal.ts";

const MAX_LINES = 20;
const MAX_LINE_LENGTH = 200;

export interface Understood {
  readonly commands: readonly EnvelopeCommand[];
  readonly files: readonly FileChange[];
  /** Why part of a shell command was not read. */
  readonly unread?: string;
}

export function understoodOf({ tool }: Call): Understood {
  const uses = tool?.uses ?? [];
  return {
    commands: uses.flatMap(({ facts }) => envelopeCommands(facts?.commands ?? [])),
    files: uses.flatMap(({ files }) => files),
    unread: uses.find(({ facts }) => facts?.unread)?.facts?.unread,
  };
}

export function understoodLines(
  { commands, files, unread }: Understood,
  { cwd, home }: { cwd: string; home: string },
): string[] {
  const shown = (path: string): string =>
    isInside(path, cwd) ? path.slice(cwd.length + 1) || "." : shortenHome(path, home);
  const ofCommands = commands.map(({ program, args, cwd: folder, piped_from }) => {
    const words = [program, ...args].map((word) =>
      /^\S+$/.test(word) ? word : JSON.stringify(word)
    );
    const where = folder === cwd ? "" : `  (in ${shown(folder)})`;
    return line("runs", `${piped_from === undefined ? "" : "| "}${words.join(" ")}${where}`);
  });
  const ofFiles = files.map(({ action, path, from, recursive, glob }) => {
    const source = from ? `  (from ${shown(from)})` : "";
    const below = recursive ? `  (and ${glob ?? "what lies"} below it)` : "";
    return line(`${action}s`, shown(path) + source + below);
  });
  return [...atMost(ofCommands), ...atMost(ofFiles), ...unread ? [line("unread", unread)] : []];
}

function line(label: string, text: string): string {
  return `${label.padEnd(8)} ${shortened(printable(text), MAX_LINE_LENGTH).replaceAll("\n", " ")}`;
}

function atMost(lines: readonly string[]): readonly string[] {
  if (lines.length <= MAX_LINES) return lines;
  return [...lines.slice(0, MAX_LINES), line("", `and ${lines.length - MAX_LINES} more`)];
}
