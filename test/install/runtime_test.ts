import assert from "node:assert/strict";
import { listDirectory, lstat, remove } from "../../src/system/files.ts";
import { CODEX_HOOKS, trusted } from "./codex.ts";
import { gapsIn, Home, KINDS, linesIn, posixTest } from "./home.ts";

const versions = (root) =>
  listDirectory(`${root}/versions`).map(({ name }) => `${root}/versions/${name}`);
const versionThatRuns = async (home, stanza) => (await home.shell(stanza)).stdout.split(" ")[0];

function aDayPasses(root) {
  const then = new Date(Date.now() - 25 * 3600_000);
  for (const folder of versions(root)) {
    if (lstat(`${folder}/retired`)) Deno.utimeSync(`${folder}/retired`, then, then);
  }
}

posixTest(
  "an upgrade changes no harness's file, and the replaced version stays for a day",
  async () => {
    using home = new Home().withEveryKind();
    await home.install();
    const stanza = await home.stanza("claude-code");
    const upgrade = () => home.install({ approve: false, program: home.program("9.0.0") });
    const { steps } = await upgrade();
    assert.deepEqual(steps.filter(({ path }) => !path.startsWith(home.runtimeRoot)), []);
    assert.equal(await versionThatRuns(home, stanza), "9.0.0");
    assert.match(home.read(`${home.runtimeRoot}/current`), /^9\.0\.0-[0-9a-f]{12}\n$/);
    await upgrade();
    assert.equal(versions(home.runtimeRoot).length, 2);
    aDayPasses(home.runtimeRoot);
    await upgrade();
    assert.equal(versions(home.runtimeRoot).length, 1);
  },
);

posixTest("versions with one executable share it, unless it has been altered", async () => {
  using home = new Home();
  const { executable } = home.program();
  const inodes = async (version) => {
    await home.install({ program: { version, executable } });
    return new Set(versions(home.runtimeRoot).map((folder) => lstat(`${folder}/nxthooks`).ino))
      .size;
  };
  assert.deepEqual([await inodes("1.0.0"), await inodes("2.0.0")], [1, 1]);
  home.write(`${versions(home.runtimeRoot)[0]}/nxthooks`, "damaged");
  assert.equal(await inodes("3.0.0"), 2);
});

posixTest("a program that does not start never becomes the current one", async () => {
  using home = new Home().with("claude-code");
  await home.install();
  const executable = home.write("broken", "#!/bin/sh\necho no libc >&2\nexit 1\n", 0o755);
  await assert.rejects(
    home.install({ program: { version: "9.0.0", executable } }),
    /does not start \(exit 1\) no libc/,
  );
  await home.assertSound();
});

posixTest(
  "verify sees an edited or missing runtime, install mends it, and an edited copy installs nothing",
  async () => {
    using home = new Home();
    await home.install();
    const executable = `${versions(home.runtimeRoot)[0]}/nxthooks`;
    const { mtime } = lstat(executable);
    home.write(executable, home.read(executable).replace("echo", "true"));
    assert.match(await home.gaps(), /^runtime: .*nxthooks: altered/);
    await assert.rejects(
      home.install({ program: { ...home.program(), executable } }),
      /it has been altered/,
    );
    Deno.utimeSync(executable, mtime, mtime);
    assert.match(gapsIn(await home.verify({ thorough: true })), /nxthooks: altered/);
    await home.install();
    assert.equal(gapsIn(await home.verify({ thorough: true })), "");
    remove(executable);
    assert.match(await home.gaps(), /^runtime: .*nxthooks: missing/);
    await home.install();
    await home.assertSound();
  },
);

