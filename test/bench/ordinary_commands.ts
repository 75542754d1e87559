// Gathers distinct commands from the package scripts, Makefiles and shell scripts below folders.
import { parse } from "unbash";
import { attempt, listDirectory, readText, stat } from "../../src/system/files.ts";

const MAX_FILE_BYTES = 200_000;

function* filesBelow(folder: string): Generator<string> {
  for (const { name, isDirectory, isFile } of attempt(() => listDirectory(folder)) ?? []) {
    if (isDirectory && name !== ".git") yield* filesBelow(`${folder}/${name}`);
    else if (isFile) yield `${folder}/${name}`;
  }
}

function packageScripts(text: string): string[] {
  return Object.values(JSON.parse(text).scripts ?? {}).filter((it) => typeof it === "string");
}

/** Lines with one of make's own variables are left out, since they are not yet shell. */
function recipes(text: string): string[] {
  return text.replaceAll("\\\n", " ").split("\n")
    .filter((line) => line.startsWith("\t") && !/\$[^$]|@\w+@/.test(line.replaceAll("$$", "")))
    .map((line) => line.replace(/^[\s@+-]+/, "").replaceAll("$$", "$"));
}

/** Each statement at the top of a script, alone, as an agent would send it. */
function statements(text: string): string[] {
  return parse(text).commands.map(({ pos, end }) => text.slice(pos, end));
}

const KINDS = [
  { kind: "package scripts", name: /\/package\.json$/, commandsIn: packageScripts },
  { kind: "Makefile recipes", name: /\/(GNU)?[Mm]akefile$|\.mk$/, commandsIn: recipes },
  { kind: "script statements", name: /\.(ba)?sh$/, commandsIn: statements },
];

export function ordinaryCommands(folders: readonly string[]): { command: string; kind: string }[] {
  const kinds = new Map<string, string>();
  for (const file of folders.flatMap((folder) => [...filesBelow(folder)])) {
    const source = KINDS.find(({ name }) => name.test(file));
    if (!source || stat(file)!.size > MAX_FILE_BYTES) continue;
    for (const command of attempt(() => source.commandsIn(readText(file)!)) ?? []) {
      if (command.trim()) kinds.set(command, source.kind);
    }
  }
  return [...kinds].map(([command, kind]) => ({ command, kind }));
}
