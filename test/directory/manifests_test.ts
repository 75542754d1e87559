import assert from "node:assert/strict";
import { loadDirectory } from "../../src/directory/load.ts";
import { parseManifest } from "../../src/directory/manifest.ts";
import { bash, Sandbox } from "../support/sandbox.ts";

const GUARD = '[[hook]]\nname = "guard"\nevents = ["before_tool"]\nblock = "no"\n';
const verdictOf = async (box: Sandbox, options = {}) =>
  (await box.dispatch("before_tool", bash("ls"), options)).verdict;
const library = (box: Sandbox) => `${box.machine.folder("data")}/library/hooks.d`;

const MISTAKES: [string, RegExp][] = [
  [GUARD.replace("[[hook]]", "[hook]"), /Write \[\[hook\]\] in place of \[hook\]/],
  [GUARD.replace("[[hook]]", "[[hooks]]"), /unknown key "hooks". Did you mean "hook"\?/],
  [GUARD.replace("[[hook]]\n", ""), /under a \[\[hook\]\] line/],
  [
    GUARD.replace("before_tool", "befor_tool"),
    /hook "guard": "events" .*"befor_tool". Did you mean "before_tool"\?/,
  ],
  [GUARD.replace("before_tool", "PreTooluse"), /Did you mean "PreToolUse"\?/],
  [
    GUARD.replace("before_tool", "claude:Setup"),
    /unknown harness "claude". Did you mean "claude-code"\?/,
  ],
  [GUARD.replace("events", "event"), /unknown key "event". Did you mean "events"\?/],
  [GUARD.replace('block = "no"', ""), /it does nothing/],
  [GUARD.replace('"no"', "“no”"), /line 4 \(block\) .*straight quotes/],
  [`${GUARD}policy = "enforced"`, /"policy" cannot be "enforced". Did you mean "enforce"\?/],
  [`${GUARD}timeout_ms = "10"`, /"timeout_ms" must be a number/],
  [`${GUARD}timeout_ms = -1`, /"timeout_ms" must be at least 0/],
  [`${GUARD}path = [".env"]`, /unknown key "path". Did you mean "paths"\?/],
  [`${GUARD}command = "rm"`, /the key is "runs" or "commands"/],
  [`${GUARD}commands = ["(rm"]`, /"commands" is not a regular expression/],
  [`${GUARD}commands = ["\\brm"]`, /single quotes/],
  [`${GUARD}commands = ["rm\\s"]`, /line 5 \(commands\).*single quotes/],
  [`${GUARD}matchers = [1]`, /"matchers" must be text/],
];

Deno.test("a mistake stops its hook, and the message names the key and the likely fix", () => {
  for (const [text, expected] of MISTAKES) {
    const { parts, complaints } = parseManifest(text);
    assert.match(complaints.map(({ message }) => message).join("\n"), expected);
    assert.equal(parts.size, 0, text);
  }
});

Deno.test("a key of another tool, or a misspelt one that widens nothing, leaves the hook running", () => {
  const { parts, complaints } = parseManifest(`${GUARD}owner = "platform"\ntimeout = 10`);
  assert.deepEqual([...parts.keys()], ["guard"]);
  assert.deepEqual(complaints.map(({ severity }) => severity), ["warning", "error"]);
});

Deno.test("other hooks run beside a broken file, and the user and the model are told once", async () => {
  using box = new Sandbox();
  box.write(
    `${box.hooksDirectory}/a.toml`,
    `[[hook]]\nname = "typo"\nevents = ["nope"]\nblock = "x"\n${GUARD}`,
  );
  box.config('[policy]\ndefault = "of"');
  const { answer } = await box.native("before_tool", bash("ls"));
  assert.equal(answer.hookSpecificOutput.permissionDecision, "deny");
  for (const text of [answer.systemMessage, answer.hookSpecificOutput.additionalContext]) {
    assert.match(
      text,
      /config\.toml: \[policy\]: "default" cannot be "of". Did you mean "off"\?[^]*a\.toml: hook "typo"/,
    );
  }
  assert.equal((await box.native("before_tool", bash("ls"))).answer.systemMessage, undefined);
});

Deno.test("a manifest that breaks keeps its last good version, until it is mended or deleted", async () => {
  using box = new Sandbox();
  const file = box.write(`${box.hooksDirectory}/guard.toml`, GUARD);
  assert.equal(await verdictOf(box), "block");
  for (
    const broken of [`${GUARD}[oops`, `${GUARD}policy = 1`, new Uint8Array([0xff, 0xfe, 0x5b, 0])]
  ) {
    box.write(file, broken);
    Deno.removeSync(box.machine.folder("cache"), { recursive: true });
    const report = await box.dispatch("before_tool", bash("ls"));
    assert.equal(report.verdict, "block");
    assert.match(report.alerts[0], /last good version stays in force/);
  }
  Deno.removeSync(file);
  assert.equal(await verdictOf(box), "allow");
});

