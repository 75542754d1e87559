import { readExit } from "../../core/answer.ts";
import { isPortable, parseEvent } from "../../core/events.ts";
import { blockedBy, commonFields, type Dialect, toolIn } from "../shared/dialect.ts";

export default {
  toolNames: { Write: ["write_file"], Edit: ["edit_file"] },
  // Its folders have Claude Code's names for events, such as PreToolUse.
  claimsFrontMatter: (spelling) =>
    parseEvent(spelling) !== undefined && !isPortable(spelling) && !spelling.includes(":"),
  ignoresKey: (key, event) => key === "tools" && !/tool|permission_request/.test(event),
  startsIn: "project",
  usesCmd: true,
  matcher: String,
  // Its default is not documented; this is the value in its example. A guard that is killed has not
  // exited 0 either.
  defaults: (events) => ({
    timeoutMs: 10_000,
    fail: events.every((event) => event === "before_tool") ? "closed" : "open",
  }),

  translate(envelope, hook) {
    const { name, input } = toolIn(this, envelope, hook);
    return {
      payload: {
        transcript_path: "",
        ...commonFields(envelope),
        ...name && { tool_name: name, tool_input: input },
      },
      variables: {},
    };
  },

  read: (exit, event) =>
    event === "before_tool" && exit.code !== 0 && !exit.fault ? blockedBy(exit) : readExit(exit),
} satisfies Dialect;
