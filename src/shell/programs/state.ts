// Built-ins that change the shell itself: its folder, its variables, what it runs.
import { basename, isInside, upFrom } from "../../core/paths.ts";
import type { Handler, Invocation } from "../invocation.ts";
import { MAX_COMMANDS_BEFORE_CD, MAX_EXPORTED } from "../limits.ts";
import { folderAt, resolve } from "../paths.ts";
import type { Reading } from "../reading.ts";
import type { Folder } from "../scope.ts";
import { asAssignment, EMPTY, isKnown, joinWith, unknown, type Value } from "../value.ts";

function target(run: Invocation): Folder {
  const { scope, reading } = run.context;
  const [word = { text: reading.place.home }] = [...run.values("-Path"), ...run.operands];
  if (word.text === "-") return scope.previous ?? { ...scope.folder, left: "unknown" };
  const isHome = run.context.language !== "bash" && /^~([/\\]|$)/.test(word.text);
  const named = isHome ? { text: reading.place.home + word.text.slice(1) } : word;
  const folder = folderAt(named, scope.folder, run.context);
  // After a `cd` to a folder that is not there, the next command runs in the old one.
  if (folder.doubtful && !scope.folder.left) {
    // If an earlier `cd` has failed, this one starts in the folder before that.
    const before = scope.folder.otherwise ?? scope.folder.path;
    const path = resolve(named.text, { path: before }, run.context);
    const otherwise = reading.isFolder(path) || mayHaveMade(path, reading) ? path : before;
    if (otherwise !== folder.path) return { ...folder, doubtful: true, otherwise };
  }
  // An earlier command may have removed the folder.
  return reading.hasChangedDisk && !reading.madeFolders.has(folder.path)
    ? { ...folder, doubtful: true }
    : folder;
}

/**
 * Whether an earlier command may have made a folder that is not on disk. It has written above or
 * below the folder, or its effect is unknown and it names the folder, as `cmake -B build` does.
 */
function mayHaveMade(folder: string, reading: Reading): boolean {
  if (!reading.hasChangedDisk) return false;
  const missing = upFrom(folder).filter((it) => !reading.isFolder(it)).map((it) => basename(it));
  const isOnTheWay = (path: string): boolean => isInside(path, folder) || isInside(folder, path);
  return reading.entries.slice(-MAX_COMMANDS_BEFORE_CD).some(
    ({ command: { effects, reach, args } }) => {
      const words = reach === "unknown" ? args.map(({ text }) => text).join(" ") : "";
      reading.spend(0, 1 + effects.length + words.length);
      const writes = effects.filter(({ action }) => action === "write");
      return writes.some(({ target, path }) => target !== "path" || isOnTheWay(path)) ||
        missing.some((name) => words.includes(name));
    },
  );
}

function declare(run: Invocation, exports: boolean): void {
  const { scope, reading } = run.context;
  for (const word of run.operands) {
    const [name = word.text, value] = asAssignment(word) ?? [];
    // `export $(cat .env)` may set anything.
    if (!value && !isKnown(word)) reading.isUncertain = true;
    if (!/^\w+$/.test(name)) continue;
    const old = scope.get(name)?.[0];
    // A function's own variable hides the old value only until the function ends.
    const isHiding = run.command.program === "local" && old;
    if (isHiding) reading.isUncertain = true;
    if (value) scope.set(name, [value]);
    if (!exports || scope.exported.includes(name)) continue;
    reading.isUncertain ||= scope.exported.length === MAX_EXPORTED;
    scope.exported = [...scope.exported, name].slice(-MAX_EXPORTED);
  }
  run.output = run.operands.length > 0 ? EMPTY : undefined;
}

