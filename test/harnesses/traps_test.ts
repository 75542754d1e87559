// The ways in which single harnesses differ, beyond what their fixtures and models already hold
// them to.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import type { EventName } from "../../src/core/events.ts";
import { NO_OBJECTION, type Verdict } from "../../src/core/verdict.ts";
import { dispatch } from "../../src/dispatch/dispatch.ts";
import { clip, jsonSize } from "../../src/harnesses/shared/clip.ts";
import { SILENCE, supportFor } from "../../src/harnesses/harness.ts";
import { describeMachine } from "../../src/system/machine.ts";
import { MACHINE, subject } from "../support/harnesses/mod.ts";
import { FILE, HOME, type Json, PROJECT, toolUse } from "../support/harnesses/model.ts";
import { Sandbox } from "../support/sandbox.ts";

const decode = (id: string, payload: Json, event: EventName = "before_tool") =>
  subject(id).harness.decode(payload, event, MACHINE);
const uses = (id: string, payload: Json, event?: EventName) =>
  decode(id, payload, event).tool!.uses.map(({ name, input }) => [name, input]);
const fixture = (id: string, name: string, changes = {}) => ({
  ...subject(id).payloads[name],
  ...changes,
});

function answer(
  id: string,
  payload: Json,
  verdict: Partial<Verdict>,
  event: EventName = "before_tool",
) {
  const { harness, model } = subject(id);
  const reply = harness.encode({ ...NO_OBJECTION, ...verdict }, decode(id, payload, event));
  return { reply, effect: model.read(reply, event, payload) };
}

Deno.test("no objection is `{}` on Gemini and Cursor, and silence on Antigravity", () => {
  const neutral = (id: string) => answer(id, subject(id).model.shell("ls"), {}).reply;
  for (const id of ["gemini", "cursor"]) {
    assert.deepEqual(neutral(id), { ...SILENCE, stdout: "{}\n" });
  }
  assert.deepEqual(neutral("antigravity"), SILENCE);
});

Deno.test("an answer that would hang, be ignored or approve by the way is not claimed", () => {
  const unsafe = {
    gemini: ["ask", "approve", "context"],
    qwen: ["rewrite", "approve", "context", "halt"],
    droid: ["ask", "context"],
    cursor: ["ask", "approve"],
    antigravity: ["rewrite", "approve"],
    neox: ["ask", "rewrite"],
    pool: ["ask", "rewrite"],
  };
  for (const [id, abilities] of Object.entries(unsafe)) {
    const { can } = supportFor(subject(id).harness, "before_tool")!;
    assert.deepEqual(can.filter((ability) => abilities.includes(ability)), [], id);
  }
});

Deno.test("a shell command's targets start at its own working directory", () => {
  const command = "echo hi > a.txt";
  for (
    const [id, payload] of [
      ["gemini", toolUse("run_shell_command", { command, dir_path: "sub" })],
      ["qwen", toolUse("run_shell_command", { command, directory: "sub" })],
      ["qwen", toolUse("monitor", { command, directory: "sub" })],
      ["muse", toolUse("bash", { command, workdir: "sub" })],
      ["cursor", toolUse("Shell", { command, cwd: "sub" })],
      ["cursor", toolUse("Shell", { command, working_directory: "sub" })],
    ]
  ) {
    assert.equal(decode(id, payload).tool!.uses[0]!.shell.cwd, `${PROJECT}/sub`, id);
  }
});

Deno.test("text under a key that we did not foresee still reaches a guard", () => {
  const odd = { path: "a.txt", body: "one", more: [{ deep: "two" }] };
  const written = [["Write", { file_path: FILE, content: "one\ntwo" }]];
  const edited = [["Edit", { file_path: FILE, new_string: "one\ntwo" }]];
  for (
    const [id, write, edit] of [["muse", "write_file", "edit_file"], ["pool", "write", "edit"], [
      "nova",
      "write_file",
      "edit_file",
    ]]
  ) {
    assert.deepEqual(uses(id!, toolUse(write!, odd)), written, id);
    assert.deepEqual(uses(id!, toolUse(edit!, odd)), edited, id);
  }
  assert.deepEqual(uses("muse", toolUse("bash_input", { shell: 1, keys: "rm -rf x" })), [["Bash", {
    command: "rm -rf x",
  }]]);
  const hunks = {
    workspace: PROJECT,
    tool_name: "edit",
    tool_args: { file: "a.txt", hunks: [{ lines: ["one", "two"] }] },
  };
  assert.equal(decode("neox", hunks).tool!.uses[0]!.input.new_string, "one\ntwo");
  const chunks = {
    toolCall: {
      name: "multi_replace_file_content",
      args: { TargetFile: FILE, ReplacementChunks: "[cut" },
    },
  };
  assert.deepEqual(uses("antigravity", chunks), [["Edit", {
    file_path: FILE,
    old_string: "",
    new_string: "[cut",
  }]]);
});

