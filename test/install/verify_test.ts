// States in which the wiring looks whole and a guard is off.
import assert from "node:assert/strict";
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

posixTest("a mistake for which the harness drops the whole file is named by its key", async () => {
  const beside = (event, group) => ({ hooks: { [event]: [group] } });
  const cases = [
    [CLAUDE, { cleanupPeriodDays: "30" }, /cleanupPeriodDays should be of type number/],
    [
      CLAUDE,
      { permissions: { defaultMode: "yolo" } },
      /permissions.defaultMode should be one of acceptEdits/,
    ],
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
