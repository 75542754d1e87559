import type { FileChange } from "./call.ts";
import { parsePatch } from "./patch.ts";
import { basename, MAX_PATH_LENGTH, type Place, resolvePath } from "./paths.ts";
import { parseShell, programOf, type SimpleCommand, type Word } from "./shell.ts";
import { wildcardExpander } from "./wildcards.ts";

type Target = readonly [Word, FileChange["action"]];

const MAX_NESTING = 3;

interface Reading {
  readonly nesting: number;
  readonly expand: ReturnType<typeof wildcardExpander>;
}

/** The targets of `>`, `tee`, `cp`, `mv`, `rm`, `git mv`, `git rm`, `sed -i` and `apply_patch`. A best effort. */
export function shellTargets(script: string, start: Place): FileChange[] {
  return targetsOf(parseShell(script), start, { nesting: 0, expand: wildcardExpander(start) });
}

function targetsOf(
  commands: readonly SimpleCommand[],
  start: Place,
  { nesting, expand }: Reading,
): FileChange[] {
  // Each subshell that has changed directory, outermost first.
  const moves = [{ depth: 0, place: start, before: start }];
  return commands.flatMap((command) => {
    while (moves.at(-1)!.depth > command.sharedDepth) moves.pop();
    const { place, before } = moves.at(-1)!;
    const { program, args } = programOf(command);
    const [first] = operands(args);
    if (program === "cd" || program === "pushd" || program === "popd") {
      const goesBack = program === "popd" || args[0]?.text === "-";
      const cwd = goesBack
        ? before.cwd
        : first
        ? literalPath(first, place) ?? place.cwd
        : place.home;
      moves.push({ depth: command.depth, place: { ...place, cwd }, before: place });
    }
    const outputs = command.outputs.map((word): Target => [word, "write"]);
    const own = outputs.concat(programTargets(program, args.flatMap(expandBraces), command))
      .flatMap(
        ([word, action]): FileChange[] => {
          const path = literalPath(word, place);
          if (path) return [{ path, action }];
          return expand(withoutVariables(word), place).map((path) => ({
            path,
            action,
            by_wildcard: true,
          }));
        },
      ).filter(({ path }) => !path.startsWith("/dev/"));
    const script = nesting < MAX_NESTING ? scriptRunBy(program, args, command) : "";
    return own.concat(
      command.substitutions.flatMap((inner) => targetsOf(inner, place, { nesting, expand })),
      script ? targetsOf(parseShell(script), place, { nesting: nesting + 1, expand }) : [],
    );
  });
}

function scriptRunBy(program: string, args: Word[], { documents }: SimpleCommand): string {
  if (program === "eval") return args.map(({ text }) => text).join(" ");
  if (!/^(ba|da|z|k)?sh$/.test(program)) return "";
  const [first] = operands(args, /^-[a-z]*o$/i);
  return (hasFlag(args, /^-\w*c/) ? first?.text : first ? "" : documents[0]) ?? "";
}

/** Empty where the word has a variable that we do not know, or is too long for a path. */
function withoutVariables({ text, literal }: Word): string {
  if (text.length > MAX_PATH_LENGTH) return "";
  if (literal) return text;
  const known = text.replace(/^\$(HOME|\{HOME\})(?=\/|$)/, "~").replace(
    /^\$(PWD|\{PWD\}|\(pwd\))(?=\/|$)/,
    ".",
  );
  return /[$`]/.test(known) ? "" : known;
}

function literalPath(word: Word, place: Place): string | undefined {
  const text = withoutVariables(word);
  const isWhole = word.literal || (text !== word.text && !/[*?[]/.test(text));
  const path = text && isWhole ? resolvePath(text, place) : undefined;
  return path && path.length <= MAX_PATH_LENGTH ? path : undefined;
}

/** As in `mv .env{,.bak}`. A word that is longer in the script than in its text was quoted. */
function expandBraces(word: Word): Word[] {
  const { text, span: [start, end] = [0, 0] } = word;
  const plain = end - start === text.length && text.length <= MAX_PATH_LENGTH;
  const [, head, choices, tail] = plain && /^([^{}]*)\{([^{},]*,[^{}]*)\}([^{}]*)$/.exec(text) ||
    [];
  return choices?.split(",").map((choice) => ({ ...word, text: head + choice + tail })) ?? [word];
}

function programTargets(program: string, args: Word[], command: SimpleCommand): Target[] {
  switch (program) {
    case "git": {
      const verb = args[0]?.text ?? "";
      const changes = /^(rm|mv)$/.test(verb) &&
        !hasFlag(args, /^(--cached|--dry-run|-[a-z]*n[a-z]*)$/);
      return changes ? programTargets(verb, args.slice(1), command) : [];
    }
    case "tee":
      return operands(args).map((word) => [word, "write"]);
    case "rm":
      return operands(args).map((word) => [word, "delete"]);
    case "cp":
    case "mv":
      return copyTargets(args, program === "mv" ? "delete" : "read");
    case "sed": {
      if (!hasFlag(args, /^(-[nrEsuz]*i|--in-place)/)) return [];
      const rest = operands(args, /^(-[nrE]*[ef]|--expression|--file)$/).filter(({ text }) =>
        text !== ""
      );
      return rest.slice(hasFlag(args, /^(-[nrE]*[ef]|--expression|--file)/) ? 0 : 1).map((
        word,
      ) => [word, "edit"]);
    }
    case "apply_patch":
      return parsePatch(command.documents[0] ?? args[0]?.text ?? "").flatMap(
        ({ operation, path, movedTo }): Target[] => {
          const action = movedTo || operation === "delete"
            ? "delete"
            : operation === "add"
            ? "write"
            : "edit";
          return [[{ text: path, literal: true }, action], [
            { text: movedTo ?? "", literal: true },
            "write",
          ]];
        },
      );
    default:
      return [];
  }
}

function copyTargets(args: Word[], sourceAction: FileChange["action"]): Target[] {
  const folderFlag = /^(-t|--target-directory)$/;
  const sources = operands(args, folderFlag);
  const joined = args.find(({ text }) => text.startsWith("--target-directory="));
  const folder = joined
    ? { ...joined, text: joined.text.replace(/.*?=/, "") }
    : args.find((_, at) => folderFlag.test(args[at - 1]?.text ?? ""));
  const destination = folder ?? sources.pop();
  if (!destination) return [];
  const intoFolder = folder || sources.length > 1 || /(^|\/)\.{0,2}$|^~$/.test(destination.text);
  const written = !intoFolder ? [destination] : sources.map(({ text, literal }) => (
    { text: `${destination.text}/${literal ? basename(text) : ""}`, literal: destination.literal }
  ));
  return [
    ...sources.map((word): Target => [word, sourceAction]),
    ...written.map((word): Target => [word, "write"]),
  ];
}

function hasFlag(args: Word[], flag: RegExp): boolean {
  return args.some(({ text }) => flag.test(text));
}

function operands(args: Word[], flagWithValue?: RegExp): Word[] {
  const flagsEnd = args.findIndex(({ text }) => text === "--");
  return args.filter(({ text }, at) =>
    (flagsEnd >= 0 && at > flagsEnd) ||
    !(text.startsWith("-") || flagWithValue?.test(args[at - 1]?.text ?? ""))
  );
}
