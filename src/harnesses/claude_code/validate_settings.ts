// Claude Code ignores all of settings.json, hooks included, over one wrong value. Each of these was
// tried on 2.1.358.
import * as z from "zod/mini";
import type { Settings } from "../../system/settings/mod.ts";
import { type Mistake, mistakesIn, table } from "../shared/validate_settings.ts";

function each(names: string, shape: z.ZodMiniType): Record<string, z.ZodMiniType> {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, shape]));
}

const HANDLER = z.intersection(
  table({ timeout: z.number().check(z.positive()), async: z.boolean() }),
  z.discriminatedUnion("type", [
    z.looseObject({ type: z.literal("command"), command: z.string() }),
    z.looseObject({ type: z.literal("http"), url: z.string() }),
    z.looseObject({ type: z.literal("prompt"), prompt: z.string() }),
    z.looseObject({ type: z.enum(["agent", "mcp_tool"]) }),
  ]),
);
const GROUP = z.looseObject({ matcher: z.optional(z.string()), hooks: z.array(HANDLER) });

/** On other events, Claude Code skips only the entry that is wrong. */
const HOOKS = table({ hooks: table(each("PreToolUse PermissionRequest", z.array(GROUP))) });

/** The types of the settings that people most often write by hand. A release may widen any. */
const OTHER_SETTINGS = table({
  ...each("apiKeyHelper language model outputStyle", z.string()),
  ...each("alwaysThinkingEnabled disableAllHooks includeCoAuthoredBy verbose", z.boolean()),
  ...each("enabledPlugins env sandbox statusLine", table({})),
  cleanupPeriodDays: z.int().check(z.positive()),
  permissions: table({
    ...each("allow ask deny additionalDirectories", z.array(z.unknown())),
    defaultMode: z.enum(
      "acceptEdits auto bypassPermissions default dontAsk manual plan".split(" "),
    ),
  }),
});

export default function validateSettings(settings: Settings): Mistake[] {
  return [
    ...mistakesIn(settings, HOOKS),
    ...mistakesIn(settings, OTHER_SETTINGS, { doubtful: true }),
  ];
}
