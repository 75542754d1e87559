// The real Python NxtHooks installs, we take over, and we uninstall. Codex itself says what it
// trusts.
import assert from "node:assert/strict";
import { CODEX_HOOKS, trustAll } from "../install/codex.ts";
import { Home, theirGroup } from "../install/home.ts";
import { write } from "../support/sandbox.ts";
import { LIVE_PATH, PYTHON_NXTHOOKS } from "./rig/programs.ts";

const CLAUDE = "~/.claude/settings.json";

/** Codex's own list of hooks, from its app server. */
async function askCodex(home) {
  const server = new Deno.Command("/usr/bin/env", {
    args: ["codex", "app-server"],
    env: { ...home.env, PATH: LIVE_PATH },
    cwd: home.project,
    clearEnv: true,
    stdin: "piped",
    stdout: "piped",
    stderr: "null",
  }).spawn();
  const input = server.stdin.getWriter();
  const send = (message) => input.write(new TextEncoder().encode(`${JSON.stringify(message)}\n`));
  await send({
    id: 1,
    method: "initialize",
    params: { clientInfo: { name: "test", version: "1" } },
  });
  let [pending, listed] = ["", undefined];
  for await (const chunk of server.stdout.pipeThrough(new TextDecoderStream())) {
    const lines = (pending + chunk).split("\n");
    pending = lines.pop();
    for (const { id, result } of lines.map((line) => JSON.parse(line))) {
      if (id === 1) {
        await send({ method: "initialized" });
        await send({ id: 2, method: "hooks/list", params: { cwds: [home.project] } });
      } else if (id === 2) {
        listed = result.data[0];
        await input.close();
      }
    }
  }
  await server.status;
  assert.deepEqual(listed.warnings, []);
  return listed.hooks;
}

async function statuses(home, event) {
  return (await askCodex(home)).filter(({ key }) => key.includes(`:${event}:`))
    .map(({ command, trustStatus }) =>
      `${/^NXT=hooks\/[\d.]+/.exec(command)?.[0] ?? command} ${trustStatus}`
    );
}

Deno.test("taking over from the Python NxtHooks 0.1.0", async (t) => {
  using home = new Home().with("opencode");
  const theirs = `${
    JSON.stringify({ hooks: { PreToolUse: [theirGroup("true first")] } }, null, 2)
  }\n`;
  for (const path of [CLAUDE, CODEX_HOOKS]) home.write(path, theirs);
  for (const path of ["~/.pi/settings.json", "~/.pi/agent/auth.json"]) home.write(path, "{}");
  home.write("~/.hermes/config.yaml", "plugins:\n  enabled: [nxthooks]\n");
  home.hook("counted", {
    matchers: ["Write"],
    script: `echo ran >> '${home.root}/runs'; echo Refused >&2; exit 2`,
  });
  const succeed = async (running) => {
    const { code, stdout, stderr } = await running;
    assert.equal(code, 0, stdout + stderr);
    return stdout;
  };

  /**
   * Sends a Write to each command of ours whose matcher takes it, and counts the runs of the hook.
   */
  async function runsFor(groups) {
    home.write(`${home.root}/runs`, "");
    const stdin = JSON.stringify({ cwd: home.project, ...write(home.path("a.txt")) });
    for (
      const { hooks: [{ command }] } of groups.filter(({ matcher }) =>
        !matcher || matcher === "Write"
      )
    ) {
      const { stdout, stderr } = await home.shell(command, { stdin });
      assert.match(stdout + stderr, /Refused/);
    }
    return home.read(`${home.root}/runs`).split("\n").length - 1;
  }

  await succeed(home.exec([`${PYTHON_NXTHOOKS}/bin/nxthooks`, "install"]));
  home.editJson(CODEX_HOOKS, ({ hooks }) => void hooks.PreToolUse.push(theirGroup("true last")));
  await trustAll(home);
  const oldGroups = home.json(CLAUDE).hooks.PreToolUse;
  assert.equal(await runsFor(oldGroups), 1);
  const around = (ours) => ["true first trusted", ...ours, "true last trusted"];
  assert.deepEqual(await statuses(home, "pre_tool_use"), around(["NXT=hooks/0.1.0 trusted"]));

  await t.step("each hook runs once, by the new stanzas and by the old entrances", async () => {
    assert.match(await succeed(home.run(["install"])), /side by side/);
    assert.equal(await runsFor(home.json(CLAUDE).hooks.PreToolUse), 1);
    assert.equal(await runsFor(oldGroups), 1);
    const runner = [
      "python3",
      `${home.runtimeRoot}/lib/run_nxthooks.py`,
      "dispatch",
      "--harness",
      "opencode",
    ];
    const stdin = JSON.stringify({
      event: "before_tool",
      tool: "write",
      args: { filePath: "a" },
      cwd: home.project,
    });
    assert.equal(
      JSON.parse(await succeed(home.exec([...runner, "--out", "json"], { stdin }))).verdict,
      "block",
    );
  });

  await t.step(
    "Codex trusts the new stanzas where it trusted the old, and the rest once approved",
    async () => {
      assert.deepEqual(await statuses(home, "pre_tool_use"), around(["NXT=hooks/1 trusted"]));
      assert.deepEqual(await statuses(home, "permission_request"), ["NXT=hooks/1 untrusted"]);
      await succeed(home.run(["install", "--approve"]));
      assert.deepEqual(
        (await askCodex(home)).filter(({ trustStatus }) => trustStatus !== "trusted"),
        [],
      );
      await succeed(home.run(["doctor"]));
    },
  );

  await t.step(
    "uninstall leaves the user's hooks, trusted, and no file of either version",
    async () => {
      await succeed(home.run(["uninstall", "--purge-config"]));
      assert.deepEqual(await statuses(home, "pre_tool_use"), around([]));
      assert.equal(home.read(CLAUDE), theirs);
      const { stdout } = await home.exec(["find", ".", "-path", "*nxt*", "!", "-type", "d"], {
        cwd: home.home,
      });
      assert.equal(stdout, "./.config/nxt/hooks/hooks.d/counted.toml\n");
    },
  );
});
