// Stops install and uninstall at each call that changes the disk, by making that call fail.
import assert from "node:assert/strict";
import { CODEX_CONFIG, CODEX_HOOKS, trustAll, trusted } from "./codex.ts";
import { gapsIn, Home, posixTest, theirGroup } from "./home.ts";

const SHARED = ["~/.claude/settings.json", CODEX_HOOKS, CODEX_CONFIG, "~/.hermes/config.yaml"];
const CALLS = ["renameSync", "removeSync", "copyFileSync", "symlinkSync"];

/** Runs `action` with `intercept` called before each change to the disk. */
async function intercepting(intercept, action) {
  const patches = [...CALLS.map((name) => [Deno, name]), [Deno.FsFile.prototype, "writeSync"]];
  const originals = patches.map(([owner, name]) => owner[name]);
  const { syncSync } = Deno.FsFile.prototype;
  Deno.FsFile.prototype.syncSync = () => {};
  patches.forEach(([owner, name], at) => {
    owner[name] = function (...args) {
      intercept(name, args, (...others) => originals[at].apply(this, others));
      return originals[at].apply(this, args);
    };
  });
  try {
    return await action();
  } finally {
    for (const [at, [owner, name]] of patches.entries()) owner[name] = originals[at];
    Deno.FsFile.prototype.syncSync = syncSync;
  }
}

/**
 * After a kill no call works, so nothing is cleaned up. On a full disk only writes fail, halfway.
 * False if none did.
 */
async function stoppedAt(count, how, action) {
  let stopped = false;
  await intercepting((name, [data], original) => {
    if (
      how === "full disk"
        ? name !== "writeSync" && name !== "copyFileSync"
        : name === "writeSync" && !stopped
    ) {
      return;
    }
    if (count-- > 0) return;
    if (name === "writeSync" && !stopped) original(data.subarray(0, data.length >> 1));
    stopped = true;
    throw new Error(how);
  }, () => action().catch((error) => assert.match(error.message, new RegExp(how))));
  return stopped;
}

const quickly = (action) => intercepting(() => {}, action);

async function furnished() {
  const home = new Home().with("opencode");
  home.write(SHARED[0], '{"hooks": {"Stop": []}}');
  home.write(CODEX_HOOKS, JSON.stringify({ hooks: { PreToolUse: [theirGroup("theirs")] } }));
  home.write(SHARED[3], "model: x\n");
  // A kill before the first record leaves no way to tell these from the user's own empty folders.
  for (const folder of [".cache", ".local/state"]) home.write(`~/${folder}/keep`, "");
  await trustAll(home);
  return home;
}

const texts = (home) => SHARED.map((path) => home.read(path));

function assertWhole(home, before, after) {
  texts(home).forEach((text, at) =>
    assert.ok(text === before[at] || text === after[at], `${SHARED[at]}: ${text}`)
  );
}

for (const how of ["kill", "full disk"]) {
  posixTest(
    `install stopped by a ${how} at each write leaves whole files, and either command converges`,
    async () => {
      using home = await furnished();
      const program = home.program();
      const [pristine, before] = [home.tree(), texts(home)];
      await home.install({ program });
      const after = texts(home);
      await home.uninstall();
      let count = 0;
      for (; await stoppedAt(count, how, () => home.install({ program })); count++) {
        assertWhole(home, before, after);
        if (count % 2 === 0) {
          assert.equal(
            gapsIn(await quickly(() => home.install({ program }))),
            "",
            `stopped at ${count}`,
          );
          assert.deepEqual(texts(home), after);
        }
        await quickly(() => home.uninstall());
        assert.deepEqual(home.tree(), pristine, `stopped at ${count}`);
      }
      assert.ok(count > 30);
    },
  );

  posixTest(
    `uninstall stopped by a ${how} at each write leaves whole files, and converges`,
    async () => {
      using home = await furnished();
      const program = home.program();
      const [pristine, before] = [home.tree(), texts(home)];
      let count = 0;
      for (let stopped = true; stopped; count++) {
        await quickly(() => home.install({ program }));
        const installed = texts(home);
        stopped = await stoppedAt(count, how, () => home.uninstall());
        assertWhole(home, installed, before);
        await quickly(() => home.uninstall());
        assert.deepEqual(home.tree(), pristine, `stopped at ${count}`);
      }
      assert.ok(count > 4);
    },
  );
}

