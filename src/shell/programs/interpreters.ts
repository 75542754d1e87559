// Shells and interpreters: where each takes its program from.
import { readCalls } from "../inline/calls.ts";
import { type Handler, type Invocation, NAMES_STDIN } from "../invocation.ts";
import type { Language } from "../reading.ts";
import { isKnown, joinWith, type Value } from "../value.ts";
import { decodeBase64 } from "./output.ts";

const STDIN: Value = { text: "-" };

export function readInline(run: Invocation, language: string, code: Value): void {
  run.runsCode(code);
  if (!isKnown(code) && !code.pieces) return;
  const before = run.command.inline?.code;
  run.command.inline = { language, code: before ? `${before}\n${code.text}` : code.text };
  if (!run.context.guessed) readCalls(run, language, run.context.reading.embed(code));
}

/** A script file is a command too, so that a rule on `deploy.sh` holds for `bash deploy.sh`. */
function runFile(run: Invocation, file: Value, args: readonly Value[]): void {
  run.script = file;
  run.command.script = { text: file.text };
  run.traits.add("unknown");
  run.apply("load", file);
  if (!isKnown(file) || !/\.\w+$|artisan$|\//.test(file.text)) return;
  run.start([{ text: file.text.includes("/") ? file.text : `./${file.text}` }, ...args]);
}

/** Runs a shell's script file, or else its input. */
function runScriptFile(run: Invocation, language: Language, operands: readonly Value[]): void {
  const [file = STDIN, ...args] = operands;
  const content = run.contentOf(file);
  const isFile = file.content === undefined && !NAMES_STDIN.test(file.text);
  if (isFile) runFile(run, file, args);
  else if (!file.content) run.command.runsInput = true;
  if (!content) run.traits.add("unknown");
  else run.startShell(content, language, [file, ...args]);
}

function shell(run: Invocation): void {
  const [script, ...parameters] = run.operands;
  if (!run.has("-c")) {
    return runScriptFile(run, "bash", run.has("-s") ? [STDIN, ...run.operands] : run.operands);
  }
  if (script) run.startShell(script, "bash", parameters);
}

function powershell(run: Invocation): void {
  const [encoded] = run.values("-EncodedCommand");
  const [first] = run.operands;
  const text = encoded && decodeBase64(encoded.text, "utf-16le");
  if (text) return run.startShell({ text }, "powershell");
  const isFile = !first || first.text === "-" || run.has("-File") ||
    (!run.has("-Command") && /\.ps1$/i.test(first.text));
  if (isFile) runScriptFile(run, "powershell", run.operands);
  else run.startShell(joinWith(run.operands, " "), "powershell");
}

export function interpreter(run: Invocation): void {
  const { program, aliases = [] } = run.command;
  const isJavaScript = [program, ...aliases].some((name) => /^(node|deno|bun)$/.test(name));
  const language = isJavaScript ? "javascript" : aliases[0] ?? program;
  const codes = run.args.row.operands[0]?.role === "code"
    ? run.operands.slice(0, 1)
    : run.withRole("code");
  const [module] = run.values("-m").filter(() => language === "python");
  if (module) return runModule(run, module);
  const [file = STDIN, ...args] = codes.length > 0 ? [] : run.operands;
  for (const code of codes) readInline(run, language, code);
  if (codes.length === 0) {
    const content = run.contentOf(file);
    if (content) readInline(run, language, content);
    if (NAMES_STDIN.test(file.text)) run.command.runsInput = true;
    else if (!file.content) runFile(run, file, args);
  }
  // In `python -c 'print(open(sys.argv[1]).read())' a`, the file that is not known is an operand.
  const inputs = codes.length > 0 ? run.operands : args;
  const readsOperand = run.effects.some(({ use, word }) => use === "shown" && /argv/i.test(word));
  for (const input of readsOperand ? inputs : []) run.apply("show", input);
  // perl -p and ruby -n go through the files that follow.
  if (!run.has("-n", "-p", "-i")) return;
  run.traits.delete("consumes");
  const role = run.traits.has("in-place") ? "edit" : "show";
  for (const input of inputs) run.apply(role, input);
}

function runModule(run: Invocation, module: Value): void {
  run.traits.delete("consumes");
  run.start([module, ...run.operands]);
}

export const INTERPRETERS: Readonly<Record<string, Handler>> = {
  shell,
  powershell,
  interpreter,
  "go-run"(run) {
    run.script = run.operands.find(({ text }) => text.endsWith(".go"));
  },
  cmd(run) {
    const quoted = run.args.rest.map((word, at) =>
      at > 0 && /\s/.test(word.text) ? joinWith([{ text: '"' }, word, { text: '"' }], "") : word
    );
    if (quoted.length > 0) run.startShell(joinWith(quoted, " "), "cmd");
  },
};
