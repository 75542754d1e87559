// Archivers and compressors.
import { parseArguments } from "../arguments.ts";
import { type Handler, HERE, type Invocation } from "../invocation.ts";
import { applyFlags, applyOperand } from "../roles.ts";
import { concat, isKnown, isPlain, itemsOf, slice, unknown, type Value } from "../value.ts";

const SUFFIXES: Readonly<Record<string, string>> = {
  g: ".gz",
  p: ".gz",
  b: ".bz2",
  x: ".xz",
  z: ".zst",
};

/** In `tar czf a.tgz b`, the first word is a bundle whose values follow it in order. */
function readOldStyle(run: Invocation): void {
  const [first, ...rest] = run.words;
  if (!first || !/^[a-zA-Z]+$/.test(first.text)) return;
  const words = [...first.text].flatMap((letter): Value[] => {
    const flag = { text: `-${letter}` };
    return run.args.row.options.get(flag.text)?.takes ? [flag, ...rest.splice(0, 1)] : [flag];
  });
  const { flags, operands } = parseArguments([...words, ...rest], run.args.row);
  Object.assign(run.args, { flags, operands });
  for (const { option } of flags) option.traits.forEach((trait) => run.traits.add(trait));
  applyFlags(run);
}

function tar(run: Invocation): void {
  readOldStyle(run);
  for (const action of run.values("--checkpoint-action")) {
    if (action.text.startsWith("exec=")) run.startShell(slice(action, "exec=".length));
  }
  const [archive] = run.values("--file");
  const folders = run.values("--directory");
  const packs = run.has("--create", "--append", "--update");
  if (archive) run.apply(packs ? "write" : run.has("--to-stdout") ? "show" : "load", archive);
  if (run.has("--extract") && !run.has("--to-stdout")) {
    const members = run.operands.map((it) => concat([folders[0] ?? HERE, { text: "/" }, it]));
    for (const member of members) run.apply("write", member, { recursive: true });
    run.apply("fill", members.length > 0 ? HERE : folders[0] ?? HERE);
  }
  if (!packs) return;
  if (folders.length > 1 || run.has("--files-from")) run.traits.add("unknown");
  const { folder } = run;
  if (folders[0]) run.apply("folder", folders[0]);
  const isPiped = !archive || archive.text === "-";
  for (const member of run.operands) {
    run.apply(isPiped ? "show" : "copy", member, { recursive: true });
    if (run.has("--remove-files")) run.apply("delete", member, { recursive: true });
  }
  run.folder = folder;
}

/** The file is replaced by one with a suffix more, or less. */
function compress(run: Invocation): void {
  const { program } = run.command;
  const kind = program.replace(/^un/, "")[0]!;
  const suffix = SUFFIXES[kind] ?? "";
  const unpacks = run.has("--decompress") || program.includes("un");
  const keeps = run.has("--keep") || (kind === "z" && !run.has("--rm"));
  for (const file of run.operands) {
    if (run.has("--stdout", "--test", "--list")) {
      run.apply(run.has("--stdout") ? "show" : "load", file);
      continue;
    }
    // Once the disk has changed, a wildcard or an earlier `cd` may lead to another file.
    const mayBeAnother = run.context.reading.hasChangedDisk && !isPlain(run.anchor(file));
    const first = run.effects.length;
    run.apply("copy", file, run.has("--recursive") ? { recursive: true } : {});
    const [read] = run.effects.slice(first);
    if (read?.target !== "path" && read?.target !== "pattern") {
      run.apply("write", unknown(file.text));
    }
    if (!keeps) run.apply("delete", file, { moved: true });
    for (const from of read?.target === "path" ? [read.path] : read?.matches ?? []) {
      if (unpacks && !from.endsWith(suffix)) run.traits.add("unknown");
      const made = unpacks ? from.replace(/\.[^./]+$/, "") : from + suffix;
      run.apply("write", run.values("-o")[0] ?? { text: made }, { from });
    }
    if (mayBeAnother) run.traits.add("unknown");
  }
}

function zip(run: Invocation): void {
  // The words after -x or -i are patterns.
  const end = run.words.findIndex(({ text }) => /^(-[xi]|--(ex|in)clude)$/.test(text));
  const patterns = new Set(end < 0 ? [] : run.words.slice(end));
  const [archive, ...members] = run.operands.filter((word) => !patterns.has(word));
  if (!archive) return;
  const hasSuffix = !isKnown(archive) || /\.\w+$|^-$/.test(archive.text);
  run.apply("touch", hasSuffix ? archive : concat([archive, { text: ".zip" }]));
  for (const member of run.has("--delete") ? [] : members) {
    applyOperand(run, "copy", member);
    if (run.has("--move")) applyOperand(run, "delete", member);
  }
}

function unzip(run: Invocation): void {
  const [archive] = run.operands;
  const shows = run.has("-p", "-c");
  if (archive) run.apply(shows ? "show" : "load", archive);
  if (shows || run.has("-l", "-t", "-v", "-Z")) run.traits.add("known");
  else run.apply("fill", run.values("-d")[0] ?? HERE);
}

export const ARCHIVES: Readonly<Record<string, Handler>> = {
  cpio(run) {
    const { stdin } = run.context;
    if (!stdin || !run.has("--create", "--pass-through")) return;
    for (const file of itemsOf(stdin, /[\n\0]/)) run.apply("copy", file);
  },
  gpg(run) {
    const wraps = ["--symmetric", "--encrypt", "--sign", "--clearsign", "--store", "--enarmor"];
    for (const file of run.operands) run.apply(run.has(...wraps) ? "copy" : "load", file);
  },
  tar,
  compress,
  zip,
  unzip,
};
