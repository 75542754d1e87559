// What each shim makes of its harness's events and of our answers. test/live shows the same in the
// real harnesses.
import assert from "node:assert/strict";
import type { Plugin } from "../../src/harnesses/shared/plugin_files.ts";
import {
  answering,
  children,
  type Conversation,
  isRunning,
  listen,
  POSIX_ONLY,
  startHost,
  until,
} from "../support/plugins.ts";
import { Sandbox } from "../support/sandbox.ts";

const HOSTS = { pi: "pi.js", opencode: "opencode.js", hermes: "hermes.py", agentix: "agentix.py" };

function test(
  plugin: Plugin,
  name: string,
  body: (box: Sandbox, host: Conversation) => Promise<void>,
) {
  Deno.test(`${plugin}: ${name}`, POSIX_ONLY, async () => {
    using box = new Sandbox();
    await using host = startHost(box, plugin, HOSTS[plugin]);
    await body(box, host);
    assert.equal(await host.end(), 0, await host.stderr);
    await until("every child to end", () => !children(box).some(isRunning));
  });
}

const specific = (hookSpecificOutput: object) => ({ hookSpecificOutput });
const piCall = (command: string) => ({ toolName: "bash", toolCallId: "c1", input: { command } });

test("pi", "an ask is put to the user, and is a block when there is none", async (box, host) => {
  box.hook("ask", { ask: "Really?" });
  assert.equal((await host.say(["tool_call", piCall("ls"), true])).result, undefined);
  assert.match(
    (await host.say(["tool_call", piCall("ls"), false])).result.reason,
    /declined.*Really\?/,
  );
  const headless = await host.say(["tool_call", piCall("ls")]);
  assert.equal(headless.asked, undefined);
  assert.equal(headless.result.block, true);
});

test(
  "pi",
  "a preflight hook asks at the start of a turn until the user stays, and skips tool calls",
  async (box, host) => {
    box.hook("branch", { matchers: ["Write"], pi_preflight: true, block: "Wrong branch" });
    assert.match(
      (await host.say(["before_agent_start", {}, "Stop and investigate"])).told,
      /Wrong branch/,
    );
    const stayed = await host.say(["before_agent_start", {}, "Continue anyway"]);
    assert.match(stayed.asked[0], /Wrong branch/);
    assert.equal(stayed.told, undefined);
    assert.deepEqual(await host.say(["before_agent_start", {}, "Continue anyway"]), {});
    assert.equal(
      (await host.say(["tool_call", { toolName: "write", input: { path: "a" } }])).result,
      undefined,
    );
  },
);

test(
  "pi",
  "a single edit is rewritten in place, and a file: URL is judged as its path",
  async (box, host) => {
    const heard = listen(box, ["before_tool"]);
    const updatedInput = { file_path: box.path("a b"), old_string: "x", new_string: "z" };
    answering(box, "before_tool", specific({ updatedInput }));
    const input = { path: `file://${box.project}/a%20b`, edits: [{ oldText: "x", newText: "y" }] };
    const reply = await host.say(["tool_call", { toolName: "edit", input }]);
    assert.deepEqual(reply.input, {
      path: box.path("a b"),
      edits: [{ oldText: "x", newText: "z" }],
    });
    assert.equal(heard()[0].tool_input.file_path, box.path("a b"));
  },
);

test(
  "pi",
  "a reload is no session, and neither the transcript nor the key is forwarded",
  async (box, host) => {
    const heard = listen(box, ["session_start", "session_end", "stop"]);
    await host.say(["session_start", { reason: "startup" }]);
    await host.say(["session_shutdown", { reason: "reload" }]);
    await host.say(["session_start", { reason: "reload" }]);
    const said = (text: string) => ({ role: "assistant", content: [{ type: "text", text }] });
    const context = { contextMessages: [said("earlier-words"), said("Done.")] };
    await host.say(["agent_before_settle", { outcome: "completed", entries: [], context }]);
    await host.say(["session_shutdown", { reason: "quit" }]);
    assert.deepEqual(heard().map(({ event }) => event), ["session_start", "stop", "session_end"]);
    assert.equal(heard()[1].last_assistant_message, "Done.");
    assert.doesNotMatch(JSON.stringify(heard()), /earlier-words|key-of-the-user/);
  },
);

const session = { sessionID: "s1" };
const bus = (type: string) => ["event", { event: { type, properties: session } }];
const prompt = (text: string, id = "m1") => ["chat.message", session, {
  message: { id, agent: "plan", model: { modelID: "m" } },
  parts: [{ id: "prt_1", type: "text", text }],
}];

test("opencode", "a blocked prompt is not stored, and its reason is shown", async (box, host) => {
  box.hook("no", { events: ["prompt_submit"], block: "Not that" });
  assert.doesNotMatch(JSON.stringify((await host.say(prompt("private words"))).parts), /private/);
  assert.match((await host.say(["chat.params", { message: { id: "m1" } }])).thrown, /Not that/);
  assert.equal((await host.say(["chat.params", { message: { id: "m2" } }])).thrown, undefined);
});

