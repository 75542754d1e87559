import assert from "node:assert/strict";
import { bash, Sandbox, write } from "../support/sandbox.ts";

const POSIX = { ignore: Deno.build.os === "windows" };
const PATCH = {
  tool_name: "apply_patch",
  tool_input: { command: "*** Begin Patch\n*** Add File: .env\n+A=1\n*** End Patch" },
};

const drop = (box: Sandbox, name: string, text: string) =>
  box.write(`${box.hooksDirectory}/${name}`, text);
const seen = (box: Sandbox) => JSON.parse(box.read("~/seen")!);

Deno.test(
  "a Neox script gets Neox's payload and variables, and blocks with 1 or 2",
  POSIX,
  async () => {
    using box = new Sandbox();
    const script =
      'cat > ~/seen; echo "$NEOX_HOOK_TYPE $NEOX_TOOL_NAME $NEOX_SESSION_ID $NEOX_WORKSPACE"; exit "$CODE"';
    drop(box, "pre-tool-call.sh", script);
    drop(box, "post-tool-call.sh", script);
    const run = (CODE: string, event = "before_tool") =>
      box.dispatch(event, bash("ls"), { env: { CODE } });
    assert.equal((await run("0")).verdict, "allow");
    assert.partialDeepStrictEqual(seen(box), {
      hook_type: "pre-tool-call",
      tool_name: "execute_shell",
      tool_args: { command: "ls" },
      workspace: box.project,
    });
    assert.equal((await run("1")).reason, "[pre-tool-call] blocked");
    assert.equal((await run("2")).reason, `pre-tool-call execute_shell s1 ${box.project}`);
    assert.equal((await run("2", "after_tool")).verdict, "allow");
  },
);

Deno.test(
  "a command from Neox's settings matches Neox's names in any case, and 1 is a failure",
  POSIX,
  async () => {
    using box = new Sandbox();
    const command =
      `cat > ~/seen; [ -z "$FAIL" ] || exit 1; echo '{"decision":"block","reason":"no"}'`;
    box.hook("guard", { dialect: "neox", matcher: "Write_File|edit_file", command });
    assert.equal((await box.dispatch("before_tool", bash("ls"))).verdict, "allow");
    assert.equal((await box.dispatch("before_tool", PATCH, { harness: "codex" })).reason, "no");
    assert.partialDeepStrictEqual(seen(box), {
      hook_event: "PreToolUse",
      tool_args: { file_path: box.path(".env") },
    });
    await box.dispatch("before_tool", { tool_name: "Edit", tool_input: { file_path: "a" } });
    assert.equal(seen(box).tool_name, "edit_file");
    assert.equal(
      (await box.dispatch("before_tool", write("a"), { env: { FAIL: "1" } })).verdict,
      "allow",
    );
  },
);

Deno.test(
  "Nova's front matter sees its tools, starts in the project, and blocks on any failure",
  POSIX,
  async () => {
    using box = new Sandbox();
    box.write(".git/HEAD", "");
    box.write("sub/a", "");
    box.write(
      "check.sh",
      `tee ~/seen | grep -q '"path":"[^"]*\\.env"' && echo keep out && exit 7; exit 0`,
    );
    drop(box, "PreToolUse/env.yaml", '---\ntools:\n  - "*_file"\n---\nsh check.sh\n');
    drop(box, "PreToolUse/off.yaml", "---\nenabled: false\n---\nexit 1\n");
    drop(box, "PreToolUse/slow.yaml", "---\ntools: [Bash]\ntimeout: 100\n---\nsleep 30\n");
    drop(box, "UserPromptSubmit.md", "---\n---\nexit 1\n");
    assert.equal(
      (await box.dispatch("before_tool", { ...write("a"), cwd: box.path("sub") })).verdict,
      "allow",
    );
    assert.equal(
      (await box.dispatch("before_tool", PATCH, { harness: "codex" })).reason,
      "keep out",
    );
    assert.partialDeepStrictEqual(seen(box), {
      hook_event_name: "PreToolUse",
      tool_name: "write_file",
    });
    assert.match((await box.dispatch("before_tool", bash("ls"))).reason, /timed out after 100ms/);
    assert.equal((await box.dispatch("prompt_submit", { prompt: "hi" })).verdict, "allow");
  },
);

Deno.test(
  "Claude Code's dialect has its matchers, its folder and its reading of plain text",
  POSIX,
  async () => {
    using box = new Sandbox();
    const dialect = "claude-code";
    box.write(".git/HEAD", "");
    box.write("sub/a", "");
    box.hook("regex", {
      dialect,
      matcher: "^mcp__",
      command: 'cat > ~/seen; echo "$PWD $CLAUDECODE" >&2; exit 2',
    });
    box.hook("plain", { dialect, matcher: "Bas, Task", command: "echo plain >&2; exit 2" });
    box.hook("text", { dialect, events: ["session_start", "after_tool"], command: "echo on main" });
    const more = `echo '{"hookSpecificOutput":{"additionalContext":"run the tests"}}'`;
    box.hook("more", { dialect, events: ["stop"], command: more });
    const mcp = { tool_name: "mcp__a__b", tool_input: { x: 1 }, cwd: box.path("sub") };
    assert.equal((await box.dispatch("before_tool", mcp)).reason, `${box.path("sub")} 1`);
    assert.deepEqual(seen(box), {
      ...mcp,
      session_id: "s1",
      transcript_path: "",
      hook_event_name: "PreToolUse",
    });
    assert.equal((await box.dispatch("before_tool", bash("ls"))).verdict, "allow");
    assert.equal((await box.dispatch("before_tool", { tool_name: "Agent" })).reason, "plain");
    assert.deepEqual((await box.dispatch("session_start")).context, ["on main"]);
    assert.deepEqual((await box.dispatch("after_tool", bash("ls"))).context, []);
    assert.equal((await box.dispatch("stop")).reason, "run the tests");
  },
);
