import type { FileChange } from "./call.ts";
import { parsePatch } from "./patch.ts";
import { basename, type Place, resolvePath } from "./paths.ts";
import { parseShell, programOf, type SimpleCommand, type Word } from "./shell.ts";

type Target = readonly [Word, FileChange["action"]];

const MAX_PATH = 4096;
const MAX_NESTING = 3;

/** The literal targets of `>`, `tee`, `cp`, `mv`, `rm`, `sed -i` and `apply_patch`. A best effort. */
export function shellTargets(script: string, start: Place, nesting = 0): FileChange[] {
  const files: FileChange[] = [];
  let place = start;
  for (const command of parseShell(script)) {
    const { program, args } = programOf(command);
    const outputs = command.outputs.map((word): Target => [word, "write"]);
    for (const [word, action] of outputs.concat(programTargets(program, args, command))) {
      const path = literalPath(word, place);
      if (path && !path.startsWith("/dev/")) files.push({ path, action });
    }
    const [first] = operands(args);
    if (first && program === "cd") place = { ...place, cwd: literalPath(first, place) ?? place.cwd };
    if (first && /^(ba|da|z)?sh$/.test(program) && hasFlag(args, /^-\w*c/) && nesting < MAX_NESTING) {
      for (const file of shellTargets(first.text, place, nesting + 1)) files.push(file);
    }
  }
  return files;
}

function literalPath({ text, literal }: Word, place: Place): string | undefined {
  const fromHome = text.replace(/^\$(HOME|\{HOME\})(?=\/)/, "~");
  const known = literal || (fromHome !== text && !/[$`*?[]/.test(fromHome));
  const path = known && text ? resolvePath(fromHome, place) : undefined;
  return path && path.length <= MAX_PATH ? path : undefined;
}

function programTargets(program: string, args: Word[], { documents }: SimpleCommand): Target[] {
  switch (program) {
    case "tee":
      return operands(args).map((word) => [word, "write"]);
    case "rm":
      return operands(args).map((word) => [word, "delete"]);
    case "cp":
    case "mv":
      return copyTargets(args, program === "mv" ? "delete" : "read");
    case "sed": {
      if (!hasFlag(args, /^(-[nrEsuz]*i|--in-place)/)) return [];
      const rest = operands(args, /^(-[nrE]*[ef]|--expression|--file)$/).filter(({ text }) => text !== "");
      return rest.slice(hasFlag(args, /^(-[nrE]*[ef]|--expression|--file)/) ? 0 : 1).map((word) => [word, "edit"]);
    }
    case "apply_patch":
      return parsePatch(documents[0] ?? args[0]?.text ?? "").flatMap(({ operation, path, movedTo }): Target[] => {
        const action = movedTo || operation === "delete" ? "delete" : operation === "add" ? "write" : "edit";
        return [[{ text: path, literal: true }, action], [{ text: movedTo ?? "", literal: true }, "write"]];
      });
    default:
      return [];
  }
}

function copyTargets(args: Word[], sourceAction: FileChange["action"]): Target[] {
  const folderFlag = /^(-t|--target-directory)$/;
  const sources = operands(args, folderFlag);
  const folder = args.find((_, at) => folderFlag.test(args[at - 1]?.text ?? ""));
  const destination = folder ?? sources.pop();
  if (!destination) return [];
  const intoFolder = folder || sources.length > 1 || /(^|\/)\.{0,2}$/.test(destination.text);
  const written = !intoFolder ? [destination] : sources.map(({ text, literal }) => (
    { text: `${destination.text}/${literal ? basename(text) : ""}`, literal: destination.literal }
  ));
  return [...sources.map((word): Target => [word, sourceAction]), ...written.map((word): Target => [word, "write"])];
}

function hasFlag(args: Word[], flag: RegExp): boolean {
  return args.some(({ text }) => flag.test(text));
}

function operands(args: Word[], flagWithValue?: RegExp): Word[] {
  const flagsEnd = args.findIndex(({ text }) => text === "--");
  return args.filter(({ text }, at) =>
    (flagsEnd >= 0 && at > flagsEnd) || !(text.startsWith("-") || flagWithValue?.test(args[at - 1]?.text ?? ""))
  );
}
