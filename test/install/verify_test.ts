// States in which the wiring looks whole and a guard is off.
import assert from "node:assert/strict";
import { dispatch } from "../../src/dispatch/dispatch.ts";
import { remove } from "../../src/system/files.ts";
import { gapsIn, Home, linesIn, posixTest, theirGroup } from "./home.ts";

const CLAUDE = "~/.claude/settings.json";

for (const [wired, asking] of [["1.0.0", "2.0.0"], ["2.0.0", "1.0.0"]]) {
  posixTest(
    `version ${asking} sees a shim or stanza of ${wired} that leads nowhere, and mends it`,
    async () => {
      using home = new Home().with("claude-code");
      using other = new Home().with("claude-code");
      other.env.NXTHOOKS_ROOT = other.path("~/elsewhere");
      await other.install();
      const shim = `${home.runtimeRoot}/bin/cc-dispatch.sh`;
      const program = home.program(asking);
      const damages = [
        () => remove(shim),
        () => home.write(shim, "exit 0"),
        () => home.write(CLAUDE, other.read(CLAUDE)),
      ];
      for (const damage of damages) {
        await home.install({ program: home.program(wired) });
        assert.equal(gapsIn(await home.verify({ program })), "");
        damage();
        assert.match(
          gapsIn(await home.verify({ program })),
          /missing|altered|another root/,
          `${damage}`,
        );
        assert.equal(gapsIn(await home.install({ program, keepNewer: true })), "");
        assert.match(
          (await home.shell(await home.stanza("claude-code"))).stdout,
          /^2\.0\.0 dispatch/,
        );
      }
    },
  );
}

posixTest("another build of the same version is named", async () => {
  using home = new Home();
  assert.doesNotMatch(linesIn(await home.install()), /another build/);
  const program = home.program(undefined, "echo rebuilt");
  assert.match(linesIn(await home.verify({ program })), /another build than this command/);
});

posixTest(
  "a switch counts in each profile that is wired, whatever the variable says now",
  async () => {
    using home = new Home();
    for (const folder of ["~/.claude", "~/work"]) {
      home.write(
        `${folder}/settings.json`,
        '{"disableAllHooks": true}',
      );
    }
    await home.install();
    home.env.CLAUDE_CONFIG_DIR = home.path("~/work");
    assert.match(gapsIn(await home.install()), /disableAllHooks in .*\/\.claude\/settings.json/);
    delete home.env.CLAUDE_CONFIG_DIR;
    assert.match(await home.gaps(), /disableAllHooks in .*\/work\/settings.json/);
  },
);

posixTest("a setting that a later Claude Code may accept is a warning, and no gap", async () => {
  for (const settings of [{ permissions: { defaultMode: "new" } }, { cleanupPeriodDays: "30" }]) {
    using home = new Home();
    home.write(CLAUDE, JSON.stringify(settings));
    const outcome = await home.install();
    assert.equal(gapsIn(outcome), "");
    assert.match(linesIn(outcome), /may be ignored, hooks included, because \S+ should be/);
  }
});

posixTest("project hooks that wait for trust fail verify, and not install", async () => {
  using home = new Home().with("claude-code");
  home.write(".nxt/hooks.d/a.toml", '[[hook]]\nname = "a"\nevents = ["stop"]\nblock = "no"\n');
  const installed = await home.install({ project: home.project });
  assert.equal(gapsIn(installed), "");
  assert.match(linesIn(installed), /not trusted/);
  const gaps = async () => gapsIn(await home.verify({ project: home.project }));
  assert.match(await gaps(), /^project: .*not trusted.*nxthooks trust/);
  await home.run(["trust", "--yes"]);
  assert.equal(await gaps(), "");
  home.write(".nxt/hooks.d/b.toml", '[[hook]]\nname = "b"\nevents = ["stop"]\nblock = "no"\n');
  assert.match(await gaps(), /^project: .*changed/);
});

posixTest("a harness that comes later is a gap, and the next session says so once", async () => {
  using home = new Home().with("claude-code", "gemini");
  await home.install({ harnesses: ["claude-code"] });
  let sessions = 0;
  const start = async () => {
    const payload = { session_id: `s${++sessions}`, cwd: home.project };
    const request = { harness: "claude-code", event: "session_start", payload };
    return (await dispatch(request, home.machine)).reply.stdout;
  };
  // Gemini was left out on purpose, and other programs are called pool.
  home.write(`${home.bin}/pool`, "", 0o755);
  assert.doesNotMatch(await start(), /not guarded/);
  home.with("codex");
  assert.match(await home.gaps(), /codex: not wired/);
  assert.match(JSON.parse(await start()).systemMessage, /Codex is on this machine now, and not/);
  assert.doesNotMatch(await start(), /not guarded/);
  home.write(`${home.bin}/qwen`, "", 0o755);
  assert.match(await start(), /Qwen Code is on this machine/);
  home.write(`${home.bin}/droid`, "", 0o755);
  await home.install();
  assert.doesNotMatch(await start(), /not guarded/);
  home.write("~/.gemini/settings.json", "{}");
  remove(home.path("~/.codex"));
  assert.match(
    JSON.parse(await start()).systemMessage,
    /^.nxthooks. Gemini CLI is not guarded any more.*$/,
  );
});

