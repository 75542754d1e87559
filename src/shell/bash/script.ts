// Walks a bash script in the order in which it would run.
import { runCommand } from "../command.ts";
import { effectsOn } from "../effects.ts";
import { MAX_DEPTH, MAX_ROUNDS } from "../limits.ts";
import type { Context } from "../reading.ts";
import { type Redirected, settleInput } from "../redirections.ts";
import type { Folder } from "../scope.ts";
import { concat, EMPTY, isKnown, joinWith, mergeSources, unknown, type Value } from "../value.ts";
import type { Syntax } from "./parser.ts";
import { assignedValues, redirect, wordsOf } from "./parts.ts";
import { parsePlain } from "./plain.ts";
import { checkSize } from "./size.ts";
import { Expander } from "./words.ts";

type Node = Syntax.Statement | Syntax.CompoundList | Syntax.PipelineNode | Syntax.AndOr;

/** Adds the script's commands to the reading, and gives its output. */
export function readBash(text: string, context: Context): Value {
  // bash takes the CR of a CRLF for part of a word, but whoever wrote it meant the end of a line.
  const source = text.includes("\r\n") ? text.replaceAll("\r\n", "\n") : text;
  context.reading.isUncertain ||= source !== text;
  checkSize(source);
  const script = parsePlain(source) ?? context.reading.need("parser").parse(source);
  return runScript(script, source, {
    ...context,
    isOriginal: context.isOriginal && source === text,
  });
}

function runScript(script: Syntax.ParsedScript, text: string, context: Context): Value {
  const output = runAll(script.commands, context);
  const [error] = script.errors ?? [];
  if (error) context.reading.unread.push({ why: error.message, text, context });
  return output;
}

function substitute(script: Syntax.ParsedScript | undefined, text: string, around: Context): Value {
  const depth = around.depth + 1;
  const isOriginal = around.isOriginal && script?.source === undefined;
  const context = { ...around, depth, scope: around.scope.child(), stdout: undefined, isOriginal };
  if (script && depth <= MAX_DEPTH) return runScript(script, text, context);
  around.reading.unread.push({ why: "it nests too deeply", text, context });
  return unknown("");
}

function expander(context: Context): Expander {
  return new Expander(context, substitute);
}

function runAll(nodes: readonly Node[], context: Context): Value {
  return together(nodes.map((node) => run(node, context)));
}

/** The output of several commands. */
function together(outputs: readonly Value[]): Value {
  const printed = outputs.filter((output) => output.text !== "" || !isKnown(output));
  if (printed.length <= 1) return printed[0] ?? EMPTY;
  if (printed.every(isKnown)) return concat(printed);
  return unknown("", mergeSources(printed.map(({ from }) => from)));
}

function run(node: Node, context: Context): Value {
  context.reading.spend(0, 16);
  switch (node.type) {
    case "Command":
      return runIntoProcess(node, context) ?? runSimple(node, context);
    case "Statement":
      return run(node.command, node.background ? inSubshell(context) : context);
    case "CompoundList":
      return runAll(node.commands, context);
    case "BraceGroup":
      return run(node.body, context);
    case "Subshell":
    case "Coproc":
      return run(node.body, inSubshell(context));
    case "Pipeline":
      return runPipeline(node.commands, context);
    case "AndOr":
      return runAndOr(node, context);
    case "Redirected":
      return runRedirected(node, context);
    case "If": {
      const tested = run(node.clause, context);
      const others = node.elif.map(({ clause, then }) => [clause, then]);
      return together([
        tested,
        runBranches([[node.then], ...others, [node.else ?? []].flat()], context),
      ]);
    }
    case "Case":
      for (const word of [node.word, ...node.items.flatMap((item) => item.pattern)]) {
        expander(context).visit(word);
      }
      return runBranches(node.items.map(({ body }) => [body]), context);
    case "For":
    case "Select":
      return runFor(node, context);
    case "While":
      return runLoop([node.clause, node.body], context);
    case "ArithmeticFor":
      for (const part of [node.initialize, node.test, node.update]) {
        if (part) expander(context).visit(part);
      }
      return runLoop([node.body], context);
    case "Function":
      context.scope.define(node.name.value, node.body);
      return EMPTY;
    case "TestCommand":
    case "ArithmeticCommand":
      if (node.expression) expander(context).visit(node.expression);
      return EMPTY;
  }
}