posixTest(
  "verify says when the runtime is older than the command, and --keep-newer keeps a newer one",
  async () => {
    using home = new Home().with("claude-code");
    const [older, newer] = [home.program("0.9.0"), home.program("0.10.0")];
    await home.install({ program: older });
    assert.match(
      linesIn(await home.verify({ program: newer })),
      /runtime \(0.9.0\) is older than this command \(0.10.0\)/,
    );
    await home.install({ program: newer, keepNewer: true });
    assert.match(
      linesIn(await home.with("codex").install({ program: older, keepNewer: true })),
      /kept 0.10.0/,
    );
    assert.equal(await versionThatRuns(home, await home.stanza("codex")), "0.10.0");
    await home.install({ program: older });
    assert.equal(await versionThatRuns(home, await home.stanza("codex")), "0.9.0");
  },
);

posixTest(
  "moving the root moves all wiring and trust, and running sessions stay guarded for a day",
  async () => {
    using home = new Home().withEveryKind();
    const before = home.tree();
    await home.install();
    const [old, oldStanza] = [home.runtimeRoot, await home.stanza("claude-code")];
    home.config('[install]\nroot = "~/elsewhere"\n');
    assert.match(await home.gaps(), /missing from .*elsewhere; the harnesses call the one in/);
    const program = home.program(undefined, "echo moved .");
    assert.equal(gapsIn(await home.install({ approve: false, harnesses: ["codex"], program })), "");
    await home.assertSound();
    for (const { path } of KINDS) assert.doesNotMatch(home.read(path), /share\/nxt/);
    assert.equal((await trusted(home, "Stop")).length, home.json(CODEX_HOOKS).hooks.Stop.length);
    assert.equal(
      Deno.readLinkSync(home.path("~/.local/bin/nxthooks")),
      home.path("~/elsewhere/bin/nxthooks"),
    );
    assert.equal(await versionThatRuns(home, oldStanza), "moved");
    aDayPasses(old);
    await home.install({ program });
    assert.ok(!home.exists(old));
    await home.uninstall();
    assert.deepEqual(home.tree(), before);
  },
);

posixTest("a config.toml that does not parse moves nothing", async () => {
  using home = new Home().with("claude-code");
  home.config('[install]\nroot = "~/elsewhere"\n');
  await home.install();
  home.config('[install\nroot = "~/elsewhere"\n');
  const outcome = await home.install();
  assert.deepEqual(outcome.steps, []);
  assert.match(gapsIn(outcome), /config.toml/);
});

posixTest("a root that holds the user's own files keeps them", async () => {
  using home = new Home().with("claude-code");
  home.env.NXTHOOKS_ROOT = home.path("~/.local");
  for (const path of ["bin/tool", "versions/1.0/file", "VERSION"]) {
    home.write(`~/.local/${path}`, "mine");
  }
  await assert.rejects(home.install(), /VERSION is not ours/);
  await home.uninstall();
  assert.equal(home.read("~/.local/VERSION"), "mine");
  remove(home.path("~/.local/VERSION"));
  const before = home.tree();
  assert.equal(gapsIn(await home.install()), "");
  await home.uninstall();
  assert.deepEqual(home.tree(), before);
});

posixTest(
  "the commands are linked only where no nxthooks is on PATH, and a rival is named",
  async () => {
    using home = new Home();
    const rival = home.write(`${home.bin}/nxthooks`, "", 0o755);
    assert.match(linesIn(await home.install()), /another nxthooks is on PATH at .*bin\/nxthooks/);
    assert.ok(!home.exists("~/.local/bin"));
    remove(rival);
    home.write("~/.local/bin/nxtlint", "theirs");
    await home.install();
    assert.match(
      (await home.exec([home.path("~/.local/bin/nxthooks-pack"), "a b"])).stdout,
      / pack a b\n$/,
    );
    await home.uninstall();
    assert.deepEqual(listDirectory(home.path("~/.local/bin")).map(({ name }) => name), ["nxtlint"]);
  },
);

posixTest("--keep-runtime only unwires, and without --purge-config the settings stay", async () => {
  using home = new Home().with("claude-code");
  await home.install();
  await home.uninstall({ keepRuntime: true, purgeConfig: false });
  assert.ok(!home.exists("~/.claude") && home.exists(`${home.runtimeRoot}/bin/nxthooks`));
  assert.match(linesIn(await home.uninstall({ purgeConfig: false })), /kept: .*config.toml/);
  assert.ok(!home.exists(home.runtimeRoot) && home.exists("~/.config/nxt/hooks/config.toml"));
  // It has the name of a file that we once made, but it is the user's.
  home.write("~/.claude/settings.json", "{}");
  await home.install();
  await home.uninstall();
  assert.equal(home.read("~/.claude/settings.json"), "{}");
});

