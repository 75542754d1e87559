// Ways to write a guard that is then not on. Each must be said, and what is sound must be left in
// peace.
import assert from "node:assert/strict";
import { loadDirectory } from "../../src/directory/load.ts";
import { parseManifest } from "../../src/directory/manifest.ts";
import { misplacedHooks } from "../../src/directory/misplaced_hooks.ts";
import { bash, Sandbox } from "../support/sandbox.ts";

const posix = { ignore: Deno.build.os === "windows" };
const GUARD = '[[hook]]\nname = "guard"\nevents = ["before_tool"]\nblock = "no"\n';
const SCRIPT = "#!/bin/sh\nexit 2\n";
const TYPED =
  'export default {\n  event: "PreToolUse",\n  run: () => ({ decision: "deny", reason: "typed" }),\n};';

async function read(box: Sandbox, files: Record<string, string> = {}) {
  for (const [name, text] of Object.entries(files)) {
    box.write(`${box.hooksDirectory}/${name}`, text);
  }
  const { hooks, problems } = await loadDirectory(box.machine, box.project, { remember: true });
  return {
    names: hooks.filter(({ tier }) => tier === "user").map(({ name }) => name),
    said: [...problems, ...misplacedHooks(box.machine, box.project)].map(({ severity, message }) =>
      `${severity}: ${message}`
    ).join("\n"),
  };
}

Deno.test("a hook in the wrong place, or under the wrong name, is an error", async () => {
  for (
    const [name, text, message] of [
      ["team/guard.toml", GUARD, /top of hooks\.d/],
      ["guard.toml.txt", GUARD, /ends in "\.toml"/],
      ["guard", GUARD, /ends in "\.toml"/],
      ["../guard.toml", GUARD, /read only from/],
      ["../hooks/guard.toml", GUARD, /read only from/],
      ["../before_tool/guard.sh", SCRIPT, /read only from/],
      ["guard.sh", SCRIPT, /nothing names its event/],
      ["before_tool/more/guard.sh", SCRIPT, /nothing names its event/],
      ["guard.ts", TYPED, /NAME\.hook\.ts/],
      ["team/guard/hook.ts", TYPED, /NAME\.hook\.ts/],
      ["team/guard.md", "---\nevent: Stop\n---\nexit 2", /front matter is read/],
      ["hooks.json", '{"hooks": {"PreToolUse": []}}', /nxthooks import/],
      ["guard.toml", GUARD.replace("hook", "rule"), /Did you mean "hook"/],
    ]
  ) {
    using box = new Sandbox();
    const { said } = await read(box, { [name]: text });
    assert.match(said, /^error: [^\n]*$/, name);
    assert.match(said, message);
  }
  using box = new Sandbox();
  box.write(".nxt/guard.toml", GUARD);
  assert.match((await read(box)).said, /^error: .*read only from .*\.nxt\/hooks\.d$/);
});

Deno.test("a link to nothing is an error", posix, async () => {
  using box = new Sandbox();
  box.config("");
  Deno.symlinkSync(box.path("~/dotfiles"), box.hooksDirectory);
  assert.match((await read(box)).said, /^error: .*link to nothing/);
  Deno.mkdirSync(box.path("~/dotfiles"));
  Deno.symlinkSync(box.path("~/gone"), `${box.hooksDirectory}/policy`);
  assert.match((await read(box)).said, /^error: .*link to nothing/);
});

Deno.test("copies, tests and helpers stay quiet, and a script is no test by its name alone", async () => {
  using box = new Sandbox();
  const scripts =
    "stop/a.sh stop/a.sh.save stop/a.sh.2 stop/test_a.py stop/a_test.sh stop/run_test.sh " +
    "stop/license.sh _old/b.sh tests/c.sh lib/shared.py other.sh stop/run.json";
  const files = Object.fromEntries(
    scripts.split(" ").map((name) => [name, name.endsWith("json") ? "{}" : SCRIPT]),
  );
  box.config('[hooks.guard]\nsource = "hooks.d/other.sh"');
  assert.deepEqual(
    await read(box, {
      ...files,
      "stop/b.py": "from lib import shared",
      "g.toml": GUARD,
      "g.toml.1": GUARD,
    }),
    { names: ["guard", "stop/a", "stop/b", "stop/license", "stop/run_test"], said: "" },
  );
});

Deno.test("a typed hook in an event's folder is not taken for a script", async () => {
  using box = new Sandbox();
  box.write(`${box.hooksDirectory}/before_tool/guard.ts`, TYPED);
  assert.equal((await box.dispatch("before_tool", bash("ls"))).reason, "typed");
});

Deno.test("what was built from a typed hook is no stray beside it", async () => {
  using box = new Sandbox();
  for (const name of ["hook.ts", "hook.js"]) box.write(`${box.hooksDirectory}/a/${name}`, TYPED);
  const { reason, alerts } = await box.dispatch("before_tool", bash("ls"));
  assert.deepEqual([reason, alerts], ["typed", []]);
});

