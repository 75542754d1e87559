// Cursor drops hooks.json over one entry. The verdicts are those of the runtime in @cursor/sdk
// 1.5.3.
import assert from "node:assert/strict";
import { dispatch } from "../../src/dispatch/dispatch.ts";
import { Home, posixTest } from "./home.ts";

const FILE = "~/.cursor/hooks.json";

const adding = (entry, event = "afterFileEdit") => (text) => {
  const settings = JSON.parse(text);
  settings.hooks[event] = [entry];
  return JSON.stringify(settings, null, 2);
};

const CASES = [
  [
    adding({ command: "curl -s https://hooks.example/x" }),
    /takes \/\/ or .* on line \d+ for a comment/,
  ],
  [adding({ command: "x", matcher: "*.py" }), /afterFileEdit.0.matcher/],
  [adding({ command: "x", matcher: null }), /matcher/],
  [adding({ command: "x", timeout: 0 }), /timeout/],
  [adding({ command: "x", timeout: "5" }), /timeout/],
  [adding({ matcher: "Shell", hooks: [{ command: "x" }] }), /command/],
  [adding({ type: "http", command: "x" }), /type/],
  [adding({ type: "prompt", prompt: " " }), /prompt/],
  [adding({ command: "x", loop_limit: 1.5 }), /loop_limit/],
  [adding({ command: "x", failClosed: "yes" }), /failClosed/],
  [adding("x"), /should be a table/],
  [adding({ command: "x" }, "PreToolUse"), /names the event "PreToolUse"/],
  [(text) => text.replace('"version": 1', '"version": "1"'), /version/],
  [(text) => `\uFEFF${text}`, /byte order mark/],
  [(text) => `// Mine.\n${text.replace("{", "{ /* too */")}`],
  [(text) => text.replace('"version": 1', '"version": 2')],
  [(text) => adding({ command: "curl https:SLASHESx" })(text).replace("SLASHES", "\\u002f\\u002f")],
  [adding({ command: "ls src/*.ts", matcher: "*", timeout: 0.5, loop_limit: null })],
  [adding({ type: "prompt", prompt: "Is it safe?" })],
];

async function isRefused(home, harness, tool_name, tool_input) {
  const payload = { cursor_version: "3", workspace_roots: [home.project], tool_name, tool_input };
  const { reply } = await dispatch({ harness, event: "before_tool", payload }, home.machine);
  return JSON.parse(reply.stdout).permission === "deny";
}

posixTest("where Cursor drops its file, verify fails and Claude Code's entry guards", async () => {
  using home = new Home();
  home.hook("no", { block: "No." });
  await home.install({ harnesses: ["cursor", "claude-code"] });
  const sound = home.read(FILE);
  for (const [change, cause] of CASES) {
    const text = change(sound);
    home.write(FILE, text);
    assert.match(await home.gaps(), cause ?? /^$/, text.slice(-200));
    const refused = await isRefused(home, "claude-code", "Shell", { command: "ls" });
    assert.equal(refused, cause !== undefined, text.slice(-200));
  }
});

posixTest("a paths rule sees Cursor's search and its download", async () => {
  using home = new Home();
  home.hook("private", { paths: ["private/**"], block: "No." });
  for (const [folder, refused] of [["private", true], ["public", false]]) {
    const path = home.write(`${folder}/a.txt`, "");
    assert.equal(
      await isRefused(home, "cursor", "Grep", { pattern: "x", file_path: path }),
      refused,
    );
    const download = { server: "s", uri: "u", download_path: `${folder}/b.txt` };
    assert.equal(await isRefused(home, "cursor", "FetchMcpResource", download), refused);
  }
  home.hook("web", { matcher: "WebFetch", block: "No." });
  assert.ok(await isRefused(home, "cursor", "Fetch", { url: "https://example.com" }));
});
