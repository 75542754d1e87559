// What a call tells about its own output: which files it came from, and what was asked for.
import type { Call } from "../../core/call.ts";
import { basename, resolvePath } from "../../core/paths.ts";
import { anyOf } from "../../core/regex.ts";
import { namesOnlyCredential } from "../../secrets/detect/names.ts";
import type { Request } from "../../secrets/detect/scanner.ts";
import { lineEnd } from "../../secrets/policy/lines.ts";
import { holdsSamples } from "../../secrets/policy/sample_files.ts";

/** What names the file that a line is from: a diff's header above it, or grep's prefix. */
const FILE_HEADING = /^(?:diff --git \S+ b\/(?<diffed>\S+)|(?<found>[\w./@-]{1,200}\.\w{1,10}):)/gm;

export function filesRead({ tool }: Call): string[] {
  const files = tool?.uses.flatMap(({ files }) => files) ?? [];
  return files.filter(({ action }) => action === "read").map(({ path }) => path);
}

/**
 * Gives a test of whether a place in a call's output shows a test, an example or a manual. It must
 * be asked in text order.
 */
export function sampleTest(text: string, call: Call, project: string): (at: number) => boolean {
  const isSample = (path: string): boolean =>
    holdsSamples(resolvePath(path, { os: "linux", home: "", cwd: project }), project);
  const read = filesRead(call);
  if (read.length > 0 && read.every(isSample)) return () => true;

  let headings: RegExpExecArray[] | undefined;
  let passed = 0;
  let diffed: string | undefined;
  let found: { path: string; lineEnd: number } | undefined;
  return (at) => {
    headings ??= [...text.matchAll(FILE_HEADING)];
    for (; passed < headings.length && headings[passed]!.index <= at; passed++) {
      const { index, groups } = headings[passed]!;
      if (groups!.diffed) diffed = groups!.diffed;
      else found = { path: groups!.found!, lineEnd: lineEnd(text, index) };
    }
    const path = found && at < found.lineEnd ? found.path : diffed;
    return path !== undefined && isSample(path);
  };
}

/** A word that is one name: `$API_KEY`, `^API_KEY=`, `{.data.password}`, `--field=token`. */
const NAME_IN_WORD = /^(?:[^\s=]*=)?[^\s=]*?(?<name>[A-Za-z][\w-]*)(?:\.txt)?[=}'"]{0,2}$/;
/** A word that hands a credential to a program asks for none. */
const ASSIGNMENT = /^[A-Z][A-Z\d_]*=./;
const MAX_NAME_WORD_LENGTH = 200;
/** Commands that print a stored credential, whatever the user has called it. */
const READS_STORE = anyOf([
  /^(?:vault|bao) (?:kv get|read) /,
  /^(?:op read|secret-tool lookup|(?:go)?pass show) /,
  /^gcloud .*secrets versions access /,
  /^aws .{0,200}ssm get-parameter.{0,400} --with-decryption/,
  /^az .*(?:keyvault secret show|keys list|list-keys) /,
]);
/** Files that hold one bare key, as Rails' does, or the lines of a private key. */
const KEY_FILE = /(?:\.key|\bid_(?:rsa|dsa|ecdsa|ed25519))$/;

/** The credential that a call asks for by name, as `printenv API_KEY` and `cat db_password` do. */
export function requestOf(call: Call): Request | undefined {
  const commands = call.tool?.uses.flatMap(({ facts }) => facts?.commands ?? []) ?? [];
  const words = commands.flatMap(({ args }) => args.map(({ text }) => text));
  const readsStore = commands.some(({ program, args }) =>
    READS_STORE.test([program, ...args.map(({ text }) => text), ""].join(" "))
  );
  if (readsStore || filesRead(call).some((path) => KEY_FILE.test(path))) return { certain: true };
  const names = [...words, ...filesRead(call).map((path) => basename(path))]
    .filter((word) => word.length <= MAX_NAME_WORD_LENGTH && !ASSIGNMENT.test(word))
    .flatMap((word) => NAME_IN_WORD.exec(word)?.groups?.name ?? [])
    .filter(namesOnlyCredential);
  if (names.length === 0) return undefined;
  return { certain: names.some((name) => name.includes("_") || name === name.toUpperCase()) };
}
