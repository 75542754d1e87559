// What git's words say beyond its flags.
import { dirname } from "../../core/paths.ts";
import { type Handler, HERE, type Invocation } from "../invocation.ts";
import { applyOperand, applyOperands } from "../roles.ts";
import { concat, isKnown, joinWith, slice, type Value } from "../value.ts";
import { applyDiff } from "./text.ts";

/** The value of `-c name=value`. git ignores the case of a name. */
function configured(run: Invocation, name: string): Value | undefined {
  const start = `${name}=`.toLowerCase();
  const setting = run.values("-c").findLast(({ text }) => text.toLowerCase().startsWith(start));
  return setting && slice(setting, start.length);
}

/** A sub-command that the table lacks may be an alias, and may do anything. */
function unlisted(run: Invocation): void {
  const [name, ...rest] = run.operands;
  if (!name) return;
  run.traits.add("git-state");
  const alias = configured(run, `alias.${name.text}`);
  if (!alias) return;
  const script = alias.text.startsWith("!") ? slice(alias, 1) : concat([{ text: "git " }, alias]);
  const words = run.words.slice(run.words.indexOf(name) + 1);
  run.startShell(joinWith([script, ...words.length > 0 ? words : rest], " "));
}

function root(run: Invocation): string | undefined {
  if (run.folder.left || run.context.elsewhere) return undefined;
  for (let folder = run.folder.path;; folder = dirname(folder)) {
    if (run.context.reading.namesIn(folder).includes(".git")) return folder;
    if (dirname(folder) === folder) return undefined;
  }
}

/** git matches a wildcard itself, at any depth. `:/` is the top of the work tree. */
function onPathspec(run: Invocation, role: "write" | "delete", word: Value, partial = false): void {
  const below = { recursive: true as const, ...(partial && { partial: true as const }) };
  if (/^:[!^(]/.test(word.text)) return;
  const path = word.text.startsWith(":/")
    ? { text: `${root(run) ?? "."}${word.text.slice(1)}` }
    : word;
  if (!path.pattern && /^\*[^/]*$/.test(path.text)) {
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
  return /^\.\.?(\/|$)/.test(word.text) || run.context.reading.exists(path);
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

function push(run: Invocation): void {
  for (const { text } of run.operands) {
    if (text.startsWith("+")) run.imply("--force");
    if (/^\+?:./.test(text)) run.imply("--delete");
  }
  skipsHooks(run);
}

function skipsHooks(run: Invocation): void {
  if (configured(run, "core.hooksPath")) run.imply("--no-verify");
}

function onlyLooks(run: Invocation): void {
  run.traits.delete("git-state");
  run.traits.add("known");
}

export const GIT: Readonly<Record<string, Handler>> = {
  git: unlisted,
  "git-show": show,
  "git-checkout": checkout,
  "git-push": push,
  "git-commit": skipsHooks,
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
  "git-clean"(run) {
    const paths = run.operands.length > 0 ? run.operands : [HERE];
    for (const path of paths) onPathspec(run, "delete", path, true);
    if (run.traits.has("dry")) onlyLooks(run);
  },
  "git-rm"(run) {
    if (!run.has("--cached")) {
      for (const path of run.operands) {
        applyOperand(run, "delete", path);
      }
    }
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
