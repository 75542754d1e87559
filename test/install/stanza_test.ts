import assert from "node:assert/strict";
import * as fc from "fast-check";
import { NO_OBJECTION } from "../../src/core/verdict.ts";
import { HARNESS_IDS } from "../../src/harnesses/mod.ts";
import { quoteForShell } from "../../src/core/quote.ts";
import { remove } from "../../src/system/files.ts";
import { Home, posixTest } from "./home.ts";

async function everyStanza(home) {
  return (await home.verify()).harnesses.flatMap(({ local: { harness, setup }, slots }) =>
    slots.flatMap(({ stanza }) => stanza ? [{ harness, setup, ...stanza }] : [])
  );
}

posixTest("the text of a stanza is fixed, since Codex's trust goes by it", async () => {
  using home = new Home().with("codex");
  await home.install();
  assert.equal(
    await home.stanza("codex", "stop"),
    `NXT=hooks/1/544423f0b116 /bin/sh -c '[ -r "$0" ] && command . "$0"; exit 0' ~/.local/share/nxt/hooks/bin/codex-dispatch.sh stop`,
  );
  assert.match(await home.stanza("codex"), /^NXT=hooks\/1\/c56bd740045c /);
});

posixTest(
  "any home and any root work, with a cleared environment and a here-document",
  async () => {
    using home = new Home({ homeName: `Zoë O'Neil $HOME "x" [a] *` }).with("claude-code", "pool");
    Object.assign(home.env, {
      XDG_DATA_HOME: home.path("~/da ta/$USER's"),
      NXT_STATE_HOME: `${home.root}/st ate`,
    });
    const program = home.program(
      undefined,
      'printf "%s\\n" "$*" "$NXT_DATA_HOME" "$NXT_STATE_HOME" "$(cat)"',
    );
    await home.install({ program });
    for (const id of ["claude-code", "pool"]) {
      const command = await home.stanza(id);
      assert.doesNotMatch(command, /\$\{?[A-Za-z]/, "some harnesses replace variables in the text");
      const { stdout } = await home.shell(`${command} <<'END'\n{"a": 1}\nEND`, {
        env: { XDG_DATA_HOME: "", NXT_STATE_HOME: "" },
      });
      const folders = [home.machine.family("data"), home.machine.family("state")];
      assert.equal(
        stdout,
        [`dispatch --harness ${id} --out native before_tool`, ...folders, '{"a": 1}\n'].join("\n"),
      );
    }
  },
);

posixTest("a quoted word reaches a program unchanged", async () => {
  using home = new Home();
  const unit = fc.constantFrom(...`a é'"\\$\`!*?~#&;(){}\n\t`);
  const words = [...await fc.sample(fc.string({ unit }), { seed: 3, numRuns: 300 })];
  const { stdout } = await home.shell(`printf '%s\\0' ${words.map(quoteForShell).join(" ")}`);
  assert.deepEqual(stdout.split("\0").slice(0, -1), words);
});

for (const gone of ["bin", "versions"]) {
  posixTest(
    `with ${gone} gone, every stanza gives no objection, and the user hears once`,
    async () => {
      using home = new Home();
      await home.install({ harnesses: HARNESS_IDS });
      const stanzas = await everyStanza(home);
      remove(`${home.runtimeRoot}/${gone}`);
      // So that the hour cannot turn during the test.
      home.write(`${home.bin}/date`, "#!/bin/sh\necho 2030-01-01-00\n", 0o755);
      const told = [];
      for (const { harness, event, command } of stanzas) {
        remove(home.path("~/.cache"));
        const first = await home.shell(command);
        const announces = (first.stdout + first.stderr).includes("no hook runs");
        if (announces) told.push(harness.id);
        assert.equal(first.code, 0);
        if (first.stdout) JSON.parse(first.stdout);
        // Cursor runs this one too, and may block on no output.
        const { stdout } = harness.id === "claude-code" && event === "before_tool"
          ? { stdout: "{}\n" }
          : harness.encode(NO_OBJECTION, { event, raw: {}, fields: {} });
        assert.deepEqual(announces ? await home.shell(command) : first, {
          code: 0,
          stdout,
          stderr: "",
        }, command);
      }
      assert.deepEqual(told, [...new Set(stanzas.map(({ harness }) => harness.id))]);
    },
  );
}

posixTest("a shim that is cut short blocks nothing", async () => {
  using home = new Home().with("claude-code");
  await home.install();
  const [command, shim] = [
    await home.stanza("claude-code"),
    `${home.runtimeRoot}/bin/cc-dispatch.sh`,
  ];
  home.write(shim, home.read(shim).slice(0, 400));
  assert.equal((await home.shell(command)).code, 0);
  assert.match(await home.gaps(), /cc-dispatch.sh: altered/);
});

posixTest("where any failure blocks, a crash is exit 0 and a veto is still exit 2", async () => {
  using home = new Home().with("nova", "copilot", "gemini");
  await home.install({ program: home.program(undefined, 'eval "$(cat)"') });
  for (const id of ["nova", "copilot", "gemini"]) {
    const command = await home.stanza(id);
    const codes = [];
    for (const stdin of ["exit 0", "exit 1", "exit 2", "kill -9 $$"]) {
      codes.push((await home.shell(command, { stdin })).code);
    }
    assert.deepEqual(codes, [0, 0, 2, 0]);
  }
});
