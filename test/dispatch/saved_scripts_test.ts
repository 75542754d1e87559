// Scripts as people save them, on the systems that people have.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { findInterpreter } from "../../src/dispatch/interpreters.ts";
import { startFault } from "../../src/dispatch/start_faults.ts";
import { toJsonLine, toText } from "../../src/system/files.ts";
import { describeMachine } from "../../src/system/machine.ts";
import { bash, Sandbox } from "../support/sandbox.ts";

const posix = { ignore: Deno.build.os === "windows" };
const crlf = (text) => text.replaceAll("\n", "\r\n");
const errorOf = (report) => [...report.ran, ...report.unavailable].find((it) => it.error)?.error;

const GUARD = `#!/usr/bin/env bash
set -euo pipefail
reason() { cat "$(dirname "\${BASH_SOURCE[0]}")/reason.txt"; }
if grep -q deploy; then
  echo "$(reason) $1" >&2
  exit 2
fi
`;

const utf16 = (text) => new Uint8Array(Buffer.from(`\ufeff${text}`, "utf16le"));
const SAVED = {
  "CRLF": crlf(GUARD),
  "CRLF and a byte order mark": `\ufeff${crlf(GUARD)}`,
  "a byte order mark": `\ufeff${GUARD}`,
  "CR alone": GUARD.replaceAll("\n", "\r"),
  "UTF-16": utf16(crlf(GUARD)),
  "no final newline": GUARD.trimEnd(),
};

for (const [name, saved] of Object.entries(SAVED)) {
  Deno.test(`a guard saved with ${name} runs, and finds its folder`, async () => {
    using box = new Sandbox();
    box.write("~/guards/reason.txt", "Not today,");
    box.hook("h", { source: box.write("~/guards/g.sh", saved), args: ["friend."] });
    assert.equal((await box.dispatch("before_tool", bash("deploy"))).reason, "Not today, friend.");
    const harmless = await box.dispatch("before_tool", bash("ls"));
    assert.deepEqual([harmless.verdict, errorOf(harmless)], ["allow", undefined]);
  });
}

Deno.test("check names a script that was saved so that it cannot run", posix, async () => {
  using box = new Sandbox();
  box.hook("wide", { source: box.write("~/wide.py", utf16("print(1)\n")) });
  box.hook("latin", { source: box.write("~/latin.py", Buffer.from("1\n2\n# é\n", "latin1")) });
  box.hook("mac", { command: `bash ${box.write("~/mac.sh", SAVED["CR alone"])}` });
  const { stdout } = await box.run(["check"]);
  assert.match(stdout, /wide\.py is saved as UTF-16/);
  assert.match(stdout, /"latin": it does not parse: .*decode/);
  assert.match(stdout, /mac\.sh has old Mac line endings/);
});

const CRLF_BEHIND = {
  "its own #! line": "~/g.sh",
  "bash": "bash ~/g.sh",
  "a source, with exit 0": "source ~/settings.sh; exit 0",
};

for (const [name, command] of Object.entries(CRLF_BEHIND)) {
  Deno.test(`a CRLF script behind ${name} fails by its line endings`, posix, async () => {
    using box = new Sandbox();
    box.write("~/g.sh", crlf(GUARD), 0o755);
    box.write("~/settings.sh", crlf("A=1\n\nB=2\n"));
    box.hook("h", { command });
    assert.match(errorOf(await box.dispatch("before_tool", bash("ls"))), /line endings/);
    assert.match((await box.run(["check"])).stdout, /error: .*\.sh has Windows line endings/);
  });
}

Deno.test("a guard's own words with CRLF are its reason", async () => {
  using box = new Sandbox();
  box.hook("h", { script: String.raw`printf 'app.py: 3: no way\r\nmore\r\n' >&2; exit 2` });
  assert.equal((await box.dispatch("before_tool", bash("ls"))).verdict, "block");
});

Deno.test("what bash 3.2 says of newer syntax is a failure that names the cause", () => {
  const program = { kind: "source", path: "/hooks/g.sh", args: [] };
  for (
    const stderr of [
      "/hooks/g.sh: line 2: declare: -A: invalid option\ndeclare: usage: declare [-afFirtx]\n",
      "/hooks/g.sh: line 2: local: -n: invalid option\n",
      "/hooks/g.sh: line 4: mapfile: command not found\n",
      "/hooks/g.sh: line 4: ${name,,}: bad substitution\n",
      "/hooks/g.sh: line 1: shopt: globstar: invalid shell option name\n",
    ]
  ) assert.match(startFault(program, stderr).cause, /newer bash/, stderr);
});

Deno.test("a builtin's invalid option neither blocks nor passes in silence", async () => {
  using box = new Sandbox();
  for (const script of ["set -e; declare -Z seen", "declare -Z seen; exit 0"]) {
    box.hook("h", { script });
    const report = await box.dispatch("before_tool", bash("ls"));
    assert.equal(report.verdict, "allow");
    assert.match(errorOf(report), /invalid option/);
  }
});

Deno.test("a guard that passes a call for want of a program has failed", async () => {
  using box = new Sandbox();
  box.hook("h", { script: 'case "$(no-such-jq .command)" in *deploy*) exit 2;; esac' });
  assert.match(errorOf(await box.dispatch("before_tool", bash("deploy"))), /not installed/);
  box.hook("h", { script: "no-such-bell; echo No. >&2; exit 2" });
  assert.equal((await box.dispatch("before_tool", bash("deploy"))).verdict, "block");
});

