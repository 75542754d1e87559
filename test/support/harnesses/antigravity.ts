import { FILE, type Json, type Model, PROJECT } from "./model.ts";
import { effect, hasOnly, inSeconds, parsed } from "./shared/reading.ts";
import * as seen from "./shared/seen.ts";

const use = (name: string, args: unknown) => ({
  conversationId: "s1",
  workspacePaths: [PROJECT],
  toolCall: { name, args },
});

export default {
  events: {
    session_start: "SessionStart",
    prompt_submit: "PreInvocation",
    before_tool: "PreToolUse",
    after_tool: "PostToolUse",
    after_tool_failure: "PostToolUse",
    stop: "Stop",
  },
  otherEvents: ["PostInvocation"],
  fixtures: {
    "SessionStart": ["session_start", { session_id: "s1" }],
    "PreInvocation": ["prompt_submit", seen.PROMPT],
    "PreInvocation-later": ["prompt_submit", { ignore: "deliver-only" }],
    "PreToolUse-run_command": ["before_tool", { ...seen.bash("echo hi"), prompt: "" }],
    "PreToolUse-no-workspace": ["before_tool", { cwd: PROJECT }],
    "PreToolUse-view_file": ["before_tool", seen.READ],
    "PreToolUse-read_file": ["before_tool", seen.READ],
    "PreToolUse-write_to_file": ["before_tool", seen.WRITE],
    "PreToolUse-multi_replace": ["before_tool", {
      uses: [["Edit", seen.EDIT.tool_input], ["Edit", {
        file_path: FILE,
        old_string: "1",
        new_string: "2",
      }]],
    }],
    "PreToolUse-call_mcp_tool": ["before_tool", seen.ECHO],
    "PostToolUse": ["after_tool", { ...seen.bash("echo hi"), success: true }],
    "PostToolUse-failed": ["after_tool", { ...seen.FAILED, tool_output: "No such file" }],
    "Stop": ["stop", { fullyIdle: true }],
    "Stop-canceled": ["stop", seen.IGNORED],
  },
  shell: (CommandLine) => use("run_command", { CommandLine, Cwd: PROJECT }),
  write: (TargetFile, CodeContent) => use("write_to_file", { TargetFile, CodeContent }),
  edit: (TargetFile, TargetContent, ReplacementContent) =>
    use("replace_file_content", { TargetFile, TargetContent, ReplacementContent }),

  read({ code, stdout }, event) {
    if (code === 0 && stdout === "") return {};
    const answer = code === 0 && parsed(stdout);
    const valid = answer && hasOnly(answer, "decision", "reason", "overwrite", "injectSteps");
    if (event !== "before_tool") {
      return effect({
        block: valid && event === "stop" && answer.decision === "continue" && answer.reason,
        context: valid && event === "prompt_submit" && answer.injectSteps?.[0].ephemeralMessage,
      });
    }
    if (!valid || !answer.decision) return { block: "hook failed" };
    return effect({
      block: answer.decision === "deny" && answer.reason,
      ask: answer.decision === "force_ask" && answer.reason,
      approve: answer.decision === "allow",
    });
  },

  registered(native, file) {
    const bundles: Json[] = Object.values(parsed(file(".gemini/config/hooks.json")) ?? {});
    const entries = bundles.filter((bundle) => bundle.enabled !== false).flatMap((bundle) =>
      bundle[native] ?? []
    );
    const grouped = ["PreToolUse", "PostToolUse"].includes(native);
    return inSeconds(
      entries.flatMap((entry) => (grouped ? entry.hooks : entry.command && [entry]) ?? []),
      30,
    );
  },
} satisfies Model;
