import assert from "node:assert/strict";
import * as fc from "fast-check";
import { reversalOf, reversed } from "../../src/system/settings/reversal.ts";
import { bash, write } from "../support/sandbox.ts";
import { CODEX_CONFIG, CODEX_HOOKS, trustAll, trusted } from "./codex.ts";
import { Home, posixTest } from "./home.ts";

const CLAUDE = "~/.claude/settings.json";
const command = (command, more = {}) => ({ type: "command", command, ...more });
const settings = (...groups) =>
  `${JSON.stringify({ hooks: { PreToolUse: groups } }, null, "\t")}\n`;
const group = (matcher, ...hooks) => ({ matcher, hooks });

async function imported(box, ...flags) {
  const { stdout, stderr } = await box.run(["import", "--yes", "--json", ...flags]);
  assert.equal(stderr, "");
  return JSON.parse(stdout);
}

const whys = ({ left }) => left.map(({ why }) => why).join("\n");
const names = ({ hooks }) => hooks.map(({ name }) => name);

posixTest("Claude Code's hooks move, behave as before, and come back byte for byte", async () => {
  using box = new Home().with("claude-code");
  box.write("~/guard.sh", 'cat > /dev/null; echo "no $1" >&2; exit 2');
  const original = settings(
    group(
      "Write|Edit",
      command("sh", { args: [box.path("~/guard.sh"), "${CLAUDE_PROJECT_DIR}/a $b"] }),
    ),
    group(
      "Bash",
      { type: "http", url: "http://localhost/" },
      command("true", { if: "Bash(git *)" }),
    ),
    group("Bash", command(`echo '{"decision":"approve"}'`, { timeout: 30 })),
  ).replaceAll("\n", "\r\n");
  box.write(CLAUDE, original);
  assert.match(whys(await imported(box)), /does not run in Claude Code.*nxthooks install/);
  await box.install();
  const wired = box.read(CLAUDE);
  assert.equal((await box.run(["import"])).code, 1);
  await box.run(["import", "--dry-run"]);
  assert.deepEqual([box.read(CLAUDE), box.exists(box.hooksDirectory + "/claude-code-guard.toml")], [
    wired,
    false,
  ]);

  const result = await imported(box);
  assert.deepEqual(names(result), ["claude-code-guard", "claude-code-pre-tool-use"]);
  assert.match(whys(result), /type is "http"\n"if" cannot/);
  assert.doesNotMatch(box.read(CLAUDE), /guard\.sh|approve/);
  assert.equal((await box.dispatch("before_tool", write("a"))).reason, `no ${box.project}/a $b`);
  assert.equal(
    (await box.native("before_tool", bash("ls"))).answer.hookSpecificOutput.permissionDecision,
    "allow",
  );
  assert.deepEqual(names(await imported(box)), []);
  await box.assertSound();

  await imported(box, "--undo");
  assert.equal(box.read(CLAUDE), wired);
  assert.equal((await box.dispatch("before_tool", write("a"))).verdict, "allow");
  await box.uninstall();
  assert.equal(box.read(CLAUDE), original);
});