Deno.test("the project is never the folder that Cursor or Antigravity starts us in", () => {
  assert.equal(decode("cursor", { cwd: "", workspace_roots: [] }).cwd, HOME);
  assert.equal(
    decode("cursor", { cwd: `${PROJECT}/sub`, workspace_roots: [PROJECT] }).startDirectory,
    PROJECT,
  );
  assert.equal(decode("antigravity", { workspacePaths: [] }).cwd, HOME);
  assert.equal(
    decode(
      "antigravity",
      fixture("antigravity", "PreToolUse-write_to_file", { workspacePaths: [] }),
    ).cwd,
    PROJECT,
  );
});

Deno.test("antigravity: with no workspace, a path starts at the call's project", async () => {
  using box = new Sandbox();
  box.write(".git/HEAD", "");
  box.hook("env", { paths: ["config/.env"], block: "Not that file." });
  const send = (event: EventName, payload: Json) =>
    dispatch(
      { harness: "antigravity", event, payload: { ...payload, workspacePaths: [] } },
      box.machine,
    );
  await send("prompt_submit", fixture("antigravity", "PreInvocation"));
  const { verdict } = await send(
    "before_tool",
    subject("antigravity").model.write(box.path("config/.env"), "A=1"),
  );
  assert.equal(verdict.decision, "block");
});

Deno.test("gemini: our own context is not part of the user's prompt", () => {
  const prompt = "<hook_context>Mind the\nrules.</hook_context>\n\nDo the task.";
  assert.equal(decode("gemini", { prompt }, "prompt_submit").prompt, "Do the task.");
});

Deno.test("gemini, copilot: output that only mentions an exit code is a success", () => {
  const llmContent = "<untrusted_context>\nOutput: log\nExit Code: 3\nall well\n" +
    "Process Group PGID: 7\n</untrusted_context>";
  const gemini = fixture("gemini", "AfterTool-run_shell_command", {
    tool_response: { llmContent },
  });
  assert.equal(decode("gemini", gemini, "after_tool").event, "after_tool");
  const toolResult = { textResultForLlm: "<shellId: 0 completed with exit code 3>" };
  assert.equal(
    decode("copilot", fixture("copilot", "postToolUse-view", { toolResult }), "after_tool").event,
    "after_tool",
  );
});

Deno.test("gemini: a message does not hide why a prompt or a turn was stopped", () => {
  for (const verdict of [{ decision: "block", reason: "Why." }, { halt: "Why." }] as const) {
    assert.equal(
      answer("gemini", {}, { ...verdict, message: "Hi." }, "prompt_submit").effect.message,
      "Why.\nHi.",
    );
  }
});

Deno.test("gemini: a rewrite sends the arguments that hooks do not see, too", () => {
  const { tool } = decode("gemini", subject("gemini").model.edit!(FILE, "a", "b"));
  const { args } = tool!.withInput!({ ...tool!.uses[0]!.input, new_string: "c" });
  assert.deepEqual(args, {
    file_path: FILE,
    old_string: "a",
    new_string: "c",
    instruction: "Change it",
  });
});

Deno.test("copilot: a subagent's task is not the user's prompt", () => {
  const payload = fixture("copilot", "userPromptSubmitted", { agentId: "a1" });
  assert.equal(decode("copilot", payload, "prompt_submit").ignore, true);
});

Deno.test("copilot: arguments as JSON text, several search paths and a diff are all read", () => {
  const use = (toolName: string, toolArgs: unknown) => ({ cwd: PROJECT, toolName, toolArgs });
  assert.deepEqual(uses("copilot", use("bash", '{"command":"ls"}')), [["Bash", { command: "ls" }]]);
  assert.deepEqual(uses("copilot", use("grep", { pattern: "x", paths: ["a.txt", "/etc"] })), [
    ["Grep", { pattern: "x", path: FILE }],
    ["Grep", { pattern: "x", path: "/etc" }],
  ]);
  const diff = "\n--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,2 @@\n same\n-hello\n+++bye\n";
  assert.deepEqual(uses("copilot", use("edit", { file_path: FILE, diff }), "permission_request"), [
    ["Edit", { file_path: FILE, old_string: "same\nhello", new_string: "same\n++bye" }],
  ]);
});

Deno.test("copilot: the configured servers tell where an MCP tool's name starts", () => {
  using box = new Sandbox();
  box.write(
    "~/.copilot/mcp-config.json",
    JSON.stringify({ mcpServers: { docs: {}, "docs-eu": {} } }),
  );
  const name = (toolName: string) =>
    subject("copilot").harness.decode({ toolName }, "before_tool", box.machine).tool!.uses[0]!.name;
  assert.equal(name("docs-find-page"), "mcp__docs__find-page");
  assert.equal(name("docs-eu-find-page"), "mcp__docs-eu__find-page");
  assert.equal(name("github-mcp-server-get_issue"), "mcp__github-mcp-server__get_issue");
  assert.equal(name("read_bash"), "read_bash");
});

Deno.test("droid: a rewrite that removes an argument is not applied, as Droid merges it", () => {
  const args = { file_path: FILE, old_str: "a", new_str: "b" };
  const call = decode("droid", toolUse("Edit", { ...args, change_all: true }));
  const takes = (args: Json) => subject("droid").harness.takesRewrite!({ args }, call);
  assert.deepEqual([takes(args), takes({ ...args, change_all: false })], [false, true]);
});

