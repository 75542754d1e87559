// The four commands as a user runs them, with the real program.
import assert from "node:assert/strict";
import { HARNESS_IDS } from "../../src/harnesses/mod.ts";
import { proveBlock } from "../../src/install/doctor.ts";
import { listDirectory, remove } from "../../src/system/files.ts";
import { trusted } from "../install/codex.ts";
import { Home, posixTest, theirGroup } from "../install/home.ts";
import { bash, PROGRAM, REPOSITORY } from "../support/sandbox.ts";

const wiredCommand = (home) =>
  home.json("~/.claude/settings.json").hooks.PreToolUse[0].hooks[0].command;

async function expect(result, code, pattern) {
  const { code: actual, stdout, stderr } = await result;
  assert.equal(actual, code, stdout + stderr);
  assert.match(stdout + stderr, pattern);
  return stdout;
}

posixTest("install, verify, doctor and uninstall", async (t) => {
  using home = new Home({ homeName: "Zoë O'Neil $x" }).with("claude-code", "codex");
  Object.assign(home.env, {
    XDG_CONFIG_HOME: home.path("~/con fig"),
    NXT_STATE_HOME: home.path("~/state"),
  });
  const installed = (...args) => home.exec([home.path("~/.local/bin/nxthooks"), ...args]);
  const manifest = home.hook("guard", {
    command: 'echo "no: $DENO_DIR $NODE_OPTIONS $PATH." >&2; exit 2',
    commands: ["rm"],
  });
  const before = home.tree();
  const send = (command, env) =>
    home.shell(wiredCommand(home), {
      stdin: JSON.stringify({ cwd: home.project, ...bash(command) }),
      env,
    });

  await t.step("a usage error and a dry run change nothing", async () => {
    await expect(
      home.run(["install", "--harnesses", "claude"]),
      1,
      /Unknown harness "claude": choose from claude-code/,
    );
    await expect(home.run(["install", "--dry-run"]), 0, /would write ~\/.claude\/settings.json/);
    await expect(home.run(["verify"]), 1, /runtime +missing from[^]*claude-code +not wired/);
    assert.deepEqual(home.tree(), before);
  });

  await t.step(
    "install exits 0 while Codex waits, and verify exits 1 until it is approved",
    async () => {
      await expect(home.run(["install"]), 0, /not trusted[^]*waiting for the approval/);
      await expect(
        installed("verify"),
        1,
        /before_tool[^]*claude-code +never[^]*not trusted[^]*GAPS FOUND/,
      );
      await expect(installed("install", "--approve"), 0, /\nInstalled\.\n/);
      await expect(installed("verify", "--all"), 0, /antigravity[^]*result: no gaps/);
      assert.equal(listDirectory(`${home.runtimeRoot}/versions`).length, 1);
    },
  );

  await t.step("doctor proves a block in every harness, and leaves no record", async () => {
    await installed("install", "--approve", "--harnesses", ...HARNESS_IDS);
    const state = home.tree(home.path("~/state"));
    const report = await expect(installed("doctor"), 0, /result: no gaps/);
    assert.equal(report.match(/blocked a test call/g).length, HARNESS_IDS.length - 1);
    assert.deepEqual(home.tree(home.path("~/state")), state);
  });

  await t.step("with every hook off, the last line does not pass for all is well", async () => {
    await installed("disable", "--all");
    await expect(installed("verify"), 0, /\[warn\] hooks +none is on[^]*Read the warnings above/);
    await installed("enable", "--all");
  });

  await t.step("no variable breaks a dispatch, and hooks get the user's own", async () => {
    const env = {
      XDG_CONFIG_HOME: "",
      NXT_STATE_HOME: "/nowhere",
      NODE_OPTIONS: "--require /gone.js",
      NODE_CHANNEL_FD: "9",
      DENO_V8_FLAGS: "--bad",
      DENO_LOG: "debug",
      DENO_AUDIT_PERMISSIONS: `${home.root}/gone/audit`,
      DENO_COVERAGE_DIR: `${home.root}/coverage`,
      DENO_DIR: "/theirs",
    };
    const { code, stdout, stderr } = await send("rm x", env);
    assert.deepEqual([code, stderr, home.exists(env.DENO_COVERAGE_DIR)], [0, "", false]);
    assert.match(
      JSON.parse(stdout).hookSpecificOutput.permissionDecisionReason,
      /no: \/theirs --require \/gone.js/,
    );
    assert.ok(stdout.includes(` ${home.env.PATH}.`), stdout);
    const { harnesses } = JSON.parse((await installed("verify", "--json")).stdout);
    assert.deepEqual(harnesses.filter(({ lastCalled }) => lastCalled).map(({ id }) => id), [
      "claude-code",
    ]);
  });

  await t.step(
    "verify and doctor report hooks that are off, broken, missing or failing",
    async () => {
      const files = [
        home.hook("quiet", { block: "no", enabled: false }),
        home.hook("lost", { source: "~/gone.sh" }),
        home.hook("crash", { command: "exit 7" }),
        home.write(`${home.hooksDirectory}/typo.toml`, "[hook]\n"),
      ];
      await send("ls");
      const report = await expect(installed("doctor"), 1, /before_tool: crash failed: .*7/);
      for (
        const line of [
          /off: .*quiet/,
          /GAP.*lost cannot start/,
          /crash failed on its last run/,
          /GAP.*typo.toml/,
        ]
      ) {
        assert.match(report, line);
      }
      files.forEach((file) => remove(file));
    },
  );

  await t.step("doctor sees a wired command that blocks nothing", async () => {
    // Files that verify finds intact, but a stanza that leads nowhere.
    const [report] = (await home.verify()).harnesses;
    const slots = report.slots.map((slot) => ({
      ...slot,
      stanza: { ...slot.stanza, command: `HOME='${home.project}'; ${slot.stanza.command}` },
    }));
    const [finding] = await proveBlock({ ...report, slots }, { machine: home.machine });
    assert.match(`${finding.level} ${finding.message}`, /^gap .*did not block a test call/);
  });

  await t.step(
    "uninstall --purge-config leaves the home as it was, but for snapshots, and names what is kept",
    async () => {
      home.write("notes.txt", "precious");
      await send("echo gone > notes.txt");
      const kept =
        /your hooks in ~\/con fig\/nxt\/hooks\/hooks.d[^]*your snapshots in ~\/state\/hooks\/snapshots[^]*Uninstalled/;
      await expect(installed("uninstall", "--purge-config"), 0, kept);
      assert.ok(home.exists(manifest));
      const after = home.tree();
      const changed = Object.keys({ ...before, ...after }).filter((path) =>
        before[path] !== after[path]
      );
      assert.deepEqual(changed.filter((path) => !path.startsWith("/state/hooks/snapshots")), [
        "/state",
        "/state/hooks",
      ]);
      await expect(home.run(["snapshots"]), 0, /notes.txt|Bash/);
    },
  );
});

