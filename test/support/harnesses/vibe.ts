import { type Model, toolUse } from "./model.ts";
import { SCRIPTED_CALLS, SEEN } from "./shared/plugin.ts";
import { effect, on, parsed, tomlEntriesIn } from "./shared/reading.ts";

export default {
  events: {
    before_tool: "pre_tool",
    after_tool: "post_tool",
    after_tool_failure: "post_tool",
    stop: "post_agent",
  },
  fixtures: {
    ...SCRIPTED_CALLS,
    "before_tool-edit": ["before_tool", {
      tool_name: "Edit",
      tool_input: { ...SEEN.edit.tool_input, replace_all: false },
    }],
    "after_tool-shell": ["after_tool", { ...SEEN.shell, tool_output: "SECOND\n" }],
    "stop": ["stop", {}],
  },
  shell: (command) => toolUse("file_system.bash", { command }),
  write: (file_path, content) => toolUse("file_system.write_file", { file_path, content }),
  edit: (file_path, old_string, new_string) =>
    toolUse("file_system.search_replace", { file_path, old_string, new_string }),

  read({ code, stdout }, event) {
    const answer = code === 0 && parsed(stdout) || {};
    const own = answer.hook_specific_output ?? {};
    const denial = answer.decision === "deny" && answer.reason;
    if (on(event, "after_tool", "after_tool_failure")) {
      return effect({ output: denial, context: own.additional_context });
    }
    if (denial) return { block: denial };
    return effect({
      args: event === "before_tool" && own.tool_input,
      message: answer.system_message,
    });
  },

  registered: tomlEntriesIn(".vibe/hooks.toml", "type", 60),
} satisfies Model;
