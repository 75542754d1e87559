// How Codex names and hashes a hook for its record of trust.
import { canonicalJson, type JsonObject } from "../../core/json.ts";
import { sha256 } from "../../system/hash.ts";

const TAKES_CONTEXT = /^(PreToolUse|PostToolUse|SessionStart|UserPromptSubmit|SubagentStart)$/;

export function snakeCase(event: string): string {
  return event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
}

export async function hashOf(
  { event, group, handler }: { event: string; group: JsonObject; handler: JsonObject },
): Promise<string> {
  const { type, async = false, statusMessage, onFailure, additionalContextLimit: limit } = handler;
  const given = Number(handler.timeout ?? (event === "SessionEnd" ? 1 : 600));
  const hook = {
    ...{ type, async, statusMessage, onFailure },
    command: (Deno.build.os === "windows" && handler.commandWindows) || handler.command,
    timeout: event === "SessionEnd" ? Math.min(given, 3) : given,
    additionalContextLimit: TAKES_CONTEXT.test(event) && limit !== 2500 ? limit : undefined,
  };
  const matcher = event === "Stop" || event === "UserPromptSubmit" ? undefined : group.matcher;
  return `sha256:${await sha256(
    canonicalJson({ event_name: snakeCase(event), matcher, hooks: [hook] }),
  )}`;
}
