// Claude Code ignores all of settings.json, hooks included, over one of these keys. Each was tried on 2.1.358.
import * as z from "zod/mini";
import { mistakesIn, type SettingsValidator, table } from "../shared/validate_settings.ts";

function each(names: string, shape: z.ZodMiniType): Record<string, z.ZodMiniType> {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, shape]));
}

const list = z.array(z.unknown());
const texts = z.array(z.string());

const handler = z.intersection(
  table({ timeout: z.number().check(z.positive()), async: z.boolean() }),
  z.discriminatedUnion("type", [
    z.looseObject({ type: z.literal("command"), command: z.string() }),
    z.looseObject({ type: z.literal("http"), url: z.string() }),
    z.looseObject({ type: z.literal("prompt"), prompt: z.string() }),
    z.looseObject({ type: z.enum(["agent", "mcp_tool"]) }),
  ]),
);

const shape = table({
  ...each(
    `$schema agent apiKeyHelper awsAuthRefresh awsCredentialExport language model otelHeadersHelper outputStyle
    plansDirectory`,
    z.string(),
  ),
  ...each(
    `alwaysThinkingEnabled autoMemoryEnabled disableAllHooks enableAllProjectMcpServers includeCoAuthoredBy
    includeGitInstructions respectGitignore skipDangerousModePermissionPrompt skipWebFetchPreflight spinnerTipsEnabled
    verbose`,
    z.boolean(),
  ),
  ...each("availableModels disabledMcpjsonServers enabledMcpjsonServers", list),
  ...each("enabledPlugins env fileSuggestion spinnerVerbs", table({})),
  autoUpdatesChannel: z.enum(["latest", "stable", "rc"]),
  cleanupPeriodDays: z.int().check(z.positive()),
  companyAnnouncements: texts,
  permissions: table({
    ...each("allow ask deny", list),
    additionalDirectories: texts,
    defaultMode: z.enum([
      "acceptEdits",
      "auto",
      "bypassPermissions",
      "default",
      "dontAsk",
      "manual",
      "plan",
    ]),
    disableBypassPermissionsMode: z.literal("disable"),
  }),
  sandbox: table({ enabled: z.boolean(), excludedCommands: list }),
  statusLine: z.looseObject({ type: z.literal("command") }),
  // On other events it skips only the entry that is wrong.
  hooks: table(
    each(
      "PreToolUse PermissionRequest",
      z.array(z.looseObject({ matcher: z.optional(z.string()), hooks: z.array(handler) })),
    ),
  ),
});

const validate: SettingsValidator = (settings) => mistakesIn(settings, shape);

export default validate;
