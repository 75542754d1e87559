import type { Model } from "./model.ts";
import opencode from "./opencode.ts";
import { SCRIPTED_CALLS, SCRIPTED_TURN, SEEN } from "./shared/plugin.ts";
import * as seen from "./shared/seen.ts";

export default {
  ...opencode,
  fixtures: {
    ...SCRIPTED_TURN,
    ...SCRIPTED_CALLS,
    "before_tool-subagent": ["before_tool", { tool_name: "Agent" }],
    "before_tool-in-subagent": ["before_tool", { agent_type: "general" }],
    "permission_request": ["permission_request", seen.bash("rm -rf left-to-user")],
    "after_tool_failure-read": ["after_tool_failure", { ...SEEN.failedRead, cannot: ["replace"] }],
    "before_compact": ["before_compact", {}],
    "after_compact": ["after_compact", {}],
    "subagent_start": ["subagent_start", { agent_type: "general" }],
    "subagent_stop": ["subagent_stop", { last_assistant_message: "Finished." }],
    "notification": ["notification", { message: "Kilo needs your permission: bash" }],
  },
} satisfies Model;
