// The user's own patterns, in the files and with the config of the Python NxtHooks.
import type { Policy } from "../../core/hook.ts";
import { isObject, type JsonObject, lookUp, messageOf } from "../../core/json.ts";
import { resolvePath } from "../../core/paths.ts";
import { readText } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";
import { fromPython } from "./python_regex.ts";

export interface OwnPattern {
  /** Its file and line. The pattern itself may spell out a secret, so it is never shown. */
  readonly origin: string;
  readonly regex: RegExp;
}

export interface Packs {
  readonly policy: Policy;
  /** Whether our own rules apply. */
  readonly builtin: boolean;
  readonly patterns: readonly OwnPattern[];
  readonly mostReported: number;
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

const POLICY: Check = ['"enforce", "advise" or "off"', (value) => /^(enforce|advise|off)$/.test(`${value}`)];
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

export async function loadPacks(machine: Machine): Promise<Packs> {
  const folder = machine.folder("config", "grep");
  const problems: string[] = [];
  const keys = await readKeys(machine.pathFrom("NXTGREP_CONFIG") ?? `${folder}/config.toml`, problems);
  const files = [keys["packs.user_patterns_file"] ?? `${folder}/patterns.conf`, ...keys["packs.extra_files"] ?? []];
  return {
    policy: keys.policy ?? keys["policy.mode"] ?? "enforce",
    builtin: keys["packs.builtin"] !== false && machine.env("NXTGREP_SKIP_DEFAULTS") !== "1",
    patterns: files.filter(Boolean).flatMap((file) =>
      readPatterns(resolvePath(file, { ...machine, cwd: folder }), problems)
    ),
    mostReported: Math.max(1, keys["scan.max_reported_hits"] ?? 5),
    problems,
  };
}

async function readKeys(file: string, problems: string[]): Promise<Keys> {
  let tables: JsonObject = {};
  try {
    const text = readText(file);
    if (text) tables = (await import("smol-toml")).parse(text);
  } catch (error) {
    const { line } = error as { line?: number };
    problems.push(`${file}${line ? `:${line}` : ""}: ${messageOf(error).split("\n")[0]}`);
  }
  const entries = Object.entries(tables).flatMap(([name, table]): [string, unknown][] =>
    isObject(table) ? Object.entries(table).map(([key, value]) => [`${name}.${key}`, value]) : [[name, table]]
  );
  return Object.fromEntries(entries.filter(([key, value]) => {
    const [expected, accepts] = lookUp(CHECKS, key) ?? [];
    if (accepts?.(value)) return true;
    problems.push(`${file}: "${key}" ${expected ? `must be ${expected}` : "is not a known key"}`);
    return false;
  }));
}

function readPatterns(file: string, problems: string[]): OwnPattern[] {
  let lines: string[] = [];
  try {
    lines = readText(file)?.split("\n") ?? [];
  } catch (error) {
    problems.push(`${file}: ${messageOf(error)}`);
  }
  return lines.map((line) => line.trim()).flatMap((line, at) => {
    const origin = `${file}:${at + 1}`;
    try {
      return line === "" || line.startsWith("#") ? [] : [{ origin, regex: fromPython(line) }];
    } catch (error) {
      problems.push(`${origin}: not a regular expression (${messageOf(error).split(": ").at(-1)})`);
      return [];
    }
  });
}