Deno.test("a config file that breaks keeps its last good version", async () => {
  using box = new Sandbox();
  box.hook("guard", { block: "no", policy: "advise" });
  box.config('[hooks.guard]\npolicy = "enforce"');
  assert.equal(await verdictOf(box), "block");
  box.config('[hooks.guard\npolicy = "enforce"');
  assert.equal(await verdictOf(box), "block");
});

Deno.test("a change of the same size is seen at once, and a damaged cache is ignored", async () => {
  using box = new Sandbox();
  box.hook("guard", { block: "one" });
  await verdictOf(box);
  await verdictOf(box);
  box.hook("guard", { block: "two" });
  assert.equal((await box.dispatch("before_tool", bash("ls"))).reason, "two");
  const folder = `${box.machine.folder("cache")}/directories`;
  for (const { name } of Deno.readDirSync(folder)) box.write(`${folder}/${name}`, '{"key": [');
  assert.equal((await box.dispatch("before_tool", bash("ls"))).reason, "two");
});

Deno.test(
  "a byte order mark, CRLF and a link make no difference",
  { ignore: Deno.build.os === "windows" },
  async () => {
    using box = new Sandbox();
    Deno.mkdirSync(box.hooksDirectory, { recursive: true });
    Deno.symlinkSync(
      box.write("~/dotfiles/guard.toml", `\uFEFF${GUARD.replaceAll("\n", "\r\n")}`),
      `${box.hooksDirectory}/guard.toml`,
    );
    assert.equal(await verdictOf(box), "block");
    Deno.removeSync(box.path("~/dotfiles/guard.toml"));
    assert.equal(await verdictOf(box), "block");
  },
);

Deno.test("no manifest, override, scope, switch or variable touches a library hook", async () => {
  using box = new Sandbox();
  box.write(`${library(box)}/guard.toml`, GUARD);
  box.hook("guard", { context: "replaced", policy: "off" });
  box.config(
    '[policy]\ndefault = "off"\nenabled = false\n[scope]\nexclude = ["*"]\n[hooks.guard]\nenabled = false',
  );
  assert.equal(await verdictOf(box, { env: { NXTHOOKS_POLICY: "off" } }), "block");
  const messages = (await loadDirectory(box.machine)).problems.map(({ message }) => message).join(
    "\n",
  );
  assert.match(messages, /does not run, because the library hook[^]*cannot be changed/);
});

Deno.test("a user hook replaces a built-in, and the collision is reported", async () => {
  using box = new Sandbox();
  box.hook("secret-scan", {
    source: "~/.local/share/nxt/grep/bin/nxtgrep-hook.py",
    policy: "advise",
  });
  const { hooks, problems } = await loadDirectory(box.machine);
  const { tier, policy, action } = hooks.find(({ name }) => name === "secret-scan")!;
  assert.deepEqual([tier, policy, action], ["user", "advise", { kind: "builtin", id: "secrets" }]);
  assert.match(problems[0].message, /replaces the built-in/);
});

Deno.test("the default policy yields to the variable, and both to a hook's own", async () => {
  using box = new Sandbox();
  box.hook("guard", { block: "no" });
  box.config('[policy]\ndefault = "advise"');
  assert.equal(await verdictOf(box), "allow");
  assert.equal(await verdictOf(box, { env: { NXTHOOKS_POLICY: "enforce" } }), "block");
  box.hook("guard", { block: "no", policy: "enforce" });
  assert.equal(await verdictOf(box, { env: { NXTHOOKS_POLICY: "off" } }), "block");
});

Deno.test("scope globs start at the home, cross folders, and exclude wins", async () => {
  using box = new Sandbox({ homeName: "h (o) [m]e" });
  box.hook("guard", { block: "no" });
  box.config('[scope]\ninclude = ["~/src/*"]\nexclude = ["*/scratch*"]');
  const verdicts = [];
  for (const folder of ["~/src/team/.app", "~/src", "~/src/scratch-1", "~/other"]) {
    verdicts.push(
      (await box.dispatch("before_tool", {
        ...bash("ls"),
        cwd: box.path(folder),
        session_id: folder,
      })).verdict,
    );
  }
  assert.deepEqual(verdicts, ["block", "allow", "allow", "allow"]);
});

Deno.test("a hook can opt out of a harness, in either spelling", async () => {
  using box = new Sandbox();
  for (
    const optOut of ["harnesses = { codex = false }", "[hook.harnesses.codex]\nenabled = false"]
  ) {
    box.write(`${box.hooksDirectory}/guard.toml`, GUARD + optOut);
    assert.deepEqual([await verdictOf(box), await verdictOf(box, { harness: "codex" })], [
      "block",
      "allow",
    ]);
  }
});
