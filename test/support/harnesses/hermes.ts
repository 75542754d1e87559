import { type Model, PROJECT } from "./model.ts";
import { effect, parsed } from "./shared/reading.ts";
import * as seen from "./shared/seen.ts";
import { carriedOut, SCRIPTED_TURN, SEEN } from "./shared/plugin.ts";

const call = (tool_name: string, args: unknown) => ({
  session_id: "s1",
  cwd: PROJECT,
  tool_name,
  args,
});

export default {
  events: {
    session_start: "pre_llm_call",
    session_end: "on_session_finalize",
    prompt_submit: "pre_llm_call",
    before_tool: "pre_tool_call",
    permission_request: "pre_approval_request",
    after_tool: "tool_execution",
    after_tool_failure: "tool_execution",
    subagent_start: "subagent_start",
    subagent_stop: "subagent_stop",
    stop: "pre_verify",
  },
  fixtures: {
    ...SCRIPTED_TURN,
    "before_tool-write_file": ["before_tool", { ...SEEN.write, cannot: ["ask"] }],
    "before_tool-read_file": ["before_tool", SEEN.read],
    "before_tool-patch": ["before_tool", SEEN.edit],
    "before_tool-terminal": ["before_tool", { ...SEEN.shell, tool_call_id: "call_7" }],
    "before_tool-delegate_task": ["before_tool", {
      tool_name: "Agent",
      tool_input: { prompt: "Do-the-delegated-part" },
    }],
    "before_tool-with-user": ["before_tool", { tool_name: "Read", cannot: [] }],
    "permission_request-terminal": ["permission_request", seen.bash("rm -rf left-to-user")],
    "after_tool-read_file": ["after_tool", { ...SEEN.read, tool_output: "1|first\n2|" }],
    "after_tool-terminal": ["after_tool", { ...SEEN.shell, tool_output: "SECOND" }],
    "after_tool_failure-terminal": ["after_tool", SEEN.failedShell],
    "after_tool_failure-read_file": ["after_tool", {
      ...SEEN.failedRead,
      error: `File not found: ${PROJECT}/no-such-file`,
    }],
    "subagent_start": ["subagent_start", { agent_type: "leaf" }],
    "subagent_stop": ["subagent_stop", { last_assistant_message: "Finished." }],
    "stop": ["stop", { ...SEEN.stop, cannot: [] }],
  },
  shell: (command) => call("terminal", { command }),
  write: (path, content) => call("write_file", { path, content }),
  edit: (path, old_string, new_string) =>
    call("patch", { mode: "replace", path, old_string, new_string }),
  read(reply, event, payload) {
    const { output, ...rest } = carriedOut(reply, {
      session_start: ["context"],
      prompt_submit: ["context"],
      before_tool: ["block", "ask", "args"],
      after_tool: ["output"],
      after_tool_failure: ["output"],
      subagent_start: ["context"],
      stop: "changed_paths" in payload ? ["block"] : [],
    }, event);
    // The model reads the whole new result.
    const { hook_context, ...now } = parsed(output) ?? {};
    const changed = Object.keys(now).find((key) => now[key] !== parsed(payload.result)?.[key]);
    return { ...rest, ...effect({ output: changed && now[changed], context: hook_context }) };
  },
} satisfies Model;
