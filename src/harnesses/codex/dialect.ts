// Nearly Claude Code's. It is a dialect of its own because its hooks expect a patch whole.
import { readExit } from "../../core/answer.ts";
import claudeCode from "../claude_code/dialect.ts";
import type { Dialect } from "../shared/dialect.ts";

export default {
  ...claudeCode,
  // Either name matches a patch, whatever it does.
  toolNames: { Write: ["Write", "Edit"], Edit: ["Edit", "Write"] },
  maxContinuations: () => Infinity,
  defaults: () => ({ timeoutMs: 600_000 }),
  translate: (envelope, hook) => ({
    payload: claudeCode.translate(envelope, hook).payload,
    variables: {},
  }),
  read: (exit, event) =>
    event === "permission_request" ? readExit(exit) : claudeCode.read(exit, event),
} satisfies Dialect;
