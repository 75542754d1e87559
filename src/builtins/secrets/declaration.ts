import * as z from "zod/mini";
import type { Settings } from "../../secrets/policy/settings.ts";
import type { Declaration } from "../builtin.ts";

const list = z._default(z.array(z.string().check(z.minLength(1))), () => []);

const settings = z.strictObject({
  allow_paths: list.check(z.describe("Globs of files that may hold credentials")),
  allow_values: list.check(z.describe("Values that pass, each as it is or as sha256:HEX")),
  allow_kinds: list.check(z.describe("Kinds that pass, as a refusal names them")),
  mask_output: z._default(z.boolean(), true)
    .check(z.describe("Whether credentials are masked in tool output")),
});

const SECRET_SCAN = {
  name: "secret-scan",
  description:
    "Refuses a call that would write or send a credential, and masks credentials in tool output",
  events: ["before_tool", "after_tool", "after_tool_failure"],
  policy: "enforce",
  fail: "open",
  timeout_ms: 10_000,
};

export default { hooks: () => [SECRET_SCAN], settings } satisfies Declaration<Settings>;