function read(run: Invocation): void {
  const { scope, stdin } = run.context;
  const names = [...run.values("-a"), ...run.operands].map(({ text }) => text);
  for (const name of names.length > 0 ? names : ["REPLY", "MAPFILE"]) {
    const item = unknown(`$${name}`, [run.index]);
    const lines = stdin && isKnown(stdin) && names.length === 1 ? stdin.text.split("\n", 9) : [];
    const others = lines.filter(Boolean).map((text) => ({ text: text.trim() }));
    scope.set(name, [{
      ...item,
      found: stdin?.found,
      others: others.length > 0 ? others : undefined,
    }]);
  }
  run.output = EMPTY;
}

function source(run: Invocation): void {
  const [file] = run.operands;
  if (!file) return;
  run.script = file;
  run.apply("load", file);
  const content = run.contentOf(file);
  if (content) evaluate(run, content);
}

/** Running another command's output is what `sh` does at the end of a pipe. */
function evaluate(run: Invocation, script: Value): void {
  run.evaluate(script);
  if (run.command.codeFrom.length > 0) run.alsoRuns.push("sh");
}

/** The shell runs the text later, or never. Either way it counts. */
function trap(run: Invocation): void {
  const [script, signal] = run.operands;
  if (!script || !signal || script.text === "-") return;
  const { scope, reading } = run.context;
  const readTrap = (): void => run.evaluate(script, scope.child());
  const isUnset = [...script.text.matchAll(/\$\{?(\w+)/g)].some(([, name]) => !scope.get(name!));
  const isFunction = scope.functionNamed(script.text) !== undefined;
  if (!isKnown(script) || !(isUnset || isFunction)) return readTrap();
  // Its variables may be set later: `trap 'rm -r "$dir"' EXIT; dir=$(mktemp -d)`.
  run.handedOn.add(script);
  reading.isUncertain = true;
  reading.traps.push(readTrap);
}

/** The options that change what later words or redirections mean. */
const STEERING_OPTION = /^(noglob|allexport|physical|keyword|braceexpand)$/;

export const STATE: Readonly<Record<string, Handler>> = {
  cd(run) {
    run.context.scope.moveTo(target(run));
    run.output = EMPTY;
  },
  pushd(run) {
    const { scope } = run.context;
    const swaps = run.words.length === 0 || /^[+-]\d/.test(run.words[0]!.text);
    const folder = swaps ? { ...scope.folder, left: "unknown" as const } : target(run);
    scope.stack = { folder: scope.folder, rest: scope.stack };
    scope.moveTo(folder);
  },
  popd({ context: { scope } }) {
    scope.moveTo(scope.stack?.folder ?? { ...scope.folder, left: "unknown" });
    scope.stack = scope.stack?.rest;
  },
  export: (run) => declare(run, true),
  declare: (run) => declare(run, run.has("-x")),
  read,
  unset({ operands, context: { scope } }) {
    for (const { text } of operands) scope.set(text, [EMPTY]);
  },
  set(run) {
    if (run.values("-o", "+o").some(({ text }) => STEERING_OPTION.test(text))) {
      run.traits.add("unknown");
    }
    const setsParameters = run.operands.length > 0 || run.args.beforeDashes !== undefined;
    if (setsParameters) run.context.scope.set("@", run.operands);
    if (run.words.length > 0) run.output = EMPTY;
  },
  shift({ operands: [count], context: { scope, reading } }) {
    const parameters = scope.get("@") ?? [];
    reading.spend(parameters.length / 100, 0);
    const isSure = parameters.length > 0 && parameters.every(isKnown);
    scope.set("@", isSure ? parameters.slice(Number(count?.text ?? 1)) : [unknown("$@")]);
  },
  shopt(run) {
    run.context.reading.matchesHidden ||= run.operands.some(({ text }) => text === "dotglob");
  },
  eval(run) {
    for (const word of run.words) run.handedOn.add(word);
    evaluate(run, joinWith(run.words.slice(run.words[0]?.text === "--" ? 1 : 0), " "));
  },
  source,
  trap,
  alias({ operands, context: { scope } }) {
    for (const [name, text] of operands.map((word) => asAssignment(word) ?? [])) {
      if (text) scope.set(`alias ${name}`, [text]);
    }
  },
};
