// The keys of a typed hook's default export, as a manifest entry.
import * as z from "zod/mini";
import { parseEvent } from "../../core/events.ts";
import type { Hook } from "../../core/hook.ts";
import { isObject, type JsonObject, objectOf, textOf } from "../../core/json.ts";
import { namesOrPattern } from "../../harnesses/shared/matcher.ts";
import { HARNESS_IDS } from "../../harnesses/mod.ts";
import { eventNamed, type HookFile } from "../hook_files.ts";
import { parseEntry } from "../manifest.ts";
import { wholeName, withoutAnchors } from "../../core/compile_patterns.ts";
import { type Entry, regex } from "../schema.ts";
import { closest, type Complaint, error, unknownKey, validate } from "../validate.ts";

export interface Declaration {
  readonly entry: Entry;
  readonly perHarness?: Hook["perHarness"];
}

const DEFAULT_TIMEOUT_SECONDS = 60;

const TUNING = z.object({
  matcher: z.optional(z.union([z.literal(["", "*"]), regex])),
  timeout: z.optional(z.number().check(z.minimum(0), z.maximum(1e9))),
  statusMessage: z.optional(z.string()),
  additionalContextLimit: z.optional(z.number()),
});

export function parseDeclaration(
  keys: JsonObject,
  file: HookFile,
  complaints: Complaint[],
): Declaration | undefined {
  const { event, matcher, timeout, statusMessage, platforms = {}, ...manifestKeys } = keys;
  for (
    const key of Object.keys(manifestKeys).filter((key) => key !== "events" && key !== "timeout_ms")
  ) {
    const guess = closest(key, ["event", "timeout", "platforms"]);
    if (guess) complaints.push(error(`unknown key "${key}". Did you mean "${guess}"?`));
  }
  const tuning = validate(TUNING, { matcher, timeout, statusMessage }, { where: "", complaints });
  const perHarness = perHarnessIn(platforms, complaints);
  const scope = scopeOf(event ?? keys.events ?? eventNamed(file.spelling ?? ""));
  if (!scope.events) {
    complaints.push(error('"event" is missing. Add, for example, event: "PreToolUse"'));
  }
  if (!tuning || complaints.some(({ severity }) => severity === "error")) return undefined;
  const table = {
    name: file.name,
    matcher: withoutAnchors(wholeName(tuning.matcher, namesOrPattern)),
    timeout_ms: milliseconds(tuning.timeout ?? DEFAULT_TIMEOUT_SECONDS),
    ...manifestKeys,
    ...scope,
  };
  const entry = parseEntry(table, complaints, { hasCode: true });
  return entry && { entry, perHarness };
}

function milliseconds(seconds: number): number {
  return Math.ceil(seconds * 1000);
}

/** An event that names its harness stays with that harness, even where others have it too. */
function scopeOf(event: unknown): JsonObject {
  if (!isObject(event)) return { events: event };
  const [platform, name] = [textOf(event.platform), textOf(event.name)];
  if (!HARNESS_IDS.includes(platform) || !parseEvent(name)) {
    return { events: `${platform}:${name}` };
  }
  return {
    events: name,
    harnesses: Object.fromEntries(HARNESS_IDS.map((id) => [id, id === platform])),
  };
}

function perHarnessIn(platforms: unknown, complaints: Complaint[]): Hook["perHarness"] {
  if (!isObject(platforms)) {
    complaints.push(error('"platforms" must be an object, such as { codex: { timeout: 20 } }'));
  }
  const entries = Object.entries(objectOf(platforms)).map(([id, keys]) => {
    if (!HARNESS_IDS.includes(id)) complaints.push(unknownKey(id, HARNESS_IDS, '"platforms": '));
    const { matcher, timeout } =
      validate(TUNING, keys, { where: `"platforms.${id}": `, complaints }) ?? {};
    return [id, {
      ...matcher !== undefined && { matcher: wholeName(matcher, namesOrPattern) },
      ...timeout !== undefined && { timeoutMs: milliseconds(timeout) },
    }];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
