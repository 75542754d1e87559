// The real program, with this system's own shells and tools. Other tests describe a Mac or Windows;
// the CI workflow runs this one there.
import assert from "node:assert/strict";
import { readPropertyList, readRegistryJson } from "../../src/system/settings/device_policy.ts";
import { Sandbox } from "../support/sandbox.ts";
import { cursorWrappers } from "./cursor_wrappers.ts";

const WINDOWS = Deno.build.os === "windows";
/** On Windows: Git Bash, PowerShell, PowerShell through a pipe, cmd, and cmd with no quotes. */
const HARNESSES = ["claude-code", "codex", "cursor", "droid", "antigravity"];

Deno.test("each kind of entry blocks a call in this system's shell", async (t) => {
  using box = new Sandbox();
  for (const name of WINDOWS ? ["ProgramFiles", "PATHEXT", "ComSpec"] : []) {
    box.env[name] = Deno.env.get(name)!;
  }
  // A path that is not ASCII makes a batch shim change the code page.
  box.env.XDG_CONFIG_HOME = box.path("~/réglages");
  box.hook("no", { block: "Refused here." });
  const installed = await box.run(["install", "--approve", "--harnesses", ...HARNESSES]);
  assert.match(installed.stdout, /nxthooks replay/, installed.stderr);

  const { findings } = JSON.parse((await box.run(["doctor", "--json"])).stdout);
  const blocked = findings.filter(({ message }) => message.endsWith("blocked a test call"));
  assert.deepEqual(
    blocked.map(({ subject }) => subject).sort(),
    HARNESSES.toSorted(),
    JSON.stringify(findings),
  );

  await t.step({
    name: "Cursor's entry works in each of its wrappers",
    ignore: !WINDOWS,
    async fn() {
      const [{ command }] = JSON.parse(box.read("~/.cursor/hooks.json")).hooks.preToolUse;
      const payload = JSON.stringify({ tool_name: "Shell", tool_input: { command: "ls" } });
      for (const [script, stdin] of cursorWrappers(command, payload)) {
        const file = box.write("wrapper.ps1", script);
        const shell = ["powershell", "-NoProfile", "-ExecutionPolicy", "Bypass", "-File", file];
        assert.match((await box.exec(shell, { stdin })).stdout, /Refused here/, script);
      }
    },
  });
  assert.equal((await box.run(["uninstall"])).code, 0);
});

Deno.test("a binary property list is read", { ignore: Deno.build.os !== "darwin" }, async () => {
  using box = new Sandbox();
  const file = box.write("policy.plist", '{"allowManagedHooksOnly": true}');
  assert.equal((await box.exec(["plutil", "-convert", "binary1", file])).code, 0);
  assert.deepEqual(await readPropertyList(file, box.machine), { allowManagedHooksOnly: true });
});

Deno.test("JSON in the registry is read", { ignore: !WINDOWS }, async () => {
  using box = new Sandbox();
  const key = `HKCU\\Software\\nxthooks-test-${crypto.randomUUID()}`;
  const read = () => readRegistryJson({ key, name: "Settings" }, box.machine);
  assert.deepEqual(await read(), {});
  await box.exec(["reg", "add", key, "/v", "Settings", "/d", '{"disableAllHooks": true}', "/f"]);
  try {
    assert.deepEqual(await read(), { disableAllHooks: true });
  } finally {
    await box.exec(["reg", "delete", key, "/f"]);
  }
});