posixTest(
  "killed between Codex's two files, the next run still moves other people's trust",
  async () => {
    using home = await furnished();
    await home.install();
    home.editJson(
      CODEX_HOOKS,
      ({ hooks }) => void hooks.PreToolUse.push(theirGroup("behind ours")),
    );
    await trustAll(home);
    let dead = false;
    const kill = (name, [, target]) => {
      dead ||= name === "renameSync" && target === home.path(CODEX_CONFIG);
      if (dead) {
        throw new Error("kill");
      }
    };
    await assert.rejects(intercepting(kill, () => home.uninstall()), /kill/);
    assert.deepEqual(await trusted(home, "PreToolUse"), ["theirs"]);
    await home.uninstall();
    assert.deepEqual(await trusted(home, "PreToolUse"), ["theirs", "behind ours"]);
  },
);

posixTest("a setting that the harness writes during install is not lost", async () => {
  using home = await furnished();
  let written = false;
  await intercepting((name) => {
    if (name === "symlinkSync" && !written) written = !!home.write(SHARED[0], '{"model": "new"}');
  }, () => home.install());
  assert.equal(home.json(SHARED[0]).model, "new");
  await home.assertSound();
});

posixTest(
  "a read-only file is left as it is, and the runtime stays while it still calls us",
  async () => {
    using home = await furnished();
    const pristine = home.tree();
    const { mode } = Deno.statSync(home.path(SHARED[0]));
    for (const command of ["install", "uninstall"]) {
      const before = home.read(SHARED[0]);
      Deno.chmodSync(home.path(SHARED[0]), 0o444);
      assert.match(
        gapsIn(await home[command]()),
        /^claude-code: .*settings.json: the file is read-only/,
      );
      assert.equal(home.read(SHARED[0]), before);
      assert.ok(home.exists(`${home.runtimeRoot}/bin/cc-dispatch.sh`));
      Deno.chmodSync(home.path(SHARED[0]), mode & 0o777);
      assert.equal(gapsIn(await home[command]()), "");
    }
    assert.deepEqual(home.tree(), pristine);
  },
);

posixTest("a folder that cannot be written stops its own harness only", async () => {
  using home = await furnished();
  const deny = (name, [, target]) => {
    if (name === "renameSync" && target.includes("/.claude/")) throw new Error("Permission denied");
  };
  await assert.rejects(
    intercepting(deny, () => home.install()),
    /Cannot write .*settings.json: Permission denied/,
  );
  assert.match(await home.gaps(), /^claude-code: not wired[^\n]*$/);
});

posixTest("several at once take turns", async () => {
  using home = await furnished();
  const [pristine, program] = [home.tree(), home.program()];
  const outcomes = await Promise.all([1, 2, 3].map(() => home.install({ program })));
  assert.deepEqual(outcomes.map(({ steps }) => steps.length > 0).sort(), [false, false, true]);
  await Promise.all([home.uninstall(), home.install({ program }), home.uninstall()]);
  if (home.exists(home.runtimeRoot)) await home.assertSound();
  await home.uninstall();
  assert.deepEqual(home.tree(), pristine);
});

Deno.test(
  { name: "through sudo, another user's home is refused", ignore: Deno.uid() !== 0 },
  async () => {
    using home = new Home().with("claude-code");
    Deno.chownSync(home.home, 1234, null);
    home.env.SUDO_UID = "1234";
    const before = home.tree();
    await assert.rejects(home.install(), /Leave sudo out/);
    assert.deepEqual(home.tree(), before);
  },
);
