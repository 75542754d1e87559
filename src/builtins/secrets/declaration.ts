import * as z from "zod/mini";
import type { Declaration } from "../builtin.ts";

const list = () => z._default(z.array(z.string().check(z.minLength(1))), []);

const settings = z.strictObject({
  /** Globs of files that may hold secrets. */
  allow_paths: list(),
  /** Exact values, or `sha256:` and a value's hash. */
  allow_values: list(),
  /** Kinds, as a refusal names them. */
  allow_kinds: list(),
  mask_output: z._default(z.boolean(), true),
});

export type Settings = z.infer<typeof settings>;

const SECRET_SCAN = {
  name: "secret-scan",
  description:
    "Refuses a call that would write or send a credential, and masks credentials in tool output",
  events: ["before_tool", "after_tool", "after_tool_failure"],
  policy: "enforce",
  fail: "open",
  timeout_ms: 10_000,
};

export default {
  hooks: () => [SECRET_SCAN],
  settings,
} satisfies Declaration<
  Settings
>;