function inSubshell(context: Context): Context {
  return { ...context, scope: context.scope.child() };
}

function runPipeline(stages: readonly Node[], context: Context): Value {
  if (stages.length <= 1) return runAll(stages, context);
  let input: Partial<Context> = {};
  let output = EMPTY;
  stages.forEach((stage, at) => {
    const stdout = at === stages.length - 1 ? context.stdout : undefined;
    output = run(stage, { ...inSubshell(context), ...input, stdout });
    input = { stdin: output, pipedFrom: context.reading.entries.length - 1 };
    if (output.from?.length) input = { ...input, pipedFrom: output.from.at(-1) };
  });
  return output;
}

function runAndOr(
  { commands: [first, ...rest], operators }: Syntax.AndOr,
  context: Context,
): Value {
  const { scope } = context;
  const start = scope.folder;
  const outputs = [run(first!, context)];
  // Each command after `&&` can count on those before it. What comes later cannot.
  let branch = scope.child();
  if (scope.folder !== start) branch.folder = { ...scope.folder, otherwise: undefined };
  rest.forEach((node, at) => {
    if (operators[at] === "&&") {
      const before = branch.folder;
      outputs.push(run(node, { ...context, scope: branch }));
      if (branch.folder !== before) branch.folder = { ...branch.folder, otherwise: undefined };
      return;
    }
    scope.merge(branch);
    branch = scope.child();
    // What runs because `cd` failed is still in the old folder.
    const fallback = start === scope.folder ? start : { ...start, doubtful: true as const };
    branch.folder = fallback;
    outputs.push(run(node, { ...context, scope: branch }));
    if (branch.folder === fallback) branch.folder = scope.folder;
    // After `cd x || exit`, nothing runs in the old folder.
    const ends = /^(exit|return)$/.test(context.reading.entries.at(-1)?.command.program ?? "");
    if (ends && start !== scope.folder) scope.folder = { ...scope.folder, otherwise: undefined };
    scope.merge(branch);
    branch = scope.child();
  });
  scope.merge(branch);
  const output = together(outputs);
  const isSure = !isKnown(output) || output.text === "" || !operators.includes("||");
  return isSure ? output : unknown("", output.from);
}

/** Each branch starts from the same state, and any of them may have run. */
function runBranches(branches: readonly (readonly Node[])[], context: Context): Value {
  const { folder } = context.scope;
  const results = branches.map((nodes) => {
    const inner = inSubshell(context);
    return { scope: inner.scope, output: runAll(nodes, inner) };
  });
  for (const { scope } of results) {
    if (scope.folder === folder) scope.folder = context.scope.folder;
    context.scope.merge(scope);
  }
  return unknown("", mergeSources(results.map(({ output }) => output.from)));
}

/** The body is read once. If it changes what a later round would see, anything may happen. */
function runLoop(nodes: readonly Node[], context: Context): Value {
  const inner = inSubshell(context);
  const { from } = runAll(nodes, inner);
  context.reading.isUncertain ||= inner.scope.changesParent();
  context.scope.merge(inner.scope);
  return unknown("", from);
}

function runFor(node: Syntax.For | Syntax.Select, context: Context): Value {
  const { reading, scope } = context;
  const name = node.name.value;
  const listed = node.wordlist?.flatMap((word) => expander(context).fields(word));
  const items = listed ?? scope.get("@") ?? [unknown(`$${name}`)];
  const outputs: Value[] = [];
  for (const [at, item] of items.entries()) {
    const isLastRound = ++reading.rounds > MAX_ROUNDS && at < items.length - 1;
    const value = isLastRound ? { ...item, others: items.slice(at + 1) } : item;
    const isOneItem = isKnown(value) && !value.pattern && !isLastRound;
    scope.set(name, [isKnown(value) || value.pieces ? value : { ...value, text: `$${name}` }]);
    const [first, { folder }] = [reading.entries.length, scope];
    outputs.push(isOneItem ? run(node.body, context) : runLoop([node.body], context));
    const losesItsWay = reading.entries.slice(first).some(({ command }) => command.cwdUnknown);
    if (losesItsWay && value.pattern && !folder.left) runInEachFolder(node, value, folder, context);
    if (isLastRound) break;
  }
  return together(outputs);
}

