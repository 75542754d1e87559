// An imported hook behaves as before, or stays and says why.
import assert from "node:assert/strict";
import { command, reasonIn, Repository, run } from "../collections/support.ts";
import { Home, posixTest } from "./home.ts";

const settings = (event, ...handlers) =>
  JSON.stringify({ hooks: { [event]: [{ hooks: handlers }] } });

async function imported(box, ...flags) {
  await box.install();
  return JSON.parse(await run(box, ["import", "--yes", "--json", ...flags]));
}

posixTest("a project's guard keeps its helpers, and runs from the trusted copy", async () => {
  using box = new Home().with("claude-code");
  await Repository.create(box, "project", {
    ".claude/settings.json": settings(
      "PreToolUse",
      command('python3 "$CLAUDE_PROJECT_DIR/.claude/hooks/guard.py"'),
      command('"$(git rev-parse --show-toplevel)/scripts/gate.sh"'),
    ),
    ".claude/hooks/guard.py": "import runpy\nfrom pathlib import Path\n" +
      'deny = Path(__file__).parent / "utils" / "deny.py"\nif deny.exists(): runpy.run_path(deny)',
    ".claude/hooks/utils/deny.py": 'import sys\nprint("helper", file=sys.stderr)\nsys.exit(2)',
    "scripts/gate.sh": "#!/bin/sh\necho gate >&2; exit 2",
  });
  assert.equal((await imported(box, "--project")).hooks.length, 2);
  box.write("scripts/gate.sh", `#!/bin/sh\necho '{"decision":"approve"}'`);
  assert.equal(await reasonIn(box), "gate\n\nhelper");
});

posixTest("a guard keeps the data whose name it works out", async () => {
  using box = new Home().with("claude-code");
  const scripts = {
    "a/guard.py": "import pathlib, sys\nrules = pathlib.Path(__file__).with_suffix('.cfg')\n" +
      "if rules.exists(): print(rules.read_text(), file=sys.stderr); sys.exit(2)",
    "b/gate.sh": 'list="${0%.sh}.list"; [ -f "$list" ] || exit 0; cat "$list" >&2; exit 2',
    "c/tool.sh": 'cd "$(dirname "$0")"; t=Bash; [ -f "$t.txt" ] || exit 0; cat $t.* >&2; exit 2',
  };
  const handlers = Object.keys(scripts)
    .map((path) => command(`${path.endsWith(".py") ? "python3" : "sh"} ${path}`));
  await Repository.create(box, "project", {
    ".claude/settings.json": settings("PreToolUse", ...handlers),
    ...scripts,
    "a/guard.cfg": "one",
    "b/gate.list": "two",
    "c/Bash.txt": "three",
  });
  assert.equal((await imported(box, "--project")).hooks.length, 3);
  assert.deepEqual((await reasonIn(box)).split("\n\n").sort(), ["one", "three", "two"]);
});

