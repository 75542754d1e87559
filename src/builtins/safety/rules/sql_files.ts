// The SQL files that a call gives to a database client.
import type { Command } from "../../../core/facts.ts";
import { basename } from "../../../core/paths.ts";
import { attempt, stat } from "../../../system/files.ts";
import { readStart } from "../../../system/read_start.ts";
import { isOneOf } from "../patterns.ts";
import { lossIn } from "./statements.ts";

/** A dump drops its tables before it fills them, so the start of a large file tells enough. */
const MAX_READ_BYTES = 1024 * 1024;
const MAX_FILES = 100;
const SQL_FILE = /\.(sql|cql|ddl)$/i;

export function lossInFiles(client: Command, commands: readonly Command[]): string | undefined {
  const earlier = commands.slice(0, commands.indexOf(client));
  for (const path of filesOf(client, commands).slice(0, MAX_FILES)) {
    const loss = lossIn(textOf(path, earlier), { onlyData: true });
    if (loss) return `${loss} (in ${basename(path)})`;
  }
}

/** What it reads itself, and what is piped to it, also through `docker exec -i` and the like. */
function filesOf(client: Command, commands: readonly Command[]): string[] {
  const readers = [client, ...client.stdinFrom.map((at) => commands[at]!)];
  for (let at = client.startedBy; at !== undefined; at = commands[at]!.startedBy) {
    readers.push(commands[at]!);
  }
  const paths = readers.flatMap(({ effects }) => effects)
    .filter(({ action, use }) => action === "read" && use !== "copied" && use !== "sent")
    .flatMap(({ path, matches }) => matches ?? [path]);
  return [...new Set(paths)].filter((path) => SQL_FILE.test(path));
}

/** What the file will hold by then: the text that the call writes to it, or what is on disk. */
function textOf(path: string, earlier: readonly Command[]): string {
  let text = attempt(() => startOf(path)) ?? "";
  for (const writer of earlier) {
    const write = writer.effects.find((it) => it.path === path && it.action === "write");
    if (!write) continue;
    const words = isOneOf(writer, "echo, printf") ? writer.operands.map((it) => it.text) : [];
    text = [write.keepsText ? text : "", writer.stdin ?? words.join(" ")].join("\n");
  }
  return text;
}

function startOf(path: string): string {
  const info = stat(path);
  if (!info?.isFile) return "";
  const text = readStart(path, Math.min(info.size, MAX_READ_BYTES));
  // A statement that is cut off may have lost its WHERE.
  return info.size > MAX_READ_BYTES ? text.slice(0, text.lastIndexOf(";") + 1) : text;
}
