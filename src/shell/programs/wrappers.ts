// Wrappers that need more than a row.
import type { Handler, Invocation } from "../invocation.ts";
import { applyOperands } from "../roles.ts";
import { rowOf, UNLISTED } from "../table/mod.ts";
import { concat, joinWith, type Value } from "../value.ts";
import { interpreter } from "./interpreters.ts";

/** A shell that is given no command reads one from its input. */
function shellOnInput(run: Invocation): void {
  run.command.runsInput = true;
  if (run.context.stdin) run.startShell(run.context.stdin);
}

function wordsAfter(run: Invocation, word: Value | undefined): Value[] {
  return word ? run.words.slice(run.words.indexOf(word) + 1) : [];
}

/** `prisma@5` and `@scope/tool@latest` run `prisma` and `tool`. */
function packageRunner(run: Invocation): void {
  const [name, ...rest] = run.args.rest;
  if (!name) return;
  run.handedOn.add(name);
  const text = name.text.replace(/(?<=.)(@|==)[^/]*$/, "").replace(/^@[^/]+\//, "");
  run.start([text === name.text ? name : { ...name, text }, ...rest]);
}

/** `yarn x` runs the script of that name if there is one, and else the package's program. */
function packageScript(run: Invocation): void {
  const [name] = run.operands;
  const isFile = /\.[cm]?[jt]sx?$/.test(name?.text ?? "");
  if (run.withRole("code").length > 0 || isFile) return interpreter(run);
  if (name && run.args.subcommands.length === 0) run.alsoRuns.push("./run");
  const row = rowOf(name?.text ?? "");
  if (name && row !== UNLISTED && !row.traits.has("known")) {
    run.start([name, ...wordsAfter(run, name)]);
  }
}

export const WRAPPERS: Readonly<Record<string, Handler>> = {
  sudo(run) {
    if (run.has("--edit")) run.args.rest.forEach((file) => run.apply("edit", file));
    else if (run.args.rest.length === 0 && run.has("--shell", "--login")) shellOnInput(run);
    else if (run.args.rest.length === 1 && run.has("--shell", "--login")) {
      run.startShell(run.args.rest[0]!);
    } else if (!run.has("--list")) applyOperands(run);
  },
  su(run) {
    if (run.has("--user")) run.start(run.operands);
    else if (!run.has("--command")) shellOnInput(run);
  },
  env(run) {
    const [line] = run.values("--split-string");
    if (line) run.startShell(joinWith([concat([{ text: "env " }, line]), ...run.args.rest], " "));
    else applyOperands(run);
    // An unknown word before the program, as in `env $(cat .env) make`, may be assignments.
    const [first, ...rest] = run.args.rest;
    if (!line && first?.prefix === "" && !first.pieces && first.from) run.start(rest);
  },
  command(run) {
    const [name] = run.args.rest;
    // What `command` and `builtin` run stays in this shell.
    if (!run.has("-v", "-V")) return run.start(run.args.rest, { scope: run.context.scope });
    if (name) run.output = { text: `/usr/bin/${name.text}\n`, prefix: name.prefix };
  },
  "each-script"(run) {
    for (const script of run.operands) run.startShell(script);
  },
  "after-dashes"(run) {
    const command = wordsAfter(run, run.words.find(({ text }) => /^(--|--command)$/.test(text)));
    run.operands.length = Math.max(run.operands.length - command.length, 0);
    run.start(command);
  },
  "shell-on-input": shellOnInput,
  "send-keys"(run) {
    const typed = run.operands.map((key) => /^(Enter|C-m)$/.test(key.text) ? { text: "\n" } : key);
    run.startShell(joinWith(typed, " "));
  },
  package: packageRunner,
  "package-script": packageScript,
  workspace(run) {
    const rest = wordsAfter(run, run.operands[0]);
    if (rest.length > 0) run.start([{ text: run.command.program }, ...rest]);
  },
};