Deno.test("check names a guard that lacks the program that reads its call", posix, async () => {
  using box = new Sandbox();
  Deno.symlinkSync("/bin/sh", `${box.bin}/bash`);
  const reads = 'case "$(jq -r .command 2>/dev/null)" in *deploy*) exit 2;; esac';
  box.hook("quiet", { script: reads });
  box.hook("tests-first", { script: `command -v jq >/dev/null || exit 2\n${reads}` });
  box.hook("only-text", { script: "echo 'use jq' # jq" });
  const check = async () => (await box.run(["check"], { env: { PATH: box.bin } })).stdout;
  assert.match(await check(), /"quiet".*it runs jq, which is not on PATH[^]*Errors: 1\./);
  box.write(`${box.bin}/jq`, "#!/bin/sh\n", 0o755);
  assert.match(await check(), /Errors: 0\./);
});

Deno.test("check names a command whose script is gone or not executable", posix, async () => {
  using box = new Sandbox();
  box.write("~/plain.sh", "#!/bin/sh\nexit 2\n");
  box.hook("gone", { command: "python3 ~/gone.py" });
  box.hook("plain", { command: "~/plain.sh" });
  const sound = [
    "sh ~/plain.sh",
    "[ ! -x ~/a.sh ] || ~/a.sh",
    "./a.sh",
    "$CLAUDE_PROJECT_DIR/a.sh",
  ];
  sound.forEach((command, at) => box.hook(`sound-${at}`, { command }));
  const { stdout } = await box.run(["check"]);
  assert.match(stdout, /gone\.py is missing[^]*plain\.sh is not executable[^]*Errors: 2\./);
});

Deno.test("on macOS a newer bash is taken before the system's", posix, () => {
  using box = new Sandbox();
  const newer = box.write(`${box.bin}/bash`, "", 0o755);
  const env = { ...box.env, PATH: `/bin:${box.bin}` };
  assert.equal(findInterpreter("bash", describeMachine("darwin", (name) => env[name])), newer);
  assert.equal(findInterpreter("bash", describeMachine("linux", (name) => env[name])), "/bin/bash");
});

Deno.test("on Windows the Store's stub is passed over, and Git Bash may be named", () => {
  using box = new Sandbox();
  const [stub, real, gitBash] = ["WindowsApps/python.exe", "py/python.exe", "git/bash.exe"]
    .map((path) => box.write(path, ""));
  const env = {
    ...box.env,
    PATH: `${box.path("WindowsApps")};${box.path("py")}`,
    CLAUDE_CODE_GIT_BASH_PATH: gitBash,
  };
  const windows = describeMachine("windows", (name) => env[name]);
  assert.equal(findInterpreter("python", windows), real);
  box.write("WindowsApps/PythonSoftwareFoundation.Python.3.13_x/python.exe", "");
  assert.equal(findInterpreter("python", windows), stub);
  assert.equal(findInterpreter("bash", windows), gitBash);
});

Deno.test("the envelope for Windows reads the same in any code page", posix, async () => {
  using box = new Sandbox();
  const command = 'echo "José 中 😀"';
  const stdin = toJsonLine({ command }, { ascii: true });
  const script = "import json, sys; print(json.dumps(json.load(sys.stdin)))";
  for (const PYTHONIOENCODING of ["cp1252", "cp936"]) {
    const { stdout } = await box.exec(["python3", "-c", script], {
      stdin,
      env: { PYTHONIOENCODING },
    });
    assert.deepEqual(JSON.parse(stdout), { command }, toText(stdin));
  }
});

Deno.test("plain text at the start of a session or a turn is context", async () => {
  using box = new Sandbox();
  box.write(`${box.hooksDirectory}/session_start.sh`, "echo '[branch] main'; echo clean\n");
  box.hook("turn", { events: ["prompt_submit"], command: "echo log; echo 'CTX: only this'" });
  box.hook("tool", { command: "echo a log line" });
  assert.deepEqual((await box.dispatch("session_start")).context, ["[branch] main\nclean"]);
  assert.deepEqual((await box.dispatch("prompt_submit", { prompt: "hi" })).context, ["only this"]);
  assert.deepEqual((await box.dispatch("before_tool", bash("ls"))).context, []);
});

Deno.test("check and verify find each script that cannot parse, and run none", posix, async () => {
  using box = new Sandbox();
  const scripts = {
    "a.sh": "touch ran; if true; then",
    "b.py": "open('ran', 'w')\nif True\n  pass\n",
    "c.mjs": "export const = 1;",
    "sound.sh": crlf("shopt -s extglob\ncase a in @(a|b)) touch ran;; esac\n"),
    "sound.py": crlf("open('ran', 'w')\n"),
  };
  for (const [name, text] of Object.entries(scripts)) {
    box.hook(name.replace(".", "-"), { source: box.write(`~/${name}`, text) });
  }
  box.hook("d", { command: "echo 'open" });
  const { code, stdout } = await box.run(["check", "--json"]);
  const named = (text) => [...new Set(text.match(/\b(a-sh|b-py|c-mjs|d|sound-\w+)\.toml/g))];
  const broken = ["a-sh.toml", "b-py.toml", "c-mjs.toml", "d.toml"];
  assert.deepEqual([code, named(stdout)], [1, broken]);
  assert.match(stdout, /b\.py.*line 2.*SyntaxError/);
  assert.deepEqual(named((await box.run(["verify"])).stdout), broken);
  assert(!box.exists("ran"));
});

Deno.test("check names bash 4 syntax where bash is 3.2", posix, async () => {
  using box = new Sandbox();
  box.hook("h", { script: "declare -A seen" });
  assert.equal((await box.run(["check"])).code, 0);
  box.write(`${box.bin}/bash`, "#!/bin/sh\necho '3.2.57(1)-release'\n", 0o755);
  const { code, stdout } = await box.run(["check"]);
  assert.equal(code, 1);
  assert.match(stdout, /needs a newer bash.*declare -A/);
});