posixTest("a dry run writes nothing, and lists the steps that a real one takes", async () => {
  using home = new Home().withEveryKind();
  for (const command of ["install", "uninstall"]) {
    const before = home.tree();
    const paths = ({ steps }) => steps.map(({ action, path }) => `${action} ${path}`);
    const planned = paths(await home[command]({ dryRun: true }));
    assert.deepEqual(home.tree(), before);
    assert.deepEqual(paths(await home[command]()), planned);
  }
});

posixTest(
  "with every role in one folder, uninstall still takes nothing of the user's",
  async () => {
    using home = new Home().with("claude-code");
    for (const role of ["CONFIG", "DATA", "STATE", "CACHE"]) {
      home.env[`NXT_${role}_HOME`] = home
        .path("~/all");
    }
    home.hook("mine", { block: "no" });
    for (const path of ["helpers/check.sh", "library/hooks.d/theirs.toml"]) {
      home.write(`~/all/hooks/${path}`, "# mine\n");
    }
    const before = home.tree();
    assert.equal(gapsIn(await home.install()), "");
    await home.uninstall();
    assert.deepEqual(home.tree(), before);
  },
);

posixTest("--purge-config removes our records, and keeps what a hook stored", async () => {
  using home = new Home();
  const state = home.machine.folder("state");
  await home.install();
  for (const path of ["journal/codex.jsonl", "hook-data/counter/count"]) {
    home.write(`${state}/${path}`, "1");
  }
  Deno.mkdirSync(`${state}/hook-data/idle`);
  assert.match(linesIn(await home.uninstall()), /^kept: what your hooks stored in [^\n]*$/);
  assert.deepEqual(Object.keys(home.tree(state)), [
    "",
    "/hook-data",
    "/hook-data/counter",
    "/hook-data/counter/count",
  ]);
});

posixTest("what Finder leaves in an installed version is no change to it", async () => {
  using home = new Home();
  const entry = home.write(`${home.root}/bundle/main.js`, "");
  await home.install({ program: { ...home.program(undefined, "exit 0"), entry } });
  const { runtime } = await home.verify();
  const folder = `${home.runtimeRoot}/versions/${runtime.name}`;
  for (const name of [".DS_Store", "._main.js", "Thumbs.db"]) {
    home.write(`${folder}/bundle/${name}`, "x");
  }
  const program = {
    version: runtime.version,
    executable: `${folder}/deno`,
    entry: `${folder}/bundle/main.js`,
  };
  assert.deepEqual((await home.install({ program })).steps, []);
});

Deno.test("under ulimit -v, the shims lift a soft limit and name a hard one", {
  ignore: Deno.build.os !== "linux",
}, async () => {
  using home = new Home().with("claude-code");
  await home.install({ program: home.program(undefined, "ulimit -S -v") });
  const entry = await home.stanza("claude-code");
  const GB = 1024 * 1024;
  assert.equal((await home.shell(`ulimit -S -v ${GB}; ${entry}`)).stdout, "unlimited\n");
  const lifted = await home.shell(`ulimit -v ${40 * GB}; ulimit -S -v ${GB}; ${entry}`);
  assert.equal(lifted.stdout, `${40 * GB}\n`);

  const call = await home.shell(`ulimit -v ${32 * GB}; ${entry}`);
  assert.equal(call.code, 0);
  assert.match(JSON.parse(call.stdout).systemMessage, /no hook runs/);
  const doctor = await home.shell(`ulimit -v ${32 * GB}; ${home.runtimeRoot}/bin/nxthooks doctor`);
  assert.equal(doctor.code, 1);
  assert.match(doctor.stderr, /ulimit -v is 33554432 KB/);
});
