import * as z from "zod/mini";
import type { Declaration } from "../builtin.ts";
import { LINTERS } from "./linters.ts";

const settings = z.strictObject({
  off: z._default(z.array(z.enum(LINTERS.map(({ name }) => name))), [])
    .check(z.describe("Linters that never run")),
  ignore: z._default(z.array(z.string()), [])
    .check(z.describe("Codes that are never reported")),
  project_programs: z._default(z.boolean(), false)
    .check(z.describe("Whether a linter may come from inside the project, as from `.venv/bin`")),
});

export type Settings = z.output<typeof settings>;

export default {
  hooks: () => [{
    name: "nxtlint",
    description: "Tells the model of the problems that its change brought into a file",
    // A shell command can write a file and then fail.
    events: ["before_tool", "after_tool", "after_tool_failure", "stop"],
    policy: "advise",
    // A formatter runs first, so that no file is linted while it is being rewritten.
    order: 1000,
    timeout_ms: 15_000,
  }],
  settings,
} satisfies Declaration<Settings>;
