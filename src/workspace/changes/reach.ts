// How much a tool call can change. Whatever is unclear can change anything.
import type { ToolCall, ToolUse } from "../../core/call.ts";
import type { Command } from "../../core/facts.ts";

/** An edit tool changes its `files`, and a plain command what lies at or under its `targets`. */
const REACHES = ["nothing", "files", "targets", "anything"] as const;
export type Reach = typeof REACHES[number];

const EDIT_TOOLS = ["Write", "Edit", "NotebookEdit"];

/** A subagent's own calls reach us one by one. */
const HARMLESS_TOOLS = `Read Glob Grep LS NotebookRead WebFetch WebSearch Agent AskUserQuestion
  EnterPlanMode ExitPlanMode TodoRead TodoWrite TaskCreate TaskGet TaskList TaskUpdate TaskOutput
  BashOutput ToolSearch update_plan wait_agent`.split(/\s+/);

export function reachOf({ uses }: ToolCall): Reach {
  const reaches = uses.map(reachOfUse);
  return REACHES.findLast((reach) => reaches.includes(reach)) ?? "anything";
}

function reachOfUse({ name, files, facts }: ToolUse): Reach {
  if (facts) {
    if (facts.commands.some(({ git }) => git)) return "anything";
    if (facts.reach === "nothing") return "nothing";
    // By the time that the command runs, a wildcard may match other files.
    const changesByWildcard = facts.commands.flatMap(({ effects }) => effects)
      .some(({ action, target }) => action !== "read" && target === "pattern");
    const isPlain = facts.reach === "named" && !changesByWildcard;
    return isPlain ? "targets" : "anything";
  }
  if (EDIT_TOOLS.includes(name) && files.length > 0) return "files";
  return HARMLESS_TOOLS.includes(name) ? "nothing" : "anything";
}

export function commandsOf({ uses }: ToolCall): Command[] {
  return uses.flatMap(({ facts }) => facts?.commands ?? []);
}
