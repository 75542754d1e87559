// Programs that take files from one place to another.
import { basename, dirname } from "../../core/paths.ts";
import { type Handler, HERE, type Invocation } from "../invocation.ts";
import { resolve } from "../paths.ts";
import { applyOperand } from "../roles.ts";
import { concat, isKnown, slice, unknown, type Value } from "../value.ts";

type Manner = "copy" | "move" | "link";

/** A word that can only be a folder. */
const FOLDER = /(^|[/\\])\.{0,2}$/;
/** `host:path`, `user@host:path` or `s3://bucket`. */
const REMOTE = /^[^/\\:]+:/;
const DRIVE = /^[a-z]:[/\\]/i;

function sourcesAndTarget(run: Invocation): { sources: Value[]; target?: Value; into: boolean } {
  const [folder] = run.values("--target-directory");
  if (folder) return { sources: run.operands, target: folder, into: true };
  const sources = run.operands.slice(0, -1);
  const target = run.operands.at(-1);
  const into = !!target && !run.has("--no-target-directory") && isFolder(run, target, sources);
  return { sources, target, into };
}

export function isFolder(run: Invocation, target: Value, sources: readonly Value[]): boolean {
  if (sources.length > 1 || FOLDER.test(target.text)) return true;
  const path = run.pathOf(target);
  const { reading } = run.context;
  return path !== undefined && (path === reading.place.home || reading.isFolder(path));
}

export function transfer(
  run: Invocation,
  manner: Manner,
  { sources, target, into }: ReturnType<typeof sourcesAndTarget>,
): void {
  if (!target || sources.length === 0) return;
  const { reading } = run.context;
  // A wildcard at the end may stand for a source as well as for the target.
  if (target.pattern) run.traits.add("unknown");
  for (const source of sources) {
    const isWhole = manner === "move" ? mayBeFolder(run, source) : run.traits.has("recursive");
    const below = isWhole ? { recursive: true as const } : {};
    const first = run.effects.length;
    if (manner === "move") run.apply("delete", source, { ...below, moved: true });
    else if (manner === "copy") run.apply("copy", source, below);
    const [taken] = run.effects.slice(first);
    const paths = taken?.target === "pattern" ? taken.matches ?? [] : [run.pathOf(source)];
    if (paths.length === 0 && !into) run.apply("write", target, below);
    const mayMatchMore = source.pattern && reading.hasChangedDisk;
    if (mayMatchMore) run.traits.add("unknown");
    const isUnnamed = source.found ||
      (mayMatchMore && manner === "move" && into && paths.length === 0);
    const mayBeEither = sources.length === 1 && paths.length === 1 && !isUnnamed &&
      manner !== "link" && isFolderInDoubt(run, target, isWhole);
    for (const from of isUnnamed ? [undefined] : paths) {
      const name = from === undefined ? unknown("*") : { text: nameIn(source, from) };
      const inside = concat([target, { text: "/" }, name]);
      for (const path of mayBeEither ? [target, inside] : [into ? inside : target]) {
        run.apply("write", path, { ...below, ...(from && manner !== "link" && { from }) });
      }
      // What is copied into a folder changes that folder, whatever it is called.
      if (into && from === undefined) run.apply("touch", target);
    }
    if (manner === "move" && isWhole) {
      for (const { path, keepsText } of run.effects.slice(first)) {
        if (!keepsText) reading.movedFolders.add(path);
      }
    }
  }
}

/**
 * Whether a target may be a folder to go into, or else a new name. `mv a b/` renames the folder `a`
 * if there is no `b`, and the disk does not show what the call has moved.
 */
function isFolderInDoubt(run: Invocation, target: Value, isWhole: boolean): boolean {
  const path = run.pathOf(target);
  if (path === undefined || run.has("--target-directory", "--no-target-directory")) return false;
  const { reading } = run.context;
  return reading.movedFolders.has(path) ||
    (isWhole && /[^.]\/$/.test(target.text) && !reading.isFolder(path));
}

