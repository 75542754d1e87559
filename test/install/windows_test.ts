// Windows's plans, carried out on this system's disk. test/release runs the PowerShell stanzas.
import assert from "node:assert/strict";
import { HARNESS_IDS } from "../../src/harnesses/mod.ts";
import { remove } from "../../src/system/files.ts";
import { describeMachine } from "../../src/system/machine.ts";
import { gapsIn, Home, posixTest } from "./home.ts";

class WindowsHome extends Home {
  constructor(options?) {
    super(options);
    this.env.ProgramFiles = this.bin;
    this.write(`${this.bin}/Git/bin/bash.exe`, "", 0o755);
    this.write(`${this.bin}/git.exe`, "", 0o755);
  }

  override get machine() {
    const env = { ...this.env, USERPROFILE: this.home, PATH: this.bin };
    return { ...describeMachine("windows", (name) => env[name]), systemRoot: this.system };
  }
}

posixTest("on Windows every harness is wired in its own shell, and unwired again", async () => {
  using home = new WindowsHome({ homeName: "Zoë O'Neil 100%" });
  assert.equal(gapsIn(await home.install({ harnesses: HARNESS_IDS })), "");
  assert.equal(home.runtimeRoot, `${home.home}/AppData/Local/nxt/hooks/data`);
  const shapes = {
    bash: /^NXT=hooks\/\S+ \/bin\/sh -c .*-dispatch\.sh' \w+$/,
    powershell:
      /^<# NXT=hooks\/\S+ #> (&|Invoke-Command) \{ .*'~\/AppData\/Local\/nxt\/hooks\/data\/bin\/\w+-dispatch\.cmd'.* \}$/,
    cmd:
      /^set NXT=hooks\/\S+& if exist ("%USERPROFILE%\\AppData\\\S+\.cmd"|\.\.\\\.\.\\AppData\\\S+\.cmd) \(\1 \w+\) else/,
  };
  for (const { local, slots } of (await home.verify()).harnesses) {
    assert.ok(home.exists(local.command), local.command);
    const { windowsShell } = local.setup.hookFiles?.[0] ?? local.setup.wiring;
    for (const { stanza } of slots) {
      if (stanza) assert.match(stanza.command, shapes[windowsShell]);
    }
  }
  assert.doesNotMatch(await home.stanza("antigravity"), /"/);
  assert.match(home.read("~/.codex/config.toml"), /\\\\\.codex\\\\hooks\.json:stop:0:0"/);
  assert.deepEqual((await home.install()).steps, []);
  await home.uninstall();
  assert.deepEqual(Object.keys(home.tree()), [""]);
});

posixTest(
  "a batch shim has CRLF, finds the runtime from its own folder, and keeps a path as text",
  async () => {
    using home = new WindowsHome({ homeName: "Zoë 100%" });
    await home.install();
    const shim = () => home.read(`${home.runtimeRoot}/bin/codex-dispatch.cmd`);
    assert.doesNotMatch(shim(), /[^\r]\n|Zoë|chcp|NXT_\w+_HOME/);
    assert.match(
      shim(),
      /\n"%~dp0\.\.\\versions\\[^"]+\\nxthooks\.exe" dispatch --harness codex --out native %\* & call exit \/b %%errorlevel%%\r\n:gone/,
    );
    // cmd reads a batch file line by line, so the one that starts the runtime must also end the
    // file.
    assert.match(
      home.read(`${home.runtimeRoot}/bin/gemini-dispatch.cmd`),
      /%\* & if errorlevel .* else exit \/b 0\r\n:gone/,
    );
    home.env.XDG_CONFIG_HOME = home.path("~/config");
    await home.install();
    assert.match(
      shim(),
      /chcp 65001 >nul <nul[^]*set "NXT_CONFIG_HOME=[^"]*\\Zoë 100%%\\config\\nxt"/,
    );
  },
);

posixTest("where a path can be neither quoted nor avoided, the harness is not wired", async () => {
  using home = new WindowsHome();
  home.env.NXTHOOKS_ROOT = home.path("~/my hooks");
  assert.match(
    gapsIn(await home.install({ harnesses: ["antigravity"] })),
    /without quotes.*\[install\].root/,
  );
  assert.ok(!home.exists("~/.gemini"));
});

posixTest("the Git Bash stanza starts the runtime", async () => {
  using home = new WindowsHome({ homeName: "Zoë O'Neil" }).with("claude-code");
  await home.install();
  assert.match(
    (await home.shell(await home.stanza("claude-code"), { env: { HOME: "/" } })).stdout,
    /native before_tool/,
  );
});

posixTest("without Git Bash, a stanza that needs it is a gap", async () => {
  using home = new WindowsHome().with("claude-code", "codex");
  remove(`${home.bin}/Git`);
  assert.match(gapsIn(await home.install()), /^claude-code: Git Bash is not found[^\n]*$/);
});

posixTest("a runtime with no execute bit is intact on Windows, and altered elsewhere", async () => {
  for (
    const [Kind, name, gaps] of [[WindowsHome, "nxthooks.exe", /^$/], [Home, "nxthooks", /altered/]]
  ) {
    using home = new Kind();
    await home.install();
    Deno.chmodSync(
      `${home.runtimeRoot}/versions/${(await home.verify()).runtime.name}/${name}`,
      0o666,
    );
    assert.match(await home.gaps(), gaps);
  }
});

posixTest("an upgrade waits for a shim that is open for a moment", async () => {
  using home = new WindowsHome().with("codex");
  await home.install();
  const { renameSync } = Deno;
  let refusals = 3;
  Deno.renameSync = (from, to) => {
    if (to.endsWith("codex-dispatch.cmd") && refusals-- > 0) {
      throw new Deno.errors.PermissionDenied("Access is denied");
    }
    renameSync(from, to);
  };
  try {
    assert.equal(gapsIn(await home.install({ program: home.program("9.0.0") })), "");
  } finally {
    Deno.renameSync = renameSync;
  }
  assert.match(home.read(`${home.runtimeRoot}/bin/codex-dispatch.cmd`), /9\.0\.0/);
});
