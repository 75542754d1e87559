// The envelope as a typed hook gets it: in camelCase at every depth.
import type { Envelope } from "../envelope.ts";
import { isObject, type JsonObject, listOf, lookUp, objectOf } from "../json.ts";

const AGENT = { agentId: "", agentType: "" };

/** For harnesses that do not send what the types promise. */
const DEFAULTS: Readonly<Record<string, JsonObject>> = {
  session_start: { source: "startup" },
  session_end: { reason: "complete" },
  before_compact: { trigger: "automatic" },
  after_compact: { trigger: "automatic" },
  subagent_start: AGENT,
  subagent_stop: { ...AGENT, stopHookActive: false },
  stop: { stopHookActive: false },
  notification: { message: "", notificationType: "" },
};

/** Two keys of a tool's input are the same in camelCase, so a guard would see only one of them. */
export class KeyCollision extends Error {}

function camelKey(key: string): string {
  return key.replace(/(?<=[^_])_([a-z0-9])/g, (_, letter) => letter.toUpperCase());
}

function camelCased(value: unknown, strict: boolean): unknown {
  if (Array.isArray(value)) return value.map((item) => camelCased(item, strict));
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map((
    [key, item],
  ) => [camelKey(key), camelCased(item, strict)]);
  const converted = Object.fromEntries(entries);
  if (strict && Object.keys(converted).length < entries.length) throw new KeyCollision();
  return converted;
}

export function typedInput(envelope: Envelope): JsonObject {
  const { version: _version, raw: _raw, args: _args, tool: _tool, tool_input, ...fields } =
    envelope;
  const { event, hook_event_name, tool_call_id, tool_output } = envelope;
  return {
    ...lookUp(DEFAULTS, event),
    ...event === "after_tool" && { toolResponse: tool_output },
    ...event === "after_tool_failure" && { error: tool_output },
    ...objectOf(camelCased(fields, false)),
    event: hook_event_name,
    toolUseId: tool_call_id,
    toolInput: camelCased(tool_input, true),
  };
}

/** Gives a new input the keys of `original` back. A key in its own spelling wins over its twin. */
export function withOwnKeys(value: unknown, original: unknown): unknown {
  if (Array.isArray(value)) return value.map((item, at) => withOwnKeys(item, listOf(original)[at]));
  if (!isObject(value) || !isObject(original)) return value;
  const spellings = new Map(Object.keys(original).map((key) => [camelKey(key), key]));
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, item]) => {
      const own = spellings.get(key) ?? key;
      return own !== key && Object.hasOwn(value, own)
        ? []
        : [[own, withOwnKeys(item, lookUp(original, own))]];
    }),
  );
}