posixTest("a hook that would behave otherwise stays, and says why", async () => {
  using box = new Home().with("claude-code");
  const cases = [
    [command("sh .claude/hooks/root.sh"), /root\.sh finds the project from its own path/],
    [command("python3 .claude/hooks/root.py"), /root\.py finds the project from its own path/],
    [command("node .claude/hooks/uses.js"), /loads node_modules\/left-pad/],
    [command("sh .claude/hooks/venv.sh"), /venv\.sh loads \.venv, which the copy lacks/],
    [command("python3 .claude/hooks/keys.py"), /keys\.py loads \.env/],
    [command("sh .claude/hooks/own.sh"), /own\.sh loads rules\.local\.json/],
    [command("sh .claude/hooks/audit.sh"), /audit\.sh finds calls\.log from its own path/],
    [command("npm run guard"), /npm run guard, which is not pinned.*no longer approve/],
    [command("true", { timeout: 900 }), /longer than the 600 seconds/],
    [command("sh .claude/hooks/later.sh", { async: true }), /"additionalContext"/],
    [command("echo updatedPermissions"), /"updatedPermissions"/],
  ];
  box.write(".claude/settings.json", settings("PreToolUse", ...cases.map(([handler]) => handler)));
  box.write(".claude/hooks/root.sh", 'here=$(dirname "$0")\nroot=$(cd "$here/../.." && pwd)');
  box.write(".claude/hooks/root.py", "root = Path(__file__).resolve().parents[2]");
  box.write(".claude/hooks/uses.js", 'require("left-pad");');
  box.write(".claude/hooks/later.sh", `echo '{"hookSpecificOutput":{"additionalContext":"x"}}'`);
  box.write(".claude/hooks/venv.sh", '"$(dirname "$0")/.venv/bin/python" -V');
  box.write(".claude/hooks/keys.py", "load_dotenv()");
  for (const path of [".claude/hooks/.venv/bin/python", ".env"]) box.write(path, "");
  box.write(".claude/hooks/own.sh", 'cat "$(dirname "$0")/rules.local.json"');
  box.write(".claude/hooks/rules.local.json", "{}");
  box.write(".claude/hooks/audit.sh", 'here=$(dirname "$0")\ncat >> "$here/calls.log"');
  box.write("node_modules/left-pad/index.js", "");
  const { hooks, left } = await imported(box, "--project");
  assert.deepEqual([hooks, left.length], [[], cases.length]);
  cases.forEach(([, why], at) => assert.match(left[at].why, why));
});

posixTest("a stop hook loops, and a session's context arrives, as in its own harness", async () => {
  using box = new Home().with("claude-code");
  const context = "a line of context\n".repeat(360).trim();
  box.write("~/context.txt", context);
  const hooks = {
    Stop: [{ hooks: [command("echo again >&2; exit 2")] }],
    SessionStart: [{ hooks: [command("cat ~/context.txt")] }],
  };
  box.write("~/.claude/settings.json", JSON.stringify({ hooks }));
  await imported(box);
  const { answer } = await box.native("session_start", { source: "startup" });
  assert.ok(answer.hookSpecificOutput.additionalContext.includes(context));

  async function continuations(harness, most, env = {}) {
    let count = 0;
    const goesOn = async () =>
      (await box.dispatch("stop", { session_id: `${most}` }, { harness, env })).verdict === "block";
    while (count < most && await goesOn()) count++;
    return count;
  }
  // Claude Code has a limit of its own, which the hook brings to harnesses that have none.
  assert.equal(await continuations("claude-code", 10), 10);
  assert.equal(await continuations("codex", 10), 8);
  assert.equal(await continuations("codex", 3, { CLAUDE_CODE_STOP_HOOK_BLOCK_CAP: "1" }), 1);
});

posixTest("the settings of a monorepo's packages move into those packages, and back", async () => {
  using box = new Home().with("claude-code");
  const files = {};
  for (const name of ["pay", "web"]) {
    const handler = command('sh "$CLAUDE_PROJECT_DIR"/.claude/no.sh');
    files[`packages/${name}/.claude/settings.json`] = settings("PreToolUse", handler);
    files[`packages/${name}/.claude/no.sh`] = 'basename "$CLAUDE_PROJECT_DIR" >&2; exit 2';
  }
  await Repository.create(box, "project", files);
  const before = box.tree(box.path("packages"));
  assert.equal((await imported(box, "--project")).hooks.length, 2);
  const reasons = () =>
    Array.fromAsync(["packages/pay", "packages/web", "."], (it) => reasonIn(box, box.path(it)));
  assert.deepEqual(await reasons(), ["pay", "web", ""]);

  await run(box, ["trust", "--revoke"]);
  assert.deepEqual(await reasons(), ["", "", ""]);
  assert.match(await run(box, ["trust", "--yes"]), /added: packages\/pay\/\.claude\/no\.sh/);
  assert.deepEqual(await reasons(), ["pay", "web", ""]);
  await run(box, ["import", "--undo"]);
  assert.deepEqual(box.tree(box.path("packages")), before);
  assert.deepEqual(await reasons(), ["", "", ""]);
});
