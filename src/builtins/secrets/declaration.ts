import * as z from "zod/mini";
import type { Settings } from "../../secrets/policy/settings.ts";
import type { Declaration } from "../builtin.ts";

const list = z._default(z.array(z.string().check(z.minLength(1))), () => []);

const settings = z.strictObject({
  allow_paths: list,
  allow_values: list,
  allow_kinds: list,
  mask_output: z._default(z.boolean(), true),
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
