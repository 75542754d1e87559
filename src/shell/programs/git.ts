// What git's words say beyond its flags.
import { lookUp } from "../../core/json.ts";
import { upFrom } from "../../core/paths.ts";
import { type Handler, HERE, type Invocation } from "../invocation.ts";
import { applyOperand, applyOperands } from "../roles.ts";
import { findRow } from "../table/row.ts";
import { concat, type Found, isKnown, joinWith, slice, unknown, type Value } from "../value.ts";
import { applyDiff, printFilesFound } from "./text.ts";

/** Settings and variables whose value git gives to a shell. */
const RUNS_SETTING =
  /^(core\.(sshcommand|pager|editor|fsmonitor)|sequence\.editor|diff\.external)$/;
const RUNS_VARIABLE = /^GIT_(SSH_COMMAND|PAGER|EDITOR|SEQUENCE_EDITOR|EXTERNAL_DIFF)$/;
/** One setting in GIT_CONFIG_PARAMETERS: `'name=value'` or `'name'='value'`. */
const QUOTED_SETTING = /'([^'=]+)(?:'='|=)([^']*)'/g;
/** A pathspec such as `*.sql`. */
const ANY_DEPTH = /^\*[^/]*$/;

/** The settings that the call itself gives, by `-c` or by variables. Names are in lower case. */
function settingsOf(run: Invocation): Map<string, Value> {
  const { variables } = run;
  const settings = new Map<string, Value>();
  for (const [name, key] of Object.entries(variables)) {
    const value = lookUp(variables, name.replace(/^GIT_CONFIG_KEY_/, "GIT_CONFIG_VALUE_"));
    if (value && name.startsWith("GIT_CONFIG_KEY_")) settings.set(key.text.toLowerCase(), value);
  }
  const quoted = variables.GIT_CONFIG_PARAMETERS?.text ?? "";
  for (const [, name, text] of quoted.matchAll(QUOTED_SETTING)) {
    settings.set(name!.toLowerCase(), { text: text! });
  }
  for (const { option: { spellings: [flag] }, value: word } of run.args.flags) {
    const end = word?.text.indexOf("=") ?? -1;
    if (!word || end < 0 || (flag !== "-c" && flag !== "--config-env")) continue;
    const given = slice(word, end + 1);
    const value = flag === "-c" ? given : lookUp(variables, given.text);
    if (value) settings.set(word.text.slice(0, end).toLowerCase(), value);
  }
  return settings;
}

function applySettings(run: Invocation): void {
  const settings = settingsOf(run);
  const scripts = [
    ...[...settings].filter(([name]) => RUNS_SETTING.test(name)),
    ...Object.entries(run.variables).filter(([name]) => RUNS_VARIABLE.test(name)),
  ];
  if (run.variables.GIT_DIR) run.apply("load", run.variables.GIT_DIR);
  // A git in such a script would find the same variables, and start it again.
  if (isStartedByGit(run)) return;
  for (const [, script] of scripts) run.startShell(script);
  if (settings.has("core.hookspath")) run.imply("--no-verify");
}

function isStartedByGit({ context: { reading, startedBy = -1 } }: Invocation): boolean {
  return reading.entries[startedBy]?.command.program === "git";
}

/** A sub-command that the table lacks may be an alias, and may do anything. */
function unlisted(run: Invocation): void {
  const [name] = run.operands;
  if (!name) return;
  run.traits.add("git-state");
  const alias = aliasFor(name.text, settingsOf(run), run);
  if (!alias || isStartedByGit(run)) return;
  const script = alias.text.startsWith("!") ? slice(alias, 1) : concat([{ text: "git " }, alias]);
  const words = run.words.slice(run.words.indexOf(name) + 1);
  run.startShell(joinWith([script, ...words], " "));
}

/** An alias may start with another, but none can take the place of git's own sub-commands. */
function aliasFor(name: string, settings: Map<string, Value>, run: Invocation): Value | undefined {
  const key = `alias.${name.toLowerCase()}`;
  const alias = settings.get(key);
  if (!alias || findRow(run.args.row.subcommands!, name)) return undefined;
  settings.delete(key);
  const first = alias.text.split(/\s/, 1)[0]!;
  const inner = aliasFor(first, settings, run);
  return inner ? concat([inner, slice(alias, first.length)]) : alias;
}

function root(run: Invocation): string | undefined {
  if (run.folder.left || run.context.elsewhere) return undefined;
  const { reading } = run.context;
  return upFrom(run.folder.path).find((folder) => reading.namesIn(folder).includes(".git"));
}

/** git matches a wildcard itself, at any depth. `:/` is the top of the work tree. */
function onPathspec(run: Invocation, role: "write" | "delete", word: Value, partial = false): void {
  const below = { recursive: true as const, ...(partial && { partial: true as const }) };
  if (/^:[!^(]/.test(word.text)) return;
  const path = word.text.startsWith(":/")
    ? { text: `${root(run) ?? "."}${word.text.slice(1)}` }
    : word;
  if (!path.pattern && ANY_DEPTH.test(path.text)) {
    return run.apply(role, run.anchor(HERE), { ...below, glob: path.text });
  }
  run.apply(role, run.anchor(path), isNamedFile(run, path) ? {} : below);
}

function isNamedFile(run: Invocation, word: Value): boolean {
  const path = run.pathOf(word);
  return path !== undefined && !run.context.reading.isFolder(path) && /\.[^/.]+$/.test(word.text);
}

function isOnDisk(run: Invocation, word: Value): boolean {
  const path = run.pathOf(word);
  if (path === undefined || word.pattern) return word.pattern !== undefined;
  return /^\.\.?(\/|$)|\*/.test(word.text) || run.context.reading.exists(path);
}

/** Without `--`, a word is a path if it is on disk, or if it follows a revision. */
function checkout(run: Invocation): void {
  const { beforeDashes } = run.args;
  const makesBranch = run.has("-b", "-B", "--orphan");
  const paths = beforeDashes === undefined
    ? run.operands.filter((word, at) => !makesBranch && (at > 0 || isOnDisk(run, word)))
    : run.operands.slice(beforeDashes);
  for (const path of paths) onPathspec(run, "write", path, true);
}

/** Files that are named, as in `git show HEAD:.env` or `git diff -- .env`, are shown. */
function show(run: Invocation): void {
  const { name } = run.args.row;
  if (name === "log" && !run.has("--patch", "-L")) return;
  const start = name === "grep" && !run.traits.has("given") ? 1 : 0;
  run.operands.forEach((word, at) => {
    if (at < start || !isKnown(word)) return;
    const inRevision = /^[^:]*:(?:\d:)?(.+)/.exec(word.text)?.[1];
    const top = inRevision?.startsWith(".") && /^\.\.?\//.test(inRevision) ? "." : root(run) ?? ".";
    const isPath = at >= (run.args.beforeDashes ?? Infinity) || isOnDisk(run, word) ||
      run.has("--no-index") || /(^|\/)\.\w[^/]*$/.test(word.text);
    if (inRevision) applyOperand(run, "show", { text: `${top}/${inRevision}` });
    else if (isPath && !/^\.\/?$/.test(word.text)) applyOperand(run, "show", word);
  });
}

/** With no path, it searches the current folder. */
function grep(run: Invocation): void {
  show(run);
  const namesPaths = run.operands.length > (run.args.beforeDashes ?? Infinity);
  if (run.effects.length === 0 && !namesPaths) applyOperand(run, "show", HERE);
  printFilesFound(run);
}

function listFiles(run: Invocation): void {
  const found = (run.operands.length > 0 ? run.operands : [HERE]).map((word): Found =>
    ANY_DEPTH.test(word.text)
      ? { root: run.anchor(HERE), glob: word.text, partial: true }
      : { root: run.anchor(word), partial: true }
  );
  run.output = { ...unknown(""), found };
}

function push(run: Invocation): void {
  const settings = [...settingsOf(run)];
  const configured = (name: RegExp): Value[] =>
    settings.filter(([key]) => name.test(key)).map(([, value]) => value);
  const refspecs = [...run.operands, ...configured(/^remote\..*\.push$/)];
  if (refspecs.some(({ text }) => text.startsWith("+"))) run.imply("--force");
  if (refspecs.some(({ text }) => /^\+?:./.test(text))) run.imply("--delete");
  for (const refspec of run.operands.slice(1)) {
    const branch = refspec.text.replace(/^\+?(.*:)?(refs\/heads\/)?/s, "");
    if (branch !== refspec.text) run.alsoMeans.set(refspec, [branch]);
  }
  const mirrors = configured(/^remote\..*\.mirror$/);
  if (mirrors.some(({ text }) => /^(true|yes|on|1)$/i.test(text))) run.imply("--mirror");
}

function onlyLooks(run: Invocation): void {
  run.traits.delete("git-state");
  run.traits.add("known");
}

export const GIT: Readonly<Record<string, Handler>> = {
  git: unlisted,
  "git-show": show,
  "git-grep": grep,
  "git-ls-files": listFiles,
  "git-checkout": checkout,
  "git-push": push,
  "git-settings": applySettings,
  /** `git-reset` is `git reset`. */
  "git-dashed"(run) {
    run.start([{ text: "git" }, { text: run.command.program.slice("git-".length) }, ...run.words]);
  },
  "git-root"(run) {
    const path = run.has("--show-toplevel") && run.args.flags.length === 1 ? root(run) : undefined;
    if (path) run.output = { text: `${path}\n`, others: run.folder.doubtful && [] };
  },
  "git-add"(run) {
    for (const word of run.operands) if (isNamedFile(run, word)) run.apply("load", word);
  },
  "git-apply"(run) {
    applyOperands(run);
    const strip = Number(run.values("-p")[0]?.text ?? 1);
    applyDiff(run, run.contentOf(run.operands[0] ?? { text: "-" }), strip);
  },
  "git-restore"(run) {
    if (!run.has("--staged") || run.has("--worktree")) {
      for (const path of run.operands) onPathspec(run, "write", path, true);
    } else if (run.traits.delete("git-files")) run.traits.add("git-state");
  },
  "git-stash"(run) {
    for (const path of run.operands) onPathspec(run, "write", path, true);
  },
  "git-clean"(run) {
    const paths = run.operands.length > 0 ? run.operands : [HERE];
    for (const path of paths) onPathspec(run, "delete", path, true);
    if (run.traits.has("dry")) onlyLooks(run);
  },
  "git-rm"(run) {
    if (run.has("--cached")) return;
    for (const path of run.operands) applyOperand(run, "delete", path);
  },
  /** `branch`, `tag` and `remote` list what there is, unless they are told to change it. */
  "git-list"(run) {
    const changes = run.has(
      "--delete",
      "--move",
      "--copy",
      "--set-upstream-to",
      "--unset-upstream",
      "--edit-description",
    );
    if (!changes && (run.operands.length === 0 || run.has("--list"))) onlyLooks(run);
  },
  "git-config"(run) {
    const looks = run.has("--get", "--get-all", "--get-regexp", "--list") ||
      /^(get|list)$/.test(run.operands[0]?.text ?? "") ||
      (run.operands.length === 1 && run.operands[0]!.text.includes(".") &&
        !run.has("--unset", "--unset-all"));
    const [file] = run.values("--file");
    if (looks) onlyLooks(run);
    if (file) run.apply(looks ? "show" : "edit", file);
  },
};