posixTest("a settings file that cannot be edited makes install exit 1", async () => {
  using home = new Home();
  home.write("~/.claude/settings.json", "{,}");
  const { ok, findings } = JSON.parse(
    await expect(home.run(["install", "--json"]), 1, /line 1 has bad JSON/),
  );
  assert.deepEqual([ok, findings.filter(({ level }) => level === "gap").length], [false, 1]);
});

posixTest("--from hands the work to another copy", async () => {
  using home = new Home();
  const { executable } = home.program("9.0.0");
  const flags = ["--approve", "--harnesses", "pi", "codex"];
  await expect(
    home.run(["install", "--from", executable, ...flags]),
    0,
    new RegExp(`^9.0.0 install ${flags.join(" ")}\n$`),
  );
  await expect(
    home.run(["install", "--from", "."]),
    1,
    /Cannot install from .*project: name a binary/,
  );
});

posixTest(
  "the library hook in the teams page blocks, whatever the user's settings say",
  async () => {
    using home = new Home();
    const [, manifest] = /```toml\n([^]*?)```/.exec(
      Deno.readTextFileSync(`${REPOSITORY}/docs/teams.md`),
    );
    home.write(`${home.runtimeRoot}/library/hooks.d/team.toml`, manifest);
    home.config('[policy]\ndefault = "off"\n[scope]\nexclude = ["*"]\n');
    assert.equal((await home.dispatch("before_tool", bash("git push origin -f"))).verdict, "block");
    assert.equal((await home.dispatch("before_tool", bash("git push origin"))).verdict, "allow");
  },
);

posixTest(
  "uninstall says that imported hooks stop, keeps their record, and can put them back",
  async () => {
    using home = new Home();
    const original = JSON.stringify({ hooks: { PreToolUse: [theirGroup("true")] } }, null, "\t");
    home.write("~/.claude/settings.json", original);
    const before = home.tree();
    await home.install();
    await expect(home.run(["import", "--yes"]), 0, /./);
    await expect(home.run(["uninstall", "--dry-run"]), 0, /1 imported hook will not run/);
    await expect(
      home.run(["uninstall", "--purge-config", "--undo-import"]),
      0,
      /1 imported hook put back/,
    );
    assert.deepEqual(home.tree(), before);

    await home.install();
    await expect(home.run(["import", "--yes"]), 0, /./);
    await expect(
      home.run(["uninstall", "--purge-config"]),
      0,
      /will not run[^]*kept .*imports.json/,
    );
    await expect(home.run(["import", "--undo", "--yes"]), 0, /./);
    assert.deepEqual(home.json("~/.claude/settings.json"), JSON.parse(original));
  },
);

posixTest("at a terminal, install asks before it approves", async () => {
  using home = new Home().with("codex");
  const inTerminal = `import os, pty, sys
answer, seen = sys.argv[1].encode(), b""
def read(fd):
    global answer, seen
    data = os.read(fd, 4096)
    seen += data
    if answer and b"[y/N]" in seen:
        os.write(fd, answer + b"\\r")
        answer = b""
    return data
pty.spawn(sys.argv[2:], read)`;
  const answering = (answer) =>
    home.exec(["python3", "-c", inTerminal, answer, ...PROGRAM, "install"]);
  await expect(answering("n"), 0, /waiting for the approval/);
  assert.deepEqual(await trusted(home, "Stop"), []);
  await expect(answering("y"), 0, /Installed\./);
  assert.equal((await trusted(home, "Stop")).length, 1);
});