posixTest(
  "Codex's trust follows an import and its undo, and a hook in two harnesses runs once",
  async () => {
    using box = new Home().with("claude-code", "codex");
    const log = command("cat >> ~/log");
    box.write(CLAUDE, settings(group("Write", log)));
    box.write(
      CODEX_HOOKS,
      settings(group("Write", log), group("Bash", command("nxthooks dispatch --harness x"))),
    );
    await trustAll(box);
    box.editJson(
      CODEX_HOOKS,
      ({ hooks }) => void hooks.PreToolUse.push(group("Bash", command("unreviewed"))),
    );
    await box.install();
    const before = [box.read(CODEX_HOOKS), box.read(CODEX_CONFIG)];
    const running = await trusted(box, "PreToolUse");

    assert.equal(whys(await imported(box)), "it calls nxthooks\nCodex does not trust it");
    assert.deepEqual(await trusted(box, "PreToolUse"), running.slice(1));
    const patch = "*** Begin Patch\n*** Add File: a\n+1\n*** Add File: b\n+2\n*** End Patch";
    await box.dispatch(
      "before_tool",
      { tool_name: "apply_patch", tool_input: { command: patch } },
      { harness: "codex" },
    );
    await box.dispatch("before_tool", write("a"));
    assert.deepEqual(
      box.read("~/log").trim().split("\n").map((line) => JSON.parse(line).tool_name),
      [
        "apply_patch",
        "Write",
      ],
    );
    await imported(box, "--undo");
    assert.deepEqual([box.read(CODEX_HOOKS), box.read(CODEX_CONFIG)], before);

    for (
      const change of [
        () => box.write(CODEX_CONFIG, `# new\n${box.read(CODEX_CONFIG)}`),
        () => box.editJson(CODEX_HOOKS, () => {}),
      ]
    ) {
      await imported(box);
      change();
      await imported(box, "--undo");
      assert.deepEqual((await trusted(box, "PreToolUse")).sort(), running.toSorted());
    }
    assert.match(box.read(CODEX_CONFIG), /^# new/);
  },
);

posixTest(
  "Neox's and Nova's files move with their dialect, and an edited manifest is not lost",
  async () => {
    using box = new Home();
    box.write("~/.neox/hooks/lib.sh", "REASON=neox");
    box.write(
      "~/.neox/hooks/pre-tool-call.sh",
      '. "$(dirname "$0")/lib.sh"; grep -q execute_shell && echo $REASON && exit 2; exit 0',
    );
    box.write(
      "~/.compass/hooks/PreToolUse/env.yaml",
      "---\ntools: [write_file]\n---\necho nova; exit 1\n",
    );
    box.write("~/.compass/hooks/PreToolUse/broken.md", "---\ntools: [\n---\nexit 1\n");
    const trees = () => ["~/.neox", "~/.compass"].map((folder) => box.tree(box.path(folder)));
    const before = trees();

    const result = await imported(box);
    assert.deepEqual(names(result), ["neox-pre-tool-call", "nova-env"]);
    assert.match(whys(result), /not valid YAML/);
    assert.deepEqual([
      box.exists("~/.neox/hooks/pre-tool-call.sh"),
      box.exists("~/.compass/hooks/PreToolUse/env.yaml"),
    ], [
      false,
      false,
    ]);
    assert.equal((await box.dispatch("before_tool", bash("ls"))).reason, "neox");
    assert.equal((await box.dispatch("before_tool", write("a"))).reason, "nova");

    const manifest = result.hooks[1].manifest;
    box.write(manifest, `${box.read(manifest)}# mine\n`);
    assert.match((await imported(box, "--undo")).findings[0].message, /kept as/);
    assert.deepEqual(trees(), before);
    assert.match(box.read(`${manifest}.bak`), /# mine/);
    assert.equal((await box.dispatch("before_tool", write("a"))).verdict, "allow");
  },
);

posixTest(
  "a project's hooks move only on request, stay in force, and bring no other hook into trust",
  async () => {
    using box = new Home().with("claude-code");
    await box.install();
    box.write(
      ".claude/settings.json",
      settings(group("Bash", command('sh "$CLAUDE_PROJECT_DIR"/.claude/no.sh'))),
    );
    box.write(".claude/no.sh", "echo team >&2; exit 2");
    const before = box.tree(box.project);
    assert.match(whys(await imported(box)), /--project/);
    box.write(".nxt/hooks.d/stop.sh", "");
    assert.match(whys(await imported(box, "--project")), /wait for trust/);
    Deno.removeSync(box.path(".nxt"), { recursive: true });
    assert.deepEqual(box.tree(box.project), before);

    assert.deepEqual(names(await imported(box, "--project")), ["project-claude-code-no"]);
    assert.equal((await box.dispatch("before_tool", bash("ls"))).reason, "team");
    await imported(box, "--undo");
    assert.deepEqual(box.tree(box.project), before);
    assert.partialDeepStrictEqual(await box.dispatch("before_tool", bash("ls")), {
      verdict: "allow",
      message: "",
    });
  },
);

Deno.test("a reversal gives back any text, and stores only what differs", async () => {
  const text = fc.string({
    unit: fc.constantFrom("a", ",", "{", "}", "\r\n", "😀"),
    maxLength: 30,
  });
  const property = fc.asyncProperty(
    text,
    text,
    async (old, fresh) => await reversed(fresh, await reversalOf(old, fresh)) === old,
  );
  await fc.assert(property, { seed: 1 });
  assert.doesNotMatch(
    JSON.stringify(await reversalOf('{"key":"private","hooks":{"a":1}}', '{"key":"private"}')),
    /private/,
  );
});

posixTest(
  "what Claude Code ran once still runs once, and personal hooks stay out of the project's .nxt",
  async () => {
    using box = new Home().with("claude-code");
    const [log, both] = [command("echo ran >> ~/log"), command("true")];
    box.write(CLAUDE, settings(group("Write", log), group("^(Write|Bash)", log), group("", both)));
    box.write(".claude/settings.json", settings(group("", both)));
    box.write(".claude/settings.local.json", settings(group("", command("echo mine"))));
    await box.install();
    assert.match(
      whys(await imported(box, "--project")),
      /^it is also in .*\nit is also in .*\nit is yours alone/,
    );
    for (const call of [write("a"), bash("ls"), { tool_name: "TodoWrite" }]) {
      await box.dispatch("before_tool", call);
    }
    assert.deepEqual([box.read("~/log"), box.exists(".nxt")], ["ran\nran\n", false]);
  },
);

posixTest("a hook stays where [scope] would switch it off", async () => {
  using box = new Home().with("claude-code");
  box.write(CLAUDE, settings(group("Bash", command("exit 2"))));
  await box.install();
  box.config('[scope]\ninclude = ["~/src/*"]');
  assert.match(whys(await imported(box)), /\[scope\] would switch it off/);
});
