// Lines as Claude Code and Codex write them into their transcripts.
let calls = 0;

export const lines = (...records) => records.map((it) => `${JSON.stringify(it)}\n`).join("");

export function claudeCall(cwd, name, input) {
  const content = [{ type: "tool_use", id: `toolu_${++calls}`, name, input }];
  const timestamp = new Date().toISOString();
  return {
    message: { role: "assistant", content },
    type: "assistant",
    timestamp,
    cwd,
    sessionId: cwd,
  };
}

export function claudeResult(text) {
  const content = [{ type: "tool_result", tool_use_id: `toolu_${calls}`, content: text }];
  return { type: "user", message: { role: "user", content } };
}

export const codexLine = (type, payload) => ({
  timestamp: new Date().toISOString(),
  type,
  payload,
});
export const codexStart = (cwd) => codexLine("session_meta", { id: `session-${++calls}`, cwd });

export function codexCall(name, input) {
  const own = typeof input === "string"
    ? { type: "custom_tool_call", input }
    : { type: "function_call", arguments: JSON.stringify(input) };
  return codexLine("response_item", { ...own, name, call_id: `call_${++calls}` });
}