Deno.test("muse: a verdict of any size stays within 16 KiB", () => {
  const payload = subject("muse").model.shell("ls");
  const long = '"é😀\n'.repeat(20_000);
  const blocked =
    answer("muse", payload, { decision: "block", reason: long, context: long }).effect;
  for (const text of [blocked.block, blocked.context]) {
    assert.ok(text?.startsWith(long.slice(0, 2000)));
  }
  const args = { command: "x".repeat(15_000) };
  assert.deepEqual(answer("muse", payload, { args, context: long }).effect.args, args);
  assert(
    !subject("muse").harness.takesRewrite!({ args: { command: long } }, decode("muse", payload)),
  );
});

Deno.test("pool, neox: text past the harness's limit is cut, and the answer still counts", () => {
  const long = "é".repeat(600_000);
  assert.match(
    answer("pool", fixture("pool", "PostToolUse"), { output: long }, "after_tool").effect.output!,
    /^é+\n\[cut/,
  );
  assert.match(
    answer("pool", {}, { context: long }, "session_start").effect.context!,
    /^é+\n\[cut/,
  );
  assert.match(answer("neox", {}, { decision: "block", reason: long }).effect.block!, /^é+\n\[cut/);
});

Deno.test("neox, antigravity: context from a tool waits for an event that carries it", async () => {
  for (
    const [id, carrier] of [["neox", "UserPromptSubmit"], [
      "antigravity",
      "PreInvocation-later",
    ]] as const
  ) {
    using box = new Sandbox();
    box.hook("note", { context: "Mind the gap." });
    const { model, payloads } = subject(id);
    const send = async (event: EventName, payload: Json) =>
      model.read(
        (await dispatch({ harness: id, event, payload }, box.machine)).reply,
        event,
        payload,
      );
    assert.deepEqual(await send("before_tool", model.shell("ls")), {});
    assert.match(
      (await send("prompt_submit", payloads[carrier])).context ?? "",
      /Mind the gap/,
      id,
    );
  }
});

Deno.test("neox: context from an event that names its session waits for a prompt too", async () => {
  using box = new Sandbox();
  box.hook("note", { events: ["session_start"], matcher: "startup", context: "Mind the gap." });
  const send = (event: EventName, name: string) =>
    dispatch({ harness: "neox", event, payload: fixture("neox", name) }, box.machine);
  await send("session_start", "SessionStart");
  assert.match((await send("prompt_submit", "UserPromptSubmit")).verdict.context, /Mind the gap/);
});

Deno.test("cursor: an MCP call is judged once, under its server's name if possible", async () => {
  using box = new Sandbox();
  box.hook("any", { matchers: ["mcp__*"], context: "Seen." });
  box.hook("demo", { matchers: ["mcp__demo__*"], block: "Not that server." });
  const ran = async (event: EventName, name: string) =>
    (await dispatch({ harness: "cursor", event, payload: fixture("cursor", name) }, box.machine))
      .runs
      .filter(({ hook }) => hook.tier === "user").map(({ hook }) => hook.name).sort();
  assert.deepEqual(await ran("before_tool", "preToolUse-MCP"), ["any"]);
  const hooks = { beforeMCPExecution: [{ command: "NXT=hooks/1/0123456789ab dispatch" }] };
  box.write("~/.cursor/hooks.json", JSON.stringify({ version: 1, hooks }));
  assert.deepEqual(await ran("before_tool", "preToolUse-MCP"), []);
  assert.deepEqual(await ran("cursor:beforeMCPExecution", "beforeMCPExecution"), ["any", "demo"]);
});

Deno.test("clip keeps whole characters, and all of a text that fits", () => {
  const property = fc.property(
    fc.string({ unit: "binary", maxLength: 60 }),
    fc.integer({ min: 30, max: 120 }),
    (text, bytes) => {
      const clipped = clip(text, bytes);
      assert.ok(jsonSize(clipped) <= bytes && clipped.isWellFormed());
      assert.equal(clipped === text, jsonSize(text) <= bytes);
    },
  );
  return fc.assert(property, { seed: 5 });
});

Deno.test("each harness's own variable moves its settings", () => {
  for (
    const [id, variable, file] of [
      ["gemini", "GEMINI_CLI_HOME", "/moved/.gemini/settings.json"],
      ["copilot", "COPILOT_HOME", "/moved/hooks/nxthooks.json"],
      ["qwen", "QWEN_HOME", "/moved/settings.json"],
      ["droid", "FACTORY_HOME_OVERRIDE", "/moved/.factory/settings.json"],
      ["muse", "XDG_CONFIG_HOME", "/moved/muse/settings.json"],
      ["neox", "NEOX_HOME_DIRNAME", `${HOME}/.neox/settings.json`],
    ] as const
  ) {
    const machine = describeMachine(
      "linux",
      (name) => name === variable ? "/moved" : MACHINE.env(name),
    );
    assert.equal((subject(id).harness.setup(machine).wiring as Json).file, file);
  }
});