posixTest("tools and callers that were seen and are not known are listed", async () => {
  using home = new Home().with("claude-code");
  await home.install();
  const send = (payload) =>
    dispatch({ harness: "claude-code", event: "before_tool", payload }, home.machine);
  const usual = {
    session_id: "s",
    cwd: home.project,
    transcript_path: "/t",
    hook_event_name: "PreToolUse",
  };
  for (const tool_name of ["Bash", "mcp__db__query", "run_thing", "run_thing"]) {
    await send({ ...usual, tool_name, tool_input: { command: "ls" } });
  }
  await send({ ...usual, tool_name: "Teleport", tool_input: {} });
  assert.match(linesIn(await home.verify()), /not know: run_thing \(judged as Bash\), Teleport ->/);
  assert.doesNotMatch(linesIn(await home.verify()), /unknown caller/);
  await send({ hook_event_name: "PreToolUse", tool_name: "exec", tool_input: { command: "ls" } });
  assert.match(linesIn(await home.verify()), /unknown caller runs Claude Code's hooks/);
  await home.assertSound();
});

posixTest("a project that Gemini does not trust is a gap", async () => {
  using home = new Home().with("gemini");
  await home.install();
  const gapsWith = async (rules) => {
    home.write("~/.gemini/trustedFolders.json", JSON.stringify(rules));
    return gapsIn(await home.verify({ project: home.project }));
  };
  const distrust = { [home.root]: "DO_NOT_TRUST" };
  assert.match(await gapsWith(distrust), /^gemini: it runs no hook in/);
  assert.equal(await gapsWith({ ...distrust, [home.project]: "TRUST_FOLDER" }), "");
  assert.equal(await gapsWith({ ...distrust, [`${home.project}/src`]: "TRUST_PARENT" }), "");
  assert.equal(await gapsWith({ [home.bin]: "DO_NOT_TRUST" }), "");
});

posixTest("a mistake for which the harness drops the whole file is named by its key", async () => {
  const beside = (event, group) => ({ hooks: { [event]: [group] } });
  const cases = [
    [
      CLAUDE,
      beside("PreToolUse", { type: "command", command: "x" }),
      /hooks.PreToolUse.0.hooks should be/,
    ],
    [
      CLAUDE,
      beside("PermissionRequest", { hooks: [{ command: "x" }] }),
      /hooks.0.type is missing or unknown/,
    ],
    [CLAUDE, { ...beside("Stop", { matcher: ["x"] }), newKey: 1, env: { A: 1 } }, /^$/],
    [
      "~/.codex/hooks.json",
      beside("Stop", { ...theirGroup("x"), matcher: ["x"] }),
      /Stop.0.matcher should be/,
    ],
    [
      "~/.codex/hooks.json",
      beside("Stop", { hooks: [{ type: "command" }] }),
      /hooks.0.command should be/,
    ],
  ];
  for (const [path, settings, message] of cases) {
    using home = new Home();
    home.write(path, JSON.stringify(settings));
    assert.match(gapsIn(await home.install()), message);
  }
});

posixTest(
  "a hook that cannot start, is paused or only advises does not pass for a guard",
  async () => {
    using home = new Home().with("claude-code");
    home.hook("ruby", { source: home.write("~/guard.rb", "#!/usr/bin/env no-such-ruby\n") });
    home.hook("paused", { block: "no" });
    home.hook("advice", { block: "no", policy: "advise" });
    await home.run(["disable", "paused", "--for", "1h"]);
    const outcome = await home.install();
    assert.match(gapsIn(outcome), /^hooks: ruby cannot start: .*no-such-ruby[^\n]*$/);
    for (const line of [/off: .*paused/, /never block: advice/]) {
      assert.match(linesIn(outcome), line);
    }
  },
);

posixTest(
  "in a project that [scope] leaves out, verify says that only library hooks run",
  async () => {
    using home = new Home();
    home.config(`[scope]\nexclude = ["${home.project}"]\n`);
    assert.match(
      linesIn(await home.install({ project: home.project })),
      /only library hooks run in .*project/,
    );
    assert.doesNotMatch(linesIn(await home.install({ project: home.bin })), /only library hooks/);
  },
);

posixTest("a state folder in which nothing can be stored is a gap", async () => {
  using home = new Home().with("claude-code");
  await home.install();
  const state = home.machine.folder("state");
  remove(state);
  assert.equal(await home.gaps(), "");
  Deno.symlinkSync(home.path("~/unmounted"), state);
  assert.match(await home.gaps(), /is a link to nothing, so snapshots/);
  Deno.removeSync(state);
  home.write(`${state}/journal`, "");
  assert.match(await home.gaps(), /journal is not a folder/);
});
