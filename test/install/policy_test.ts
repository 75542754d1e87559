// An administrator's policy, on a described machine. test/live/policy_test.ts asks the real
// programs.
import assert from "node:assert/strict";
import { remove } from "../../src/system/files.ts";
import { describeMachine } from "../../src/system/machine.ts";
import { gapsIn, Home, linesIn, posixTest } from "./home.ts";
import { POLICY_CASES } from "./policy_cases.ts";

function put(home, files) {
  return Object.entries(files).map(([path, value]) => {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return home.write(path.startsWith("/") ? home.system + path : path, text);
  });
}

function homeOn(os) {
  return new class extends Home {
    override get machine() {
      const env = { ...this.env, USERPROFILE: this.home, ProgramFiles: this.bin, USER: "ann" };
      if (os === "windows") env.PATH = this.bin;
      return { ...describeMachine(os, (name) => env[name]), systemRoot: this.system };
    }
  }();
}

for (const [harness, cases] of Object.entries(POLICY_CASES)) {
  posixTest(`verify fails exactly where a policy stops our hooks in ${harness}`, async () => {
    using home = homeOn("linux").with(harness);
    await home.install();
    for (const { name, files, cause } of cases) {
      const written = put(home, files);
      assert.match(await home.gaps(), cause ?? /^$/, name);
      written.forEach(remove);
    }
  });
}

for (
  const [harness, own, policy] of [
    ["claude-code", "~/.claude/settings.json", {
      "/etc/claude-code/managed-settings.json": { allowManagedHooksOnly: true },
    }],
    ["codex", "~/.codex/hooks.json", {
      "/etc/codex/requirements.toml": "allow_managed_hooks_only = true",
    }],
  ]
) {
  posixTest(`printed entries count in the policy of ${harness}, and are not repeated`, async () => {
    using home = homeOn("linux").with(harness);
    put(home, policy);
    assert.match(gapsIn(await home.install()), /only managed hooks.*install --print/);
    const [{ managedPath, text }] = await home.print({ harnesses: [harness] });
    home.write(managedPath, text);
    await home.assertSound();
    assert.match(linesIn(await home.verify()), /may run twice/);
    assert.doesNotMatch(linesIn(await home.install()), /twice|switched off/);
    assert.doesNotMatch(home.read(own) ?? "", /NXT=/);
    assert.deepEqual((await home.install()).steps, []);
    assert.equal((await home.print({ harnesses: [harness] }))[0].text, text);

    home.editJson(
      managedPath,
      ({ hooks }) => void Object.assign(hooks.PreToolUse[0], { matcher: "Read" }),
    );
    assert.match(gapsIn(await home.install()), /only managed hooks/);
    home.write(managedPath, text);
    assert.match(linesIn(await home.uninstall()), /still calls nxthooks/);
    assert.equal(home.read(managedPath), text);
  });
}

posixTest("managed entries outlast the user's switch, but not a higher policy", async () => {
  using home = homeOn("linux").with("claude-code");
  const [{ managedPath, text }] = await home.print();
  home.write(managedPath, text);
  put(home, { "~/.claude/settings.json": { disableAllHooks: true } });
  assert.equal(gapsIn(await home.install()), "");
  put(home, { "~/.claude/remote-settings.json": { cleanupPeriodDays: 3 } });
  assert.match(await home.gaps(), /not wired/);
  home.env.ANTHROPIC_BASE_URL = "http://localhost";
  await home.assertSound();
});

posixTest("a policy that cannot be read is named", async () => {
  using home = homeOn("linux").with("claude-code", "codex");
  put(home, {
    "/etc/claude-code/managed-settings.d/a.json": "{",
    "~/.codex/cloud-config-bundle-cache.json": "{}",
  });
  assert.match(
    linesIn(await home.install()),
    /cannot be read: \S+a\.json[^]*cannot be read: \S+cloud/,
  );
});

posixTest("on a Mac, managed preferences are read through plutil", async () => {
  using home = homeOn("darwin").with("claude-code", "codex");
  // On a Mac the real one converts the files, which it also takes as JSON.
  if (Deno.build.os !== "darwin") home.write(`${home.bin}/plutil`, '#!/bin/sh\ncat "$5"\n', 0o755);
  assert.equal(gapsIn(await home.install()), "");
  const folder = "/Library/Managed Preferences";
  put(home, {
    [`${folder}/ann/com.anthropic.claudecode.plist`]: { disableAllHooks: true },
    [`${folder}/com.openai.codex.plist`]: {
      requirements_toml_base64: btoa("allow_managed_hooks_only = true"),
    },
  });
  assert.match(await home.gaps(), /disableAllHooks in .*plist[^]*hooks_only in .*plist/);
  put(home, { [`${folder}/ann/com.anthropic.claudecode.plist`]: "bplist00" });
  assert.match(linesIn(await home.verify()), /cannot be read: .*claudecode\.plist/);
});

posixTest("on Windows, the registry is read through reg", async () => {
  using home = homeOn("windows").with("claude-code", "codex");
  for (const name of ["Git/bin/bash.exe", "git.exe"]) home.write(`${home.bin}/${name}`, "", 0o755);
  const answerFor = (hive) =>
    home.write(
      `${home.bin}/reg.exe`,
      `#!/bin/sh\ncase $2 in ${hive}*) ;; *) exit 1 ;; esac\n` +
        `printf '\\r\\n%s\\r\\n    Settings    REG_SZ    %s\\r\\n\\r\\n' "$2" ` +
        `'{"allowManagedHooksOnly": true}'`,
      0o755,
    );
  answerFor("none");
  assert.equal(gapsIn(await home.install()), "");
  for (const hive of ["HKLM", "HKCU"]) {
    answerFor(hive);
    assert.match(await home.gaps(), new RegExp(`allowManagedHooksOnly in ${hive}.SOFTWARE`));
  }
  put(home, { "/ProgramData/OpenAI/Codex/requirements.toml": "allow_managed_hooks_only = true" });
  assert.match(await home.gaps(), /codex: switched off by allow_managed_hooks_only/);
});

posixTest("the system's settings switch off Gemini and Qwen", async () => {
  using home = homeOn("linux");
  await home.install({ harnesses: ["gemini", "qwen"] });
  put(home, {
    "/etc/gemini-cli/settings.json": { hooksConfig: { enabled: false } },
    "/etc/qwen-code/settings.json": { disableAllHooks: true },
  });
  assert.match(
    await home.gaps(),
    /gemini: switched off.*gemini-cli.*\nqwen: switched off.*qwen-code/,
  );
});
