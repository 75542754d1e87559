// Kimi Code turns every hook off over one entry that it cannot read. The shape is from its source.
import * as z from "zod/mini";
import { mistakesIn, type SettingsValidator, table } from "../shared/validate_settings.ts";

const EVENTS = `
  PreToolUse PostToolUse PostToolUseFailure PostToolBatch PermissionRequest PermissionResult
  UserPromptSubmit UserPromptQueued TurnStarted Stop StopFailure Interrupt SessionStart SessionEnd
  SessionHeartbeat SubagentStart SubagentStop TaskStarted PreCompact PostCompact Notification
  CwdChanged
`.trim().split(/\s+/);

const entry = z.strictObject({
  event: z.enum(EVENTS),
  matcher: z.optional(z.string()),
  command: z.string().check(z.minLength(1)),
  timeout: z.optional(z.int().check(z.minimum(1), z.maximum(600))),
});

const validate: SettingsValidator = (settings) =>
  mistakesIn(settings, table({ hooks: z.array(entry) }));

export default validate;
