// What we hand to PowerShell on Windows, run by PowerShell on this system. A shell script stands in
// for each batch file.
import assert from "node:assert/strict";
import { quoteForShell } from "../../src/core/quote.ts";
import { commandLine } from "../../src/dispatch/launch.ts";
import { allHarnesses } from "../../src/harnesses/mod.ts";
import { dispatchShim } from "../../src/install/shims.ts";
import { stanzasFor } from "../../src/install/stanza.ts";
import { describeMachine } from "../../src/system/machine.ts";
import { cursorWrappers } from "../install/cursor_wrappers.ts";
import { REPOSITORY, Sandbox } from "../support/sandbox.ts";
import { powerShell } from "./programs.ts";

const pwsh = await powerShell();
const PAYLOAD = '{"tool_input":{"command":"echo \\"héllo 世界\\" $x"}}';

function windows(box: Sandbox) {
  return describeMachine("windows", (name) => ({ USERPROFILE: box.home, PATH: box.bin })[name]);
}

for (const harness of await allHarnesses()) {
  const probe = describeMachine("windows", (name) => ({ USERPROFILE: "C:/Users/nobody" })[name]);
  if (harness.setup(probe).wiring.windowsShell !== "powershell") continue;

  Deno.test(`${harness.id}: the stanza carries the payload in and a veto out, and survives its shim`, async () => {
    using box = new Sandbox({ homeName: "it's [$my] ‘hôme’" });
    const machine = windows(box);
    const setup = harness.setup(machine);
    const shim = `${machine.folder("data")}/bin/${dispatchShim(harness, setup, machine).name}`;
    const stanzas = await stanzasFor({ harness, wiring: setup.wiring, shim }, {
      machine,
      directory: { hooks: [] },
      ledger: { live: [] },
    });
    const { command } = stanzas.find(({ event }) => event === "before_tool");
    const run = (script, stdin) =>
      box.exec([...pwsh.command, "-Command", script], { env: pwsh.env, stdin });

    const gone = await run(command, PAYLOAD);
    assert.deepEqual([gone.code, gone.stdout], [0, ""]);
    assert.match(gone.stderr, /no hook runs/);

    box.write(shim, '#!/bin/sh\necho "$1 $(cat)"\necho No >&2\nexit 2\n', 0o755);
    const veto = { code: 2, stdout: `before_tool ${PAYLOAD}\n`, stderr: "No\n" };
    assert.deepEqual(await run(command, PAYLOAD), veto);
    for (const [script, stdin] of harness.id === "cursor" ? cursorWrappers(command, PAYLOAD) : []) {
      assert.deepEqual(await run(script, stdin), veto, script);
    }
  });
}

Deno.test("command_windows reads the envelope and keeps its exit code", async () => {
  using box = new Sandbox();
  box.write(
    `${box.bin}/pwsh.exe`,
    `#!/bin/sh\nexec ${quoteForShell(pwsh.command[0])} "$@"\n`,
    0o755,
  );
  const run = (line) =>
    box.exec(commandLine({ kind: "command", windows: line }, windows(box)), {
      env: pwsh.env,
      stdin: PAYLOAD,
    });
  assert.deepEqual(await run("sh -c 'cat; exit 2'"), { code: 2, stdout: PAYLOAD, stderr: "" });
  assert.deepEqual(await run("'CTX: fine' # a comment"), {
    code: 0,
    stdout: "CTX: fine\n",
    stderr: "",
  });
  assert.equal((await run("sh -c 'exit 3'")).code, 3);
  // Were this 0, a guard that cannot start would seem to have no objection.
  assert.equal((await run("no-such-guard")).code, 1);
});

Deno.test("the Windows signing script does nothing without a certificate", async () => {
  using box = new Sandbox();
  const script = [...pwsh.command, "-File", `${REPOSITORY}/build/signing/windows.ps1`, "a.exe"];
  const { code, stdout } = await box.exec(script, { env: pwsh.env });
  assert.deepEqual([code, stdout], [0, "No certificate: a.exe stays unsigned\n"]);
});
