import { type Model, PROJECT } from "./model.ts";
import * as seen from "./shared/seen.ts";
import { carriedOut, SCRIPTED_TURN, SEEN } from "./shared/plugin.ts";

const call = (tool: string, args: unknown) => ({ session_id: "s1", cwd: PROJECT, tool, args });

export default {
  events: {
    session_start: "chat.message",
    session_end: "dispose",
    prompt_submit: "chat.message",
    before_tool: "tool.execute.before",
    permission_request: "permission.asked",
    after_tool: "tool.execute.after",
    after_tool_failure: "message.part.updated",
    before_compact: "experimental.session.compacting",
    after_compact: "session.compacted",
    subagent_start: "chat.message",
    subagent_stop: "tool.execute.after",
    stop: "session.idle",
    notification: "permission.asked",
  },
  fixtures: {
    ...SCRIPTED_TURN,
    "before_tool-write": ["before_tool", SEEN.write],
    "before_tool-read": ["before_tool", SEEN.read],
    "before_tool-edit": ["before_tool", SEEN.edit],
    "before_tool-bash": ["before_tool", { ...SEEN.shell, tool_call_id: "call_6" }],
    "before_tool-apply_patch": ["before_tool", seen.WRITE],
    "before_tool-task": ["before_tool", { tool_name: "Agent" }],
    "permission_request-bash": ["permission_request", seen.bash("rm -rf left-to-user")],
    "after_tool-read": ["after_tool", SEEN.read],
    "after_tool-bash": ["after_tool", { ...SEEN.shell, tool_output: "SECOND\n" }],
    "after_tool_failure-bash": ["after_tool", SEEN.failedShell],
    "after_tool_failure-read": ["after_tool_failure", { ...SEEN.failedRead, cannot: ["replace"] }],
    "before_compact": ["before_compact", {}],
    "after_compact": ["after_compact", {}],
    "subagent_start": ["subagent_start", { agent_type: "general" }],
    "subagent_stop": ["subagent_stop", {
      agent_type: "general",
      last_assistant_message: "Finished.",
    }],
    "notification": ["notification", { notification_type: "permission_prompt", tool_name: "" }],
  },
  shell: (command) => call("bash", { command }),
  write: (filePath, content) => call("write", { filePath, content }),
  edit: (filePath, oldString, newString) => call("edit", { filePath, oldString, newString }),
  read: (reply, event, payload) =>
    carriedOut(reply, {
      session_start: ["context"],
      prompt_submit: ["block", "context"],
      before_tool: ["block", "args", "halt"],
      permission_request: ["block", "approve"],
      after_tool: ["output", "context", "halt"],
      after_tool_failure: payload.result ? ["output", "context"] : ["context"],
      subagent_start: ["context"],
      subagent_stop: ["block"],
      stop: ["block"],
    }, event),
} satisfies Model;
