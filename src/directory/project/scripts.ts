// The scripts of a project that its hooks name, and how a hook is pointed at their trusted copies.
import type { Hook } from "../../core/hook.ts";
import { isInside, type Place, resolvePath } from "../../core/paths.ts";
import {
  parseShell,
  programOf,
  quoteForPowerShell,
  quoteForShell,
  type Word,
} from "../../core/shell.ts";
import type { Machine } from "../../system/machine.ts";
import type { Trust } from "./trust.ts";

const INTERPRETER =
  /^((ba|da|z)?sh|source|\.|py(thon[\d.]*)?|node|deno|bunx?|npx|tsx|uv|ruby|perl|php|pwsh|powershell)(\.exe)?$/;
const SUBCOMMAND = /^(-.*|run|tsx|python[\d.]*)$/;
const PROJECT_VARIABLE = /^\$\{?(env:)?(CLAUDE_PROJECT_DIR|NEOX_WORKSPACE|PWD)\}?(?=\/)/;

interface Named {
  readonly path: string;
  readonly word: Word;
}

/** What a command line runs, as opposed to the files that it works on. `cwd` is the project. */
export function scriptsNamedBy(line: string, place: Place): Named[] {
  return parseShell(line).flatMap((command) => {
    const { program, args } = programOf(command);
    const run = [command.words.at(-args.length - 1)].filter((word) => word?.text.includes("/"));
    if (INTERPRETER.test(program)) run.push(args.find(({ text }) => !SUBCOMMAND.test(text)));
    return command.words.flatMap((word) => {
      const path = resolvePath(word.text.replace(PROJECT_VARIABLE, "."), place);
      return run.includes(word) || isInside(path, `${place.cwd}/.nxt`) ? [{ path, word }] : [];
    });
  });
}

/** PowerShell's line, close enough to a POSIX one to find its words in the same places. */
export function asPosix(line: string): string {
  return line.replaceAll("\\", "/");
}

export function runFromCopy(
  hook: Hook,
  { trust, project, machine }: { trust: Trust; project: string; machine: Machine },
): Hook {
  const copyOf = (path: string): string | undefined => {
    const name = path.slice(project.length + 1);
    return isInside(path, project) && Object.hasOwn(trust.files, name)
      ? `${trust.copy}/${name}`
      : undefined;
  };

  function redirect(line: string | undefined, windows: boolean): string | undefined {
    if (!line) return line;
    return scriptsNamedBy(windows ? asPosix(line) : line, { ...machine, cwd: project }).reduceRight(
      (text, { path, word }) => {
        const copy = copyOf(path);
        if (!copy) return text;
        const before = text.slice(0, word.span![0]);
        const call = windows && /(^|[;|\n])\s*$/.test(before) ? "& " : "";
        return before + (windows ? call + quoteForPowerShell(copy) : quoteForShell(copy)) +
          text.slice(word.span![1]);
      },
      line,
    );
  }

  const { action } = hook;
  if (action.kind === "source") {
    return { ...hook, action: { ...action, path: copyOf(action.path) ?? action.path } };
  }
  if (action.kind !== "command") return hook;
  return {
    ...hook,
    action: {
      ...action,
      posix: redirect(action.posix, false),
      windows: redirect(action.windows, true),
    },
  };
}
