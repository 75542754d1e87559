// Policies, each with the gap that it makes for hooks in the user's own file, if any.
const MANAGED = "/etc/claude-code/managed-settings.json";
const DROP_INS = "/etc/claude-code/managed-settings.d";
const ONLY = { allowManagedHooksOnly: true };
const REQUIREMENTS = "/etc/codex/requirements.toml";
const OFF = "features.hooks = false";

export const POLICY_CASES = {
  "claude-code": [
    { name: "managed hooks only", files: { [MANAGED]: ONLY }, cause: /allowManagedHooksOnly/ },
    { name: "the same in a drop-in", files: { [`${DROP_INS}/10-x.json`]: ONLY }, cause: /10-x/ },
    {
      name: "a drop-in that lifts it",
      files: { [MANAGED]: ONLY, [`${DROP_INS}/10-x.json`]: { allowManagedHooksOnly: false } },
    },
    {
      name: "files that are no drop-ins",
      files: { [`${DROP_INS}/.x.json`]: ONLY, [`${DROP_INS}/x.txt`]: ONLY },
    },
    {
      name: "a value of the wrong type",
      files: { [MANAGED]: { allowManagedHooksOnly: "yes" } },
      cause: /allowManagedHooksOnly/,
    },
    {
      name: "plugins only",
      files: { [MANAGED]: { strictPluginOnlyCustomization: true } },
      cause: /strictPluginOnly/,
    },
    {
      name: "plugins only, in lists that add up",
      files: {
        [MANAGED]: { strictPluginOnlyCustomization: ["hooks"] },
        [`${DROP_INS}/10-x.json`]: { strictPluginOnlyCustomization: ["skills"] },
      },
      cause: /strictPluginOnly/,
    },
    {
      name: "plugins only for skills",
      files: { [MANAGED]: { strictPluginOnlyCustomization: ["skills"] } },
    },
    { name: "all off", files: { [MANAGED]: { disableAllHooks: true } }, cause: /disableAllHooks/ },
    {
      name: "safe mode",
      files: { [MANAGED]: { env: { CLAUDE_CODE_SAFE_MODE: "1" } } },
      cause: /SAFE_MODE/,
    },
    {
      name: "the server's policy",
      files: { "~/.claude/remote-settings.json": ONLY },
      cause: /remote-settings/,
    },
  ],
  "codex": [
    {
      name: "managed hooks only",
      files: { [REQUIREMENTS]: "allow_managed_hooks_only = true" },
      cause: /allow_managed_hooks_only/,
    },
    {
      name: "that key where it does not count",
      files: { "/etc/codex/managed_config.toml": "allow_managed_hooks_only = true" },
    },
    { name: "off by requirement", files: { [REQUIREMENTS]: OFF }, cause: /features.hooks/ },
    {
      name: "off in managed config",
      files: { "/etc/codex/managed_config.toml": OFF },
      cause: /features.hooks/,
    },
    { name: "off by default", files: { "/etc/codex/config.toml": OFF }, cause: /features.hooks/ },
    {
      name: "off by default, and on by requirement",
      files: { "/etc/codex/config.toml": OFF, [REQUIREMENTS]: "features.hooks = true" },
    },
  ],
};
