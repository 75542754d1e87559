// Plays an agent's calls against the built-in, in this process.
import declaration from "../../../src/builtins/lint/declaration.ts";
import { run } from "../../../src/builtins/lint/mod.ts";
import claudeCode from "../../../src/harnesses/claude_code/mod.ts";
import codex from "../../../src/harnesses/codex/mod.ts";
import { analyseCall } from "../../../src/shell/analyse.ts";
import { bash, type Sandbox, write } from "../../support/sandbox.ts";

export function agentIn(
  box: Sandbox,
  { settings = {}, dry = false, session = "s1", timeoutMs = 15_000 } = {},
) {
  async function send(event, payload = {}) {
    const harness = payload.tool_name === "apply_patch" ? codex : claudeCode;
    const call = harness.decode(
      { cwd: box.project, session_id: session, ...payload },
      event,
      box.machine,
    );
    const host = {
      machine: box.machine,
      harness: "test",
      project: box.project,
      can: [],
      timeoutMs,
      dry,
    };
    const tool = call.tool && await analyseCall(call.tool, { ...box.machine, cwd: call.cwd });
    const answer = await run({ ...call, tool }, {
      ...host,
      settings: declaration.settings.parse(settings),
    });
    return answer.context ?? [];
  }

  /** What the model hears about one call, whose work is done by `effect`. */
  async function call(payload, effect) {
    const before = await send("before_tool", payload);
    await effect();
    return [...before, ...await send("after_tool", payload)];
  }

  return {
    send,
    call,
    stop: () => send("stop"),
    write: (path: string, text: string) => call(write(path, text), () => box.write(path, text)),
    shell: (command: string) => call(bash(command), () => box.exec(["sh", "-c", command])),
    edit: (file_path: string, old_string: string, new_string: string) =>
      call(
        { tool_name: "Edit", tool_input: { file_path, old_string, new_string } },
        () => box.write(file_path, box.read(file_path)!.replace(old_string, new_string)),
      ),
  };
}

/**
 * Stands in for ruff: a line with `CODE:name` on it is a finding. Each run is logged in
 * `~/ruff.log`.
 */
export function fakeRuff(box: Sandbox, folder = box.bin) {
  const script = `#!/bin/sh
echo "$*" >> "$HOME/ruff.log"
for file; do :; done
awk -v file="$file" '
  match($0, /(F[0-9]+|invalid-syntax):[a-z]+/) {
    split(substr($0, RSTART, RLENGTH), part, ":")
    one = sprintf("{\\"filename\\":\\"%s\\",\\"code\\":\\"%s\\",\\"message\\":\\"%s\\",\\"location\\":{\\"row\\":%d}}", file, part[1], part[2], NR)
    all = all (all ? "," : "") one
    if (part[1] == "invalid-syntax") fatal = one
  }
  END { print "[" (fatal ? fatal : all) "]" }' "$file"
`;
  box.write(`${folder}/ruff`, script, 0o755);
  return { runs: () => (box.read("~/ruff.log") ?? "").split("\n").length - 1 };
}