test(
  "opencode",
  "an MCP tool gets its portable name and a new output, and no key is forwarded",
  async (box, host) => {
    const heard = listen(box, ["after_tool"]);
    answering(box, "after_tool", specific({ updatedToolOutput: "new", additionalContext: "note" }));
    const secret = { apiKey: "key-of-the-user" };
    await host.say(["config", { provider: secret, mcp: { "my": secret, "my.docs": secret } }]);
    await host.say(["chat.params", { provider: secret, message: { id: "m1" } }]);
    const call = { ...session, tool: "my_docs_find_page", callID: "c1", args: {} };
    const { content } = await host.say(["tool.execute.after", call, {
      content: [{ type: "text", text: "old" }],
    }]);
    assert.deepEqual(content.map(({ text }: { text: string }) => text), ["new", "note"]);
    assert.partialDeepStrictEqual(heard(), [{
      tool_name: "mcp__my_docs__find_page",
      tool_output: "old",
    }]);
    assert.doesNotMatch(JSON.stringify(heard()), /key-of-the-user/);
  },
);

test(
  "opencode",
  "a turn goes on as the same agent, and going idle after an error is no stop",
  async (box, host) => {
    const heard = listen(box, ["stop", "session_end"]);
    box.hook("more", { events: ["stop"], block: "Run the tests" });
    for (
      const line of [prompt("one"), bus("session.error"), bus("session.idle"), prompt("two")]
    ) await host.say(line);
    const calls = [];
    for (const line of [bus("session.idle"), bus("session.idle"), ["dispose"]]) {
      calls.push(...(await host.say(line)).calls);
    }
    const prompts = calls.filter(({ name }) => name === "prompt");
    assert.deepEqual(prompts.map(({ body }) => [body.agent, body.model]), [["plan", {
      modelID: "m",
    }]]);
    assert.deepEqual(heard().map(({ event }) => event), ["stop", "session_end"]);
  },
);

test("hermes", "both modes of patch are guarded", async (box, host) => {
  box.hook("env", { matchers: "Write|Edit", paths: ["**/.env"], block: "Not .env" });
  const patch =
    "*** Begin Patch\n*** Update File: a.txt\n-a\n+b\n*** Move File: a.txt -> .env\n*** End Patch";
  const action = async (args: object) =>
    (await host.say(["pre_tool_call", { tool_name: "patch", args }])).result?.action;
  assert.equal(await action({ mode: "patch", patch }), "block");
  assert.equal(
    await action({ mode: "replace", path: ".env", old_string: "a", new_string: "b" }),
    "block",
  );
  assert.equal(await action({ mode: "patch", patch: patch.replace(".env", "b.txt") }), undefined);
});

test(
  "hermes",
  "a result stays JSON, and a call that is wrapped twice is reported once",
  async (box, host) => {
    const heard = listen(box, ["after_tool"]);
    answering(box, "after_tool", specific({ updatedToolOutput: "new", additionalContext: "note" }));
    const call = { tool_name: "terminal", tool_call_id: "c1", args: { command: "ls" } };
    const { result } = await host.say(["tool_execution", {
      ...call,
      result: '{"output":"old","exit_code":0}',
    }]);
    assert.deepEqual(JSON.parse(result), { output: "new", exit_code: 0, hook_context: "note" });
    assert.deepEqual(heard().map(({ tool_output }) => tool_output), ["old"]);
  },
);

test(
  "hermes",
  "a session starts once, a turn stops once, and the history is not forwarded",
  async (box, host) => {
    const heard = listen(box, ["session_start", "stop"]);
    for (const edited of [true, false]) {
      await host.say(["pre_llm_call", {
        user_message: "go",
        conversation_history: ["earlier-words"],
      }]);
      if (edited) await host.say(["pre_verify", { changed_paths: ["a.py"] }]);
      await host.say(["post_llm_call", {}]);
    }
    assert.deepEqual(heard().map(({ event, source }) => source ?? event), [
      "resume",
      "stop",
      "stop",
    ]);
    assert.doesNotMatch(JSON.stringify(heard()), /earlier-words/);
  },
);

test(
  "hermes",
  "its review between turns is guarded, but is no prompt or stop and takes no context",
  async (box, host) => {
    const heard = listen(box, ["prompt_submit", "before_tool", "stop"]);
    box.hook("note", { events: ["stop"], context: "For the next turn." });
    await host.say(["post_llm_call", {}]);
    const reviewing = true;
    assert.equal(
      (await host.say(["pre_llm_call", { reviewing, user_message: "Review it." }])).result,
      null,
    );
    const args = {
      action: "write_file",
      name: "deploy",
      file_path: "scripts/go.sh",
      file_content: "go",
    };
    await host.say(["pre_tool_call", { reviewing, tool_name: "skill_manage", args }]);
    await host.say(["post_llm_call", { reviewing }]);
    assert.match(
      (await host.say(["pre_llm_call", { user_message: "go" }])).result.context,
      /For the next turn/,
    );
    assert.deepEqual(heard().map(({ event }) => event), ["stop", "before_tool", "prompt_submit"]);
    assert.partialDeepStrictEqual(heard()[1], {
      agent_type: "background_review",
      tool_name: "Write",
      tool_input: { file_path: "/skills/deploy/scripts/go.sh", content: "go" },
    });
  },
);

