import { readAnswer } from "../../core/answer.ts";
import { isStop } from "../../core/events.ts";
import { commonFields, type Dialect, toolIn } from "../shared/dialect.ts";
import { namesOrPattern } from "../shared/matcher.ts";

export default {
  toolNames: { Agent: ["Agent", "Task"] },
  startsIn: "cwd",
  usesCmd: false,
  matcher: namesOrPattern,
  maxContinuations: (env) => Number(env("CLAUDE_CODE_STOP_HOOK_BLOCK_CAP")) || 8,
  defaults: (events) => ({
    timeoutMs: events.every((event) => event === "prompt_submit") ? 30_000 : 600_000,
  }),

  translate(envelope, hook) {
    const { name, input } = toolIn(this, envelope, hook);
    return {
      payload: {
        transcript_path: "",
        ...commonFields(envelope),
        ...name && { tool_name: name, tool_input: input },
      },
      variables: { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: envelope.session_id },
    };
  },

  read(exit, event) {
    const answer = readAnswer(exit, event, { contextLines: false });
    if (exit.code === 2 && event === "permission_request") return {};
    // There, exit 2 reaches the user alone.
    if (exit.code === 2 && event === "session_start") return { message: answer.reason };
    if (exit.code !== 0 || answer.failure) return answer;
    if (isStop(event) && !answer.decision && answer.context?.length) {
      return { ...answer, decision: "block", reason: answer.context.join("\n\n"), context: [] };
    }
    return answer;
  },
} satisfies Dialect;