Deno.test("keys that can never match are named, with the fix", async () => {
  for (
    const [keys, message] of [
      [{ matchers: "Bash(git push:*)" }, /^error.*Name the tool alone/],
      [{ matcher: "Bash(git push.*)" }, /^error.*Name the tool alone/],
      [{ matchers: "^Write$" }, /^error.*goes into "matcher"/],
      [{ matchers: "Write Edit" }, /^error.*Write a list/],
      [{ matchers: ["Edit", "Wrte"] }, /^error.*Did you mean "Write"/],
      [{ matcher: "bash" }, /^error.*Did you mean "Bash"/],
      [{ matcher: "Write, Edit" }, /^error.*Join names/],
      [{ matcher: "mcp__db__*" }, /^error.*"mcp__db__\.\*"/],
      [{ matchers: "mcp__db" }, /^error.*"mcp__db__\*"/],
      [{ matchers: "Write", commands: "rm" }, /^error.*"Bash" is not among/],
      [{ matchers: "mcp__db__*", runs: "psql" }, /^error.*"runs" never matches.*"input"/],
      [{ matcher: "mcp__db__.*", paths: "**/.env" }, /^error.*name no files/],
      [{ matchers: ["Bash", "mcp__db__*"], commands: "drop" }, /^warning.*only its shell calls/],
      [{ runs: "make", events: "stop" }, /^error.*"runs" needs a tool/],
      [{ paths: "src/**", actions: "read", events: "stop" }, /^error.*never runs on stop/],
      [{ paths: "src/**", events: "stop" }, /^$/],
      [{ runs: "make && make install" }, /^error.*one command/],
      [{ run: "make" }, /^error.*Did you mean "runs"/],
      [{ matchers: "Bash", events: "prompt_submit" }, /^error.*needs a tool/],
      [{ paths: "$HOME/.ssh/**" }, /^error.*no variable/],
      [{ paths: "\\.env$" }, /^error.*list of globs/],
      [{ commands: "rm[[:space:]]" }, /^error.*\[:space:\]/],
      [{ commands: "\\Arm" }, /^error.*has \\A/],
      [{ tools: "Bash" }, /^error.*Did you mean "matchers"/],
      [{ paths: "*.pem" }, /^warning.*"\*\*\/\*\.pem"/],
      [{ paths: "/secrets/**" }, /^warning.*starts at the root/],
      [{ matcher: "start", events: "session_start" }, /^warning.*startup/],
      [{
        matchers: ["bash", "web_fetch", "MultiEdit", "Task", "mcp__db__*"],
        paths: ["./*.pem", "$id.tsx"],
      }, /^$/],
      [{ matcher: "Bash|bash|Web(?:Fetch|Search)", commands: "C:\\\\Apps" }, /^$/],
      [{ matcher: "mcp__*", dialect: "claude-code" }, /^$/],
    ]
  ) {
    using box = new Sandbox();
    box.hook("guard", { block: "no", ...keys });
    assert.match((await read(box)).said, message, JSON.stringify(keys));
  }
});

Deno.test("paths at a stop is an error while snapshots are off", async () => {
  using box = new Sandbox();
  box.hook("guard", { events: "stop", paths: "src/**", block: "no" });
  box.config("[hooks.snapshot-save]\nenabled = false");
  assert.match((await read(box)).said, /^error: .*never runs on stop.*snapshots/);
});

Deno.test("a stale copy of a manifest that takes its name is an error", async () => {
  using box = new Sandbox();
  assert.match(
    (await read(box, { "guard.toml": GUARD, "guard_old.toml": GUARD })).said,
    /^error: .*replaces/,
  );
});

Deno.test("a manifest that is emptied stays in force, and one that is commented out does not", async () => {
  using box = new Sandbox();
  await read(box, { "a.toml": GUARD });
  assert.deepEqual((await read(box, { "a.toml": "" })).names, ["guard"]);
  assert.deepEqual(await read(box, { "a.toml": GUARD.replace(/^/gm, "# ") }), {
    names: [],
    said: "",
  });
});

Deno.test("a command of several lines is the same with any line ending", () => {
  const text = GUARD.replace('block = "no"', "command = '''\ntrue\nexit 0\n'''");
  assert.equal(
    parseManifest(text.replaceAll("\n", "\r\n")).parts.get("guard").command,
    "true\nexit 0\n",
  );
});

Deno.test("scope follows links, and a glob that fits no project is an error", posix, async () => {
  using box = new Sandbox();
  box.hook("guard", { block: "no" });
  Deno.symlinkSync(box.root, box.path("~/src"));
  box.config('[scope]\ninclude = ["~/src/*"]');
  assert.equal((await box.dispatch("before_tool", bash("ls"))).verdict, "block");
  box.config('[scope]\ninclude = ["src/*"]');
  assert.match(
    (await box.run(["list"])).stderr,
    /"src\/\*" never matches[^]*outside your \[scope\]/,
  );
});

Deno.test("a typed hook that failed to load for a passing reason is tried again", async () => {
  using box = new Sandbox();
  box.write(
    `${box.hooksDirectory}/a.hook.ts`,
    `Deno.statSync(${JSON.stringify(box.path("ready"))});\n${TYPED}`,
  );
  const reason = async () => (await box.dispatch("before_tool", bash("ls"))).reason;
  assert.equal(await reason(), "");
  box.write("ready", "");
  const folder = `${box.machine.folder("cache")}/directories`;
  for (const { name } of Deno.readDirSync(folder)) {
    const cached = box.read(`${folder}/${name}`);
    const expires = Number(/"expires":(\d+)/.exec(cached)[1]);
    box.write(
      `${folder}/${name}`,
      cached.replace(`"expires":${expires}`, `"expires":${expires - 61_000}`),
    );
  }
  assert.equal(await reason(), "typed");
});