test(
  "hermes",
  "an ask is a block in a scheduled job that approves by itself",
  async (box, host) => {
    box.hook("ask", { ask: "Really?" });
    const action = async (cron: string) =>
      (await host.say(["pre_tool_call", { cron, tool_name: "terminal", args: { command: "ls" } }]))
        .result.action;
    assert.deepEqual([await action(""), await action("1")], ["approve", "block"]);
  },
);

test(
  "agentix",
  "the application's hooks neither silence our guards nor lose their own effect",
  async (box, host) => {
    box.hook("rule", { commands: ["^forbidden"], block: "Not this one" });
    answering(box, "before_tool", specific({ permissionDecision: "allow" }), {
      approve: true,
      commands: ["^ls"],
    });
    const heard = listen(box, ["after_tool"]);
    const call = (command: string, own: object, more = {}) =>
      host.say({
        hook_event_name: "PreToolUse",
        tool_name: "Bash",
        tool_input: { command },
        own,
        ...more,
      });
    assert.equal((await call("forbidden", { continue_: false })).decision, "block");
    assert.equal(
      (await call("ls", specific({ updatedInput: { command: "forbidden" } }))).decision,
      "block",
    );
    assert.equal((await call("ls", {})).hookSpecificOutput.permissionDecision, "allow");
    assert.equal(
      (await call("ls", specific({ permissionDecision: "deny" }))).hookSpecificOutput
        .permissionDecision,
      "deny",
    );
    const result = { hook_event_name: "PostToolUse", tool_result: "private" };
    assert.equal(
      (await call("ls", { updated_output: "redacted" }, result)).updated_output,
      "redacted",
    );
    assert.deepEqual(heard().map(({ tool_output }) => tool_output), ["redacted"]);
  },
);

test(
  "agentix",
  "after a subagent that ran out of time, the turn is the main agent's again",
  async (box, host) => {
    const heard = listen(box, ["stop"]);
    await host.say({ hook_event_name: "PreToolUse", tool_name: "Agent" });
    await host.say({ hook_event_name: "SubagentStart", child_name: "helper" });
    await host.say({
      hook_event_name: "PostToolUseFailure",
      tool_name: "Agent",
      error: "[error] timed out",
    });
    await host.say({ hook_event_name: "Stop" });
    assert.deepEqual(heard().map(({ agent_id }) => agent_id), [undefined]);
  },
);

test(
  "agentix",
  "a file made through the Bash tool is a Write, at the path where it lands",
  async (box, host) => {
    box.hook("env", { matchers: "Write", paths: [box.path(".env")], block: "Not .env" });
    const tool_input = { action: " Create", path: ".env", file_text: "" };
    const reply = await host.say({
      hook_event_name: "PreToolUse",
      cwd: "sub",
      tool_name: "Bash",
      tool_input,
    });
    assert.equal(reply.decision, "block");
  },
);

test(
  "agentix",
  "a subagent's turn is no prompt or stop, and the end of the process ends the session",
  async (box, host) => {
    const heard = listen(box, [
      "session_start",
      "prompt_submit",
      "before_tool",
      "stop",
      "session_end",
    ]);
    await host.say({ hook_event_name: "UserPromptSubmit", prompt: "go" });
    for (
      const hook_event_name of [
        "SubagentStart",
        "UserPromptSubmit",
        "PreToolUse",
        "Stop",
        "SubagentStop",
      ]
    ) {
      await host.say({
        hook_event_name,
        session_id: "s2",
        child_name: "helper",
        tool_name: "Read",
      });
    }
    await host.say({ hook_event_name: "Stop" });
    await host.end();
    await until("the child to end", () => !children(box).some(isRunning));
    assert.deepEqual(
      heard().map(({ event, session_id, agent_type = "main" }) =>
        `${event} ${session_id} ${agent_type}`
      ),
      [
        "session_start s1 main",
        "prompt_submit s1 main",
        "before_tool s1 helper",
        "stop s1 main",
        "session_end s1 main",
      ],
    );
  },
);

for (
  const [plugin, call] of [
    ["hermes", ["pre_tool_call", { tool_name: "terminal", args: { command: "ls" } }]],
    ["agentix", {
      hook_event_name: "PreToolUse",
      tool_name: "Bash",
      tool_input: { command: "ls" },
    }],
  ] as const
) {
  test(
    plugin,
    "a guard still holds after the agent has deleted its working directory",
    async (box, host) => {
      box.hook("rule", { block: "Not this one" });
      await host.say(call);
      Deno.removeSync(box.project);
      assert.match(JSON.stringify(await host.say(call)), /Not this one/);
    },
  );
}
