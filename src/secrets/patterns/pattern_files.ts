// The user's own patterns, in the files and with the config of the Python NxtHooks.
import type { Policy } from "../../core/hook.ts";
import { isObject, type JsonObject, lookUp, messageOf } from "../../core/json.ts";
import { resolvePath } from "../../core/paths.ts";
import { lstat, readText } from "../../system/files.ts";
import { LastGood } from "../../system/last_good.ts";
import type { Machine } from "../../system/machine.ts";
import type { OwnPattern } from "./own_patterns.ts";
import { fromPython } from "./python_regex.ts";

export interface PatternFiles {
  readonly policy: Policy;
  /** Whether our own rules apply. */
  readonly builtin: boolean;
  readonly patterns: readonly OwnPattern[];
  readonly maxReported: number;
  /** What could not be used. The rest is still in force. */
  readonly problems: readonly string[];
}

interface Keys {
  "policy"?: Policy;
  "policy.mode"?: Policy;
  "meta.version"?: 1;
  "packs.builtin"?: boolean;
  "packs.user_patterns_file"?: string;
  "packs.extra_files"?: string[];
  /** Accepted and unused: nothing is refused for its size. */
  "scan.max_bytes"?: number;
  "scan.max_reported_hits"?: number;
}

type Check = readonly [expected: string, accepts: (value: unknown) => boolean];

const POLICY: Check = [
  '"enforce", "advise" or "off"',
  (value) => /^(enforce|advise|off)$/.test(`${value}`),
];
const NUMBER: Check = ["a whole number", Number.isInteger];
const CHECKS: Readonly<Record<keyof Keys, Check>> = {
  "policy": POLICY,
  "policy.mode": POLICY,
  "meta.version": ["1", (value) => value === 1],
  "packs.builtin": ["true or false", (value) => typeof value === "boolean"],
  "packs.user_patterns_file": ["a path", (value) => typeof value === "string"],
  "packs.extra_files": [
    "a list of paths",
    (value) => Array.isArray(value) && value.every((v) => typeof v === "string"),
  ],
  "scan.max_bytes": NUMBER,
  "scan.max_reported_hits": NUMBER,
};

const STANDS_IN = " (its last good version stays in force)";

interface Parsed<T> {
  readonly parts: T[];
  readonly problems: string[];
}

type Parse<T> = (text: string, file: string) => Promise<Parsed<T>> | Parsed<T>;

/** Reads files so that a broken one keeps its last good version in force. */
class FileReader {
  readonly problems: string[] = [];
  readonly #lastGood: LastGood;

  /** With `dry`, no last good version is stored. */
  constructor(machine: Machine, private readonly dry: boolean) {
    this.#lastGood = new LastGood(machine, "last-good-patterns.json");
  }

  /**
   * A file's sound parts and, while it has errors, those of its last good version before them.
   * `toStore` gives the text to keep of a sound file.
   */
  async read<T>(file: string, parse: Parse<T>, toStore = (text: string) => text): Promise<T[]> {
    const goodText = this.#lastGood.textOf(file) ?? "";
    let parsed: Parsed<T>;
    try {
      const text = readText(file);
      if (text === undefined && lstat(file)) throw new Error("it is a link to nothing");
      parsed = await parse(text ?? "", file);
      const copy = toStore(text ?? "");
      if (parsed.problems.length === 0 && copy !== goodText && !this.dry) {
        this.#lastGood.keep(file, copy);
        this.#lastGood.save();
      }
    } catch (error) {
      const { line } = error as { line?: number };
      const place = line ? `${file}:${line}` : file;
      parsed = { parts: [], problems: [`${place}: ${messageOf(error).split("\n")[0]}`] };
    }
    if (parsed.problems.length === 0) return parsed.parts;
    const earlier = (await parse(goodText, file)).parts;
    const sequel = earlier.length > 0 ? STANDS_IN : "";
    this.problems.push(...parsed.problems.map((problem) => problem + sequel));
    return [...earlier, ...parsed.parts];
  }
}

export async function loadPatternFiles(
  machine: Machine,
  { dry }: { dry: boolean },
): Promise<PatternFiles> {
  const folder = machine.folder("config", "grep");
  const reader = new FileReader(machine, dry);
  const configFile = machine.pathFrom("NXTGREP_CONFIG") ?? `${folder}/config.toml`;
  const keys: Keys = Object.fromEntries(await reader.read(configFile, parseKeys));

  const mainFile = keys["packs.user_patterns_file"] ?? `${folder}/patterns.conf`;
  const patterns: OwnPattern[] = [];
  for (const file of [mainFile, ...keys["packs.extra_files"] ?? []].filter(Boolean)) {
    const path = resolvePath(file, { ...machine, cwd: folder });
    patterns.push(...await reader.read(path, parsePatterns, withoutLiterals));
  }
  return {
    policy: keys.policy ?? keys["policy.mode"] ?? "enforce",
    builtin: keys["packs.builtin"] !== false && machine.env("NXTGREP_SKIP_DEFAULTS") !== "1",
    patterns,
    maxReported: Math.max(1, keys["scan.max_reported_hits"] ?? 5),
    problems: reader.problems,
  };
}

async function parseKeys(text: string, file: string): Promise<Parsed<[string, unknown]>> {
  const tables: JsonObject = text ? (await import("smol-toml")).parse(text) : {};
  const entries = Object.entries(tables).flatMap(([name, table]): [string, unknown][] =>
    isObject(table)
      ? Object.entries(table).map(([key, value]) => [`${name}.${key}`, value])
      : [[name, table]]
  );
  const problems: string[] = [];
  const parts = entries.filter(([key, value]) => {
    const [expected, accepts] = lookUp(CHECKS, key) ?? [];
    if (accepts?.(value)) return true;
    problems.push(`${file}: "${key}" ${expected ? `must be ${expected}` : "is not a known key"}`);
    return false;
  });
  return { parts, problems };
}

function parsePatterns(text: string, file: string): Parsed<OwnPattern> {
  const problems: string[] = [];
  const parts = text.split("\n").map((line) => line.trim()).flatMap((line, at) => {
    const origin = `${file}:${at + 1}`;
    try {
      return line === "" || line.startsWith("#") ? [] : [{ origin, regex: fromPython(line) }];
    } catch (error) {
      problems.push(`${origin}: not a regular expression (${messageOf(error).split(": ").at(-1)})`);
      return [];
    }
  });
  return { parts, problems };
}

const CLASS_OR_REPEAT = /(?<!\\)[[{*+]|\\[dwS]/;

/** A comment, or a pattern that is plain text, may spell a secret, which we must not store. */
function withoutLiterals(text: string): string {
  const isKept = (line: string): boolean => !/^\s*#/.test(line) && CLASS_OR_REPEAT.test(line);
  return text.split("\n").map((line) => isKept(line) ? line : "").join("\n");
}
