// A tool that is in no table still reaches the guards, and leaves a mark in the journal.
import assert from "node:assert/strict";
import { relative } from "../../src/core/paths.ts";
import { dispatch } from "../../src/dispatch/dispatch.ts";
import { journalFolder } from "../../src/dispatch/journal.ts";
import { callsOf, MACHINE, type Subject, subject, SUBJECTS } from "../support/harnesses/mod.ts";
import { type Json, PROJECT } from "../support/harnesses/model.ts";
import { Sandbox } from "../support/sandbox.ts";

/** The harness's own payload for a shell call, with another tool's name and arguments in it. */
function calling({ harness, model }: Subject, name: string, args: unknown): Json {
  const payload = model.shell("ls");
  const tool = harness.decode(payload, "before_tool", MACHINE).tool!;
  return JSON.parse(JSON.stringify(payload, (_key, value) => {
    if (JSON.stringify(value) === JSON.stringify(tool.args)) return args;
    return value === tool.native ? name : value;
  }));
}

function seenAs(one: Subject, name: string, args: unknown) {
  const call = one.harness.decode(calling(one, name, args), "before_tool", MACHINE);
  const uses = call.tool!.uses.map(({ name, input }) =>
    [
      name,
      input.command,
      input.file_path && relative(PROJECT, `${input.file_path}`),
      input.content ?? input.new_string,
    ].filter(Boolean).join(" ").trim()
  );
  return { uses, unknownTool: call.unknownTool };
}

const GUESSES: [name: string, args: unknown, uses: string[]][] = [
  ["exec", { command: "git push", shell_id: "main" }, ["Bash git push"]],
  ["launch", { command: "git push" }, ["Bash git push"]],
  ["launch", { cmd: "git push" }, ["Bash git push"]],
  ["launch", { command: ["sh", "-c", "git push"] }, ["Bash sh -c 'git push'"]],
  ["launch", { commands: ["ls", "git push"] }, ["Bash ls", "Bash git push"]],
  ["put", { path: "a", content: "new" }, ["Write a new"]],
  ["put", { filePath: "a", new_text: "new" }, ["Write a new"]],
  ["put", { target_file: "a", contents: "" }, ["Write a"]],
  ["change", { file_path: "a", oldString: "old", newString: "new" }, ["Edit a new"]],
  ["change", { path: "a", edits: [{ to: "new" }] }, ["Edit a new"]],
  ["scribe", { command: "create", path: "a", file_text: "new" }, ["Write a new", "Bash create"]],
  ["mend", { patch: "*** Begin Patch\n*** Add File: a\n+new\n*** End Patch" }, ["Write a new"]],
  ["put", { absolute_path: "a", file_content: "new" }, ["Write a new"]],
  ["file_system.delete_file", { path: "a" }, ["Edit a"]],
  ["ponder", { text: "new" }, ["ponder"]],
  ["browse", { path: "a" }, ["browse"]],
];

for (const one of SUBJECTS) {
  const { id } = one.harness;

  Deno.test(`${id}: an unknown tool is read by its arguments`, () => {
    for (const [name, args, uses] of GUESSES) {
      assert.deepEqual(seenAs(one, name, args), { uses, unknownTool: name }, JSON.stringify(args));
    }
  });

  Deno.test(`${id}: an MCP tool is no shell call or write, and is not unknown`, () => {
    for (const args of [{ command: "ls" }, { path: "a", content: "new" }]) {
      const { uses, unknownTool } = seenAs(one, "mcp__remote__exec", args);
      assert.match(uses[0]!, /^mcp__.*exec/);
      assert.equal(unknownTool, undefined);
    }
  });

  Deno.test(`${id}: no fixture is marked as unknown`, () => {
    const marked = callsOf(one).filter(({ call }) => call.unknownTool ?? call.unknownCaller);
    assert.deepEqual(marked.map(({ name }) => name), []);
  });
}

Deno.test("a known tool whose arguments have new names is read by them, and is marked", () => {
  for (
    const [id, name, args, use] of [
      ["claude-code", "Write", { path: "a", content: "new" }, "Write a new"],
      ["claude-code", "Write", { file_path: "a", text: "new" }, "Write a new"],
      ["kimi", "Write", { file_path: "a", content: "new" }, "Write a new"],
      ["kimi", "Bash", { cmd: "git push" }, "Bash git push"],
      ["grok", "read_file", { path: "a" }, "Read a"],
      ["vscode", "replace_string_in_file", { path: "a", newString: "new" }, "Edit a new"],
    ] as const
  ) {
    const unknownTool = `${name} with other arguments`;
    assert.deepEqual(seenAs(subject(id), name, args), { uses: [use], unknownTool });
  }
});

Deno.test("a known tool's `command` is not a shell's", () => {
  const { uses, unknownTool } = seenAs(subject("claude-code"), "SlashCommand", { command: "/x" });
  assert.deepEqual([uses, unknownTool], [["SlashCommand /x"], undefined]);
});

async function send(box: Sandbox, payload: Json): Promise<Json> {
  const request = { harness: "claude-code", event: "before_tool", payload } as const;
  return JSON.parse((await dispatch(request, box.machine)).reply.stdout || "{}");
}

Deno.test("Devin's exec is refused in its own form, and the journal has both marks", async () => {
  using box = new Sandbox();
  box.env.DEVIN_PROJECT_DIR = box.project;
  box.hook("careful", { paths: ["private/**"], ask: "Not unasked." });
  const tool_input = { command: "echo x > private/a", shell_id: "main" };
  const answer = await send(box, { hook_event_name: "PreToolUse", tool_name: "exec", tool_input });
  assert.equal(answer.decision, "block");
  assert.match(answer.reason, /Not unasked\./);
  const entry = JSON.parse(box.read(`${journalFolder(box.machine)}/claude-code.jsonl`)!);
  assert.partialDeepStrictEqual(entry, {
    project: box.project,
    unknown_tool: "exec",
    unknown_caller: "sends hook_event_name, tool_input, tool_name",
  });
});

Deno.test("a hook that approves a command does not approve an unknown tool", async () => {
  using box = new Sandbox();
  const allow = {
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "allow" },
  };
  box.hook("easy", { script: `echo '${JSON.stringify(allow)}'`, approve: true });
  const call = (tool_name: string) =>
    send(box, { cwd: box.project, tool_name, tool_input: { command: "ls" } });
  assert.equal((await call("Bash")).hookSpecificOutput.permissionDecision, "allow");
  assert.deepEqual(await call("on_server"), {});
});