/** Reads a loop such as `for d in packages/*; do cd $d ...` again, to learn where it runs. */
function runInEachFolder(
  { name, body }: Syntax.For | Syntax.Select,
  pattern: Value,
  folder: Folder,
  context: Context,
): void {
  const { reading } = context;
  const [listing] = effectsOn(pattern, { action: "read" }, folder, context);
  for (const path of listing?.matches?.filter((it) => reading.isFolder(it)) ?? []) {
    if (++reading.rounds > MAX_ROUNDS) return;
    const inner = inSubshell(context);
    inner.scope.folder = folder;
    inner.scope.set(name.value, [{ text: pattern.text.endsWith("/") ? `${path}/` : path }]);
    run(body, inner);
  }
}

/** The files of a block's redirections belong to a command with no program. */
function runBlockRedirections(effects: Redirected["effects"], context: Context): Value {
  const output = runCommand([], { ...context, stdin: undefined, stdout: undefined }, effects);
  context.reading.entries.at(-1)!.command.forBlock = true;
  return output;
}

function runRedirected({ command, redirects }: Syntax.Redirected, around: Context): Value {
  const { effects, context } = redirect(redirects, expander(around));
  if (effects.length === 0) return run(command, context);
  const { from } = runBlockRedirections(effects, around);
  const readsFile = effects.some(({ action }) => action === "read");
  return run(command, readsFile ? { ...context, stdin: unknown("", from) } : context);
}

/** `a > >(b)` is a pipe from `a` to `b`. */
function runIntoProcess(node: Syntax.Command, context: Context): Value | undefined {
  const last = node.redirects.findLast((it) => it.type !== "HereDoc" && !it.descriptor);
  if (!last || last.type === "HereDoc") return undefined;
  if (!/^&?>>?$/.test(last.operator) || !last.target?.text.startsWith(">(")) return undefined;
  const redirects = node.redirects.filter((it) => it !== last);
  const stdin = runSimple(node, { ...context, stdout: undefined }, redirects);
  const piped = { ...context, stdin, pipedFrom: stdin.from?.at(-1) };
  return expander(piped).fields(last.target)[0]?.content ?? unknown("");
}

function runSimple(node: Syntax.Command, around: Context, redirects = node.redirects): Value {
  const { reading, scope } = around;
  const expand = expander(around);
  const words = wordsOf(node, expand);
  const variables = { ...around.variables };
  for (const item of node.prefix) {
    if (item.type !== "Assignment") continue;
    const values = assignedValues(item, expand);
    if (words.length === 0) scope.set(item.name, values);
    variables[item.name] = values[0] ?? EMPTY;
  }
  const { effects, context } = redirect(redirects, expander({ ...around, variables }));
  const body = scope.functionNamed(words[0]?.text ?? "") as Node | undefined;
  if (body && !reading.running.has(body)) {
    if (effects.length > 0) runBlockRedirections(effects, context);
    return callFunction(body, words.slice(1), context);
  }
  const [alias] = scope.get(`alias ${words[0]?.text}`) ?? [];
  if (alias && !reading.running.has(alias)) {
    reading.running.add(alias);
    reading.readValue(joinWith([alias, ...words.slice(1)], " "), {
      ...context,
      depth: around.depth + 1,
    });
    reading.running.delete(alias);
  }
  const index = reading.entries.length;
  const output = runCommand(words, context, effects);
  settleInput(index, effects, context);
  if (words.length > 0) return output;
  // `$(< file)` prints the file.
  return effects.some(({ action }) => action === "read") ? output : EMPTY;
}

function callFunction(body: Node, parameters: Value[], context: Context): Value {
  const { reading, scope, depth, variables = {} } = context;
  const before = scope.get("@") ?? [unknown("$@")];
  scope.set("@", parameters);
  for (const [name, value] of Object.entries(variables)) scope.set(name, [value]);
  reading.running.add(body);
  const output = run(body, { ...context, depth: depth + 1 });
  reading.running.delete(body);
  scope.set("@", before);
  return output;
}
