// Text tools whose script or input says what they change.
import { parsePatch } from "../../core/patch.ts";
import type { Handler, Invocation } from "../invocation.ts";
import { applyOperands } from "../roles.ts";
import { concat, isKnown, isPlain, type Value } from "../value.ts";
import { filter } from "./output.ts";

const PATCH_ROLES = { add: "write", update: "edit", delete: "delete" } as const;
const DIFF_HEADER = /^--- ([^\t\r\n]+).*\r?\n\+\+\+ ([^\t\r\n]+)/gm;
const ADDED_LINE = /(?<=^\+)(?!\+\+ ).*/gm;
const DIFF_RENAME = /^(rename from|rename to|copy to) (.+)/gm;

const SED_ADDRESS = String.raw`(?:\d+(?:~\d+)?|\$|/(?:[^/\\\n]|\\.)*/I?)`;
/** One sed command that can only change the text that passes through, with its addresses. */
const HARMLESS_SED = new RegExp(
  String.raw`[\s;]*(?:${SED_ADDRESS}(?:,(?:${SED_ADDRESS}|\+\d+))?\s*!?\s*)?(?:` +
    String.raw`[{}=dDgGhHlnNpPqQxz]|[aic][ \\](?:[^\\\n]|\\[^])*|` +
    String.raw`[sy]([^\\\n])(?:(?!\1)[^\\]|\\[^])*\1(?:(?!\1)[^\\]|\\[^])*\1[gpiImM\d]*)[\s;]*`,
  "gy",
);
/** A `w file` or `r file` command, or the flag `w file` after a substitution. */
const SED_FILE = /(?:^|[;{\n\d$/|#,])\s*[gpiI]*([wWrR]) +([^\n]+)/g;
/** What a sed script looks for: the first half of a substitution, or an address. */
const SED_SEARCH = new RegExp(
  String
    .raw`(?<=^|[;{\n,!])\s*(?:${SED_ADDRESS}[\s,]*){0,2}(?:s([/|#:,@~])(?:(?!\1)[^\\]|\\.)*\1)?`,
  "g",
);
const MAX_SED_SCRIPT = 10_000;

/** What could make an awk program write, read or run anything. */
const AWK_SIDE_EFFECT = /system|getline|@|ARGV|(?<!\|)\|(?!\|)|\bprintf?\b[^;}\n]{0,500}>/;

function scriptsOf(run: Invocation, flag: string): Value[] {
  return run.traits.has("given") ? run.values(flag) : run.operands.slice(0, 1);
}

function sed(run: Invocation): void {
  const [suffix] = run.values("--in-place");
  // BSD's -i takes the next word, which is nearly always empty.
  const hasSuffixWord = run.has("--in-place") && !suffix &&
    /^(\.\w+)?$/.test(run.operands[0]?.text ?? "-");
  if (hasSuffixWord && run.operands.length > (run.traits.has("given") ? 1 : 2)) {
    run.operands.shift();
  }
  const scripts = scriptsOf(run, "--expression");
  const whole = scripts.map(({ text }) => text).join("\n");
  if (run.has("--in-place") && whole.length <= MAX_SED_SCRIPT) {
    run.command.addedText = whole.replace(SED_SEARCH, "");
  }
  for (const script of scripts) {
    const isShort = script.text.length <= MAX_SED_SCRIPT;
    if (isShort && isPlain(script) && script.text.replace(HARMLESS_SED, "") === "") continue;
    run.traits.add("unknown");
    if (!isShort || !isKnown(script)) continue;
    const rest = script.text.replace(HARMLESS_SED, ";");
    for (const [, verb = "", text = ""] of rest.matchAll(SED_FILE)) {
      run.apply(/w/i.test(verb) ? "write" : "show", { text });
    }
  }
  applyOperands(run);
  keepBackups(run, suffix);
}

/** An in-place edit with a suffix leaves the old text beside the file. */
function keepBackups(run: Invocation, suffix: Value | undefined): void {
  if (!suffix || suffix.text === "") return;
  if (/[*/]/.test(suffix.text)) run.traits.add("unknown");
  for (const { action, target, path, matches = [] } of [...run.effects]) {
    if (action !== "edit") continue;
    for (const from of target === "path" ? [path] : matches) {
      run.apply("write", concat([{ text: from }, suffix]), { from });
    }
  }
}

function awk(run: Invocation): void {
  if (run.values("--include").some(({ text }) => text === "inplace")) run.traits.add("in-place");
  run.script = run.values("--file")[0];
  for (const program of scriptsOf(run, "--source")) {
    if (isPlain(program) && !AWK_SIDE_EFFECT.test(program.text)) continue;
    run.traits.add("unknown");
    run.context.reading.need("rare").readInline(run, "awk", program);
  }
  // An operand such as x=1 sets a variable.
  const start = run.traits.has("given") ? 0 : 1;
  const files = run.operands.slice(start).filter(({ text }) => !/^\w+=/.test(text));
  for (const file of files) run.apply(run.traits.has("in-place") ? "edit" : "show", file);
}

function grep(run: Invocation): void {
  if (run.values("--directories").some(({ text }) => text === "recurse")) {
    run.traits.add("recursive");
  }
  const levels = run.args.flags.filter(({ option }) => option.spellings[0] === "--unrestricted");
  const skipsNone = levels.length > 1 ||
    (run.has("--hidden") && run.has("--no-ignore", "--unrestricted"));
  if (skipsNone) run.traits.delete("partial");
  // `rg --files` only lists.
  if (run.has("--files")) return;
  filter(run);
  printFilesFound(run);
}

/** A search that only lists files prints some of those that it reads. */
export function printFilesFound(run: Invocation): void {
  if (!run.has("--files-with-matches", "--files-without-match")) return;
  const found = run.effects.filter(({ target }) => target === "path").map(({ path, glob }) => {
    return { root: { text: path }, partial: true as const, ...(glob && { glob }) };
  });
  if (found.length > 0) run.output = { text: "", prefix: "", found };
}

function addedLines(diff: string): string {
  return diff.match(ADDED_LINE)?.join("\n") ?? "";
}

function applyPatch(run: Invocation): void {
  const patch = run.words[0] ?? run.context.stdin;
  if (!patch || !isPlain(patch)) run.traits.add("unknown");
  run.command.addedText = addedLines(patch?.text ?? "");
  for (const { operation, path, movedTo } of parsePatch(patch?.text ?? "")) {
    const file = { text: path };
    if (movedTo) {
      run.apply("delete", file, { moved: true });
      run.apply("write", { text: movedTo }, { from: run.pathOf(file) });
    } else {
      run.apply(PATCH_ROLES[operation], file);
    }
  }
}

/** Takes the files from a unified diff that the call holds, or that it reads from disk. */
export function applyDiff(run: Invocation, diff: Value | undefined, strip: number): void {
  const { reading: { place }, elsewhere } = run.context;
  const onDisk = elsewhere ? [] : run.pathsRead().map((path) => place.readPatch?.(path) ?? "");
  const text = [diff?.text ?? "", ...onDisk].join("\n");
  run.command.addedText = addedLines(text);
  const named = (path: string): string => path.replace(/^"(.*)"$/, "$1");
  for (const [, before = "", after = ""] of text.matchAll(DIFF_HEADER)) {
    const role = after === "/dev/null" ? "delete" : before === "/dev/null" ? "write" : "edit";
    const path = named(role === "delete" ? before : after);
    run.apply(role, { text: path.split("/").slice(strip).join("/") });
  }
  for (const [, side, path = ""] of text.matchAll(DIFF_RENAME)) {
    run.apply(side === "rename from" ? "delete" : "write", { text: named(path) });
  }
}

function patch(run: Invocation): void {
  applyOperands(run);
  const [file = { text: "-" }] = run.values("--input");
  const strip = Number(run.values("--strip")[0]?.text ?? -1);
  if (run.operands.length === 0) applyDiff(run, run.contentOf(file), strip);
}

export const TEXT: Readonly<Record<string, Handler>> = {
  sed,
  awk,
  grep,
  patch,
  editor(run) {
    for (const file of run.operands.filter(({ text }) => !text.startsWith("+"))) {
      run.apply("show", file);
      run.apply("edit", file);
    }
  },
  "apply-patch": applyPatch,
};
