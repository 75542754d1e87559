// Codex ignores all of hooks.json over one entry that it cannot read. Each was tried on 0.177.4.
import * as z from "zod/mini";
import { mistakesIn, type SettingsValidator, table } from "../shared/validate_settings.ts";

const EVENTS = `
  SessionStart SessionEnd UserPromptSubmit PreToolUse PermissionRequest PostToolUse PreCompact
  PostCompact SubagentStart SubagentStop Stop Interrupt
`.trim().split(/\s+/);

const handler = z.discriminatedUnion("type", [
  z.looseObject({
    type: z.literal("command"),
    command: z.string(),
    timeout: z.nullish(z.int().check(z.nonnegative())),
    async: z.optional(z.boolean()),
    statusMessage: z.nullish(z.string()),
    onFailure: z.nullish(z.enum(["continue", "block"])),
  }),
  z.looseObject({ type: z.literal("mcp_tool"), server: z.string(), tool: z.string() }),
  z.looseObject({ type: z.enum(["prompt", "agent"]) }),
]);
const groups = z.array(table({ matcher: z.nullable(z.string()), hooks: z.array(handler) }));

const shape = table({
  description: z.nullable(z.string()),
  hooks: table(Object.fromEntries(EVENTS.map((event) => [event, groups]))),
});

const validate: SettingsValidator = (settings) => mistakesIn(settings, shape);

export default validate;
