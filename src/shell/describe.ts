// Writes what was learnt of a command into the plain facts that rules and hooks read.
import type { Flag, Word } from "../core/facts.ts";
import { isInside } from "../core/paths.ts";
import type { GivenFlag } from "./arguments.ts";
import type { Invocation } from "./invocation.ts";
import { programName } from "./table/mod.ts";
import type { Row } from "./table/row.ts";
import { isKnown, type Value } from "./value.ts";

export function describe(run: Invocation, programRow: Row, variables: Record<string, Value>): void {
  const { command, args, context: { stdin, reading }, handedOn, folder } = run;
  const { home } = reading.place;
  const here = `${folder.path}/`;
  const toWord = (value: Value): Word => ({
    ...(value.text.startsWith(here) && { alsoMeans: [value.text.slice(here.length) || "."] }),
    text: value.text,
    ...(!isKnown(value) && { unknown: true }),
    ...(value.span && { span: value.span }),
    ...(handedOn.has(value) && { handedOn: true }),
    ...(run.alsoMeans.has(value) && { alsoMeans: run.alsoMeans.get(value) }),
    ...(isInside(value.text, home) && { fromHome: `~${value.text.slice(home.length)}` }),
  });
  command.args = run.words.map(toWord);
  if (run.script) command.script = toWord(run.script);
  if (run.libraries.length > 0) command.libraries = run.libraries.map(toWord);
  if (runsProjectCode(run)) command.runsProjectCode = true;
  const alsoRuns = otherForms(run, programRow);
  if (alsoRuns.length > 0) command.alsoRuns = alsoRuns;
  command.subcommands = args.subcommands;
  command.operands = args.operands.map(toWord);
  command.flags = args.flags.map((flag) => toFlag(flag, toWord));
  command.variables = Object.fromEntries(
    Object.entries(variables).map(([name, value]) => [name, toWord(value)]),
  );
  reading.spend(0, Object.keys(variables).length * 64);
  const starter = reading.entries[command.startedBy ?? -1]?.command;
  command.cwd = command.elsewhere && starter ? starter.cwd : folder.path;
  if (folder.left || command.elsewhere) command.cwdUnknown = true;
  if (folder.otherwise) command.cdMayFail = true;
  const hasText = stdin && (isKnown(stdin) || stdin.pieces);
  if (hasText && handedOn.size === 0) command.stdin = stdin.text;
}

/** What else rules take the command for: what its rows' `is:` say, and the script that it runs. */
function otherForms(run: Invocation, programRow: Row): string[][] {
  const { command: { program, aliases = [program], runsInput }, args, script, traits } = run;
  const pathsIn = ({ aliases }: Row): string[] => aliases.filter((it) => it.includes("/"));
  const forms = [
    ...pathsIn(programRow).map((path) => [path, ...args.subcommands].join("/")),
    ...args.row === programRow ? [] : pathsIn(args.row),
    ...run.alsoRuns,
  ].flatMap((form) => form.startsWith("./") ? aliases.map((name) => name + form.slice(1)) : form);
  const scripts = runsInput ? run.pathsRead() : script ? [script.text] : [];
  const names = traits.has("dry") ? [] : scripts.map(programName).filter((it) => it !== program);
  return [...forms, ...names].map((form) => form.split("/"));
}

function runsProjectCode({ traits, script, index, context }: Invocation): boolean {
  const started = context.reading.entries[index + 1]?.command;
  return traits.has("runs-project") || (traits.has("runs-task") && !script && !started?.script);
}

function toFlag({ option, value, unlisted }: GivenFlag, toWord: (value: Value) => Word): Flag {
  const { spellings } = option;
  return {
    name: spellings[0]!,
    spellings,
    ...(value && { value: toWord(value) }),
    ...(unlisted && { unlisted }),
  };
}