/** `cp -r a/. b` copies what is in `a`, and makes no `b/a`. */
function nameIn(source: Value, path: string): string {
  return /(^|\/)\.\.?\/*$/.test(source.text) ? "." : basename(path);
}

/** What is not on disk, or has been changed by the call, may be anything. */
function mayBeFolder(run: Invocation, source: Value): boolean {
  const path = run.pathOf(source);
  const { reading } = run.context;
  if (path === undefined || source.pattern || reading.isFolder(path)) return true;
  return !/[^/]\.[^/.]+$|(^|\/)\.[^/.]+$/.test(source.text);
}

function link(run: Invocation): void {
  const plan = run.operands.length === 1 && !run.has("--target-directory")
    ? { sources: run.operands, target: HERE, into: true }
    : sourcesAndTarget(run);
  transfer(run, run.has("--symbolic") ? "link" : "copy", plan);
  const [source, second] = plan.sources;
  const made = run.effects.at(-1)?.path;
  if (!run.has("--symbolic") || !made || !source || second || !isKnown(source)) return;
  run.context.reading.links.set(made, resolve(source.text, { path: dirname(made) }, run.context));
}

/** scp, rsync and the clouds' copies, where either side may be on another machine. */
function remoteCopy(run: Invocation): void {
  const target = run.operands.at(-1);
  if (!target) return;
  const hasDrives = run.context.reading.place.os === "windows" || run.context.language !== "bash";
  const isRemote = ({ text }: Value): boolean =>
    REMOTE.test(text) && !(hasDrives && DRIVE.test(text));
  const sources = run.operands.slice(0, -1);
  const local = sources.filter((source) => !isRemote(source));
  const removes = run.has("--remove-source-files") || /^(mv|move)$/.test(run.args.row.name);
  if (removes) local.forEach((source) => applyOperand(run, "delete", source));
  if (isRemote(target)) {
    run.traits.add("sends");
    for (const source of local) applyOperand(run, "send", source);
    return;
  }
  if (run.has("--delete")) run.traits.add("recursive");
  const into = run.traits.has("recursive") || isFolder(run, target, sources);
  const targetPath = run.pathOf(target);
  const replacesFile = targetPath !== undefined && run.context.reading.exists(targetPath);
  for (const source of sources) {
    // With a slash at its end, the source is what is in the folder.
    const meansContents = /\/\.?$/.test(source.text) || run.args.row.name === "sync";
    const name = basename(source.text.replace(REMOTE, ""));
    const isFile = !meansContents && (replacesFile || /\.\w+$/.test(name)) &&
      !isFolder(run, target, sources);
    const named = isKnown(source) && !source.pattern ? { text: name } : unknown("*");
    const path = into && !isFile && !meansContents
      ? concat([target, { text: "/" }, named])
      : target;
    const from = isRemote(source) || source.pattern ? undefined : run.pathOf(source);
    const below = run.traits.has("recursive") && !isFile;
    if (!isRemote(source)) applyOperand(run, "copy", source);
    run.apply("write", path, { ...(from && { from }), ...(below && { recursive: true }) });
    if (below && run.has("--delete")) run.apply("delete", path, { recursive: true, partial: true });
  }
}

function mkdir(run: Invocation): void {
  for (const folder of run.operands) {
    const path = run.pathOf(folder);
    const { reading } = run.context;
    if (path !== undefined && reading.isFolder(path)) continue;
    run.apply("touch", folder);
    if (path !== undefined && !run.context.elsewhere) reading.madeFolders.add(path);
  }
}

function dd(run: Invocation): void {
  for (const word of run.operands) {
    if (word.text.startsWith("if=")) {
      const writes = run.operands.some(({ text }) => /^of=(?!\/dev\/std)/.test(text));
      run.apply(writes ? "copy" : "show", slice(word, 3));
    } else if (word.text.startsWith("of=")) run.apply("write", slice(word, 3));
  }
}

export const COPY: Readonly<Record<string, Handler>> = {
  copy: (run) => transfer(run, "copy", sourcesAndTarget(run)),
  move: (run) => transfer(run, "move", sourcesAndTarget(run)),
  install: (run) =>
    run.has("--directory") ? mkdir(run) : transfer(run, "copy", sourcesAndTarget(run)),
  link,
  "remote-copy": remoteCopy,
  /** It copies what one folder holds into another. Later operands only narrow that. */
  robocopy(run) {
    const [source, target] = run.operands;
    if (!source || !target) return;
    run.apply("copy", source, { recursive: true });
    if (run.has("/move")) run.apply("delete", source, { recursive: true, moved: true });
    run.apply("write", target, { recursive: true, from: run.pathOf(source) });
    if (run.has("/mir")) run.apply("delete", target, { recursive: true, partial: true });
  },
  mkdir,
  dd,
  shred(run) {
    for (const file of run.operands) run.apply(run.has("--remove") ? "delete" : "write", file);
  },
};
