// Faults that hook tools have had in the field, for every kind of wiring.
import assert from "node:assert/strict";
import { dirname } from "pathe";
import { HARNESS_IDS } from "../../src/harnesses/mod.ts";
import { lstat, remove } from "../../src/system/files.ts";
import { gapsIn, Home, KINDS, linesIn, posixTest, theirGroup } from "./home.ts";

const CLAUDE = "~/.claude/settings.json";
const POOL = "~/.config/poolside/settings.yaml";

for (const { id, path, shared } of KINDS) {
  posixTest(
    `${id}: a second install changes nothing, and uninstall gives the home back`,
    async () => {
      using home = new Home().with(id);
      const before = home.tree();
      assert.equal(gapsIn(await home.install()), "");
      assert.ok(home.exists(path));
      const installed = home.tree();
      assert.deepEqual((await home.install()).steps, []);
      assert.deepEqual(home.tree(), installed);
      await home.uninstall();
      assert.deepEqual(home.tree(), before);
    },
  );

  posixTest(`${id}: verify tells altered from missing, and install mends both`, async () => {
    using home = new Home().with(id);
    await home.install();
    const wired = home.read(path);
    home.write(
      path,
      wired.includes("before_tool") && !/\.(ts|py)$/.test(path)
        ? wired.replace(" before_tool", " stop")
        : `${wired}\n`,
    );
    assert.match(await home.gaps(), new RegExp(`^${id}: .* altered -> run`));
    await home.install();
    assert.equal(home.read(path), wired);

    remove(home.path(/nxthooks\/[^/]+$/.test(path) ? dirname(path) : path));
    assert.match(await home.gaps(), new RegExp(`^${id}: .*missing`));
    await home.install();
    await home.assertSound();
  });

  posixTest(`${id}: a link into dotfiles survives, and its target keeps its mode`, async () => {
    using home = new Home().with(id);
    await home.install();
    const target = home.write(
      "~/dotfiles/file",
      home.read(path).replace(/ before_tool|\bimport\b/, " x"),
      0o640,
    );
    remove(home.path(path));
    Deno.symlinkSync(target, home.path(path));
    const { ino } = lstat(target);
    await home.install();
    await home.assertSound();
    assert.equal(Deno.readLinkSync(home.path(path)), target);
    assert.equal(lstat(target).mode & 0o777, 0o640);
    assert.notEqual(lstat(target).ino, ino, "it is replaced by a rename");
  });

  posixTest(
    `${id}: two machines share its files, and the second install changes no shared byte`,
    async () => {
      using first = new Home().with(id);
      using second = new Home({ homeName: "other user" }).with(id);
      await first.install({ approve: false });
      const folders = [
        path.split("/").slice(0, path.startsWith("~/.config") ? 3 : 2).join("/"),
        "~/.config/nxt",
      ];
      for (const folder of folders) {
        remove(second.path(folder));
        Deno.mkdirSync(dirname(second.path(folder)), { recursive: true });
        Deno.symlinkSync(first.path(folder), second.path(folder));
      }
      const before = first.tree();
      const { findings } = await second.install({ approve: false });
      assert.equal(gapsIn({ findings: findings.filter(({ approvable }) => !approvable) }), "");
      assert.deepEqual(first.tree(), before);
    },
  );

  if (shared) continue;
  posixTest(
    `${id}: someone else's file in our place is neither overwritten nor deleted`,
    async () => {
      using home = new Home().with(id);
      home.write(path, "# mine\n");
      const before = home.tree();
      assert.match(gapsIn(await home.install()), /nxthooks(\.\w+)?: it is not ours/);
      assert.equal(home.read(path), "# mine\n");
      await home.uninstall();
      assert.deepEqual(home.tree(), before);
    },
  );
}

posixTest(
  "a file that the harness would drop is left alone and named, and the other harnesses are wired",
  async () => {
    const cases = [
      [
        "claude-code",
        CLAUDE,
        '{\n  // mine\n  "model": "x"\n}',
        /settings.json: line 2 has a comment/,
      ],
      [
        "gemini",
        "~/.gemini/settings.json",
        '{\n  "a": 1,\n}',
        /settings.json: line 2 has a trailing comma/,
      ],
      [
        "codex",
        "~/.codex/hooks.json",
        '{"$schema": "x"}',
        /"\$schema" makes the harness drop the whole file/,
      ],
      [
        "codex",
        "~/.codex/hooks.json",
        "\uFEFF{}",
        /hooks.json: line 1 starts with a byte order mark/,
      ],
      ["pool", POOL, "a: 1\n\tb: 2\n", /settings.yaml: line \d has bad YAML/],
      ["hermes", "~/.hermes/config.yaml", "plugins: [\n", /config.yaml: line \d has bad YAML/],
    ];
    for (const [id, path, text, message] of cases) {
      using home = new Home().with(id, "opencode");
      home.write(path, text);
      const before = home.tree();
      assert.match(gapsIn(await home.install()), message);
      assert.equal(home.tree()[path.slice(1)], before[path.slice(1)]);
      assert.ok(home.exists("~/.config/opencode/plugins/nxthooks.ts"));
      assert.equal(gapsIn(await home.uninstall()), "");
      assert.deepEqual(home.tree(), before);
    }
  },
);

posixTest(
  "the user's own hooks, comments, tabs, CRLF, empty lists and non-ASCII text come back byte for byte",
  async () => {
    const own = JSON.stringify(
      { é: "世界 \u00e9", hooks: { PreToolUse: [theirGroup("mine")], Stop: [] } },
      null,
      "\t",
    );
    const cases = [
      ...[
        own.replaceAll("\n", "\r\n"),
        '{"a":"\\u00e9"}',
        "{ }",
        "\uFEFF{}",
        "{\n}\n",
        "",
        '{"hooks": {}}',
      ].map((
        text,
      ) => [CLAUDE, text]),
      ["~/.gemini/settings.json", '// top\n{\n  "a": 1 // why\n  /* last */\n}\n'],
      ["~/.config/muse/settings.json", '{"theme": "dark"}'],
      ["~/.cursor/hooks.json", '{\n    "hooks": {"stop": [{"command": "mine"}]}\n}'],
      [
        POOL,
        "# mine\r\nmodel:   'é'  # why\r\nhooks:\r\n  Stop:\r\n  - {command: mine, matcher: ''}\r\n\r\nlast: >\r\n  folded",
      ],
      [POOL, "\uFEFFhooks:\n"],
      ["~/.hermes/config.yaml", "model: x # why\nplugins:\n  enabled: []\n"],
      ["~/.hermes/config.yaml", "plugins:\n  enabled:\n  - other\n\n# end"],
      ["~/.codex/config.toml", '# mine\r\nmodel = "x"\r\n\r\n[tui]\r\nanimations = false # why'],
    ];
    for (const [path, text] of cases) {
      using home = new Home();
      home.write("~/.cursor/argv.json", "{}");
      home.write(path, text, 0o644);
      const before = home.tree();
      assert.equal(gapsIn(await home.install()), "", text);
      assert.notEqual(home.read(path), text);
      await home.uninstall();
      assert.deepEqual(home.tree(), before);
    }
  },
);

posixTest("what the user adds after install outlives uninstall", async () => {
  using home = new Home().with("claude-code");
  await home.install();
  const inOurGroup = { type: "command", command: "beside ours" };
  home.editJson(CLAUDE, (settings) => {
    settings.hooks.PreToolUse.push(theirGroup("later"));
    settings.hooks.Stop[0].hooks.push(inOurGroup);
    settings.model = "x";
  });
  assert.deepEqual((await home.install()).steps, []);
  await home.uninstall();
  const hooks = { PreToolUse: [theirGroup("later")], Stop: [{ hooks: [inOurGroup] }] };
  assert.deepEqual(home.json(CLAUDE), { hooks, model: "x" });
});

posixTest(
  "after the harness reorders keys and drops unknown ones, a second install adds nothing",
  async () => {
    using home = new Home().with("gemini", "pool");
    await home.install();
    const reversed = (_, value) =>
      value?.constructor === Object
        ? Object.fromEntries(Object.entries(value).filter(([key]) => key !== "name").reverse())
        : value;
    home.editJson(
      "~/.gemini/settings.json",
      (settings) => JSON.parse(JSON.stringify({ $version: 4, ...settings }, reversed)),
    );
    home.write(POOL, JSON.stringify((await import("yaml")).parse(home.read(POOL)), reversed));
    await home.assertSound();
    assert.deepEqual((await home.install()).steps, []);
    await home.uninstall();
    assert.deepEqual(home.json("~/.gemini/settings.json"), { $version: 4 });
  },
);

posixTest("one stanza deleted, narrowed, made async or doubled is named", async () => {
  const cases = [
    [({ hooks }) => void delete hooks.Stop, /settings.json: stop missing/],
    [
      ({ hooks }) => void Object.assign(hooks.PreToolUse[0], { matcher: "Read" }),
      /before_tool altered/,
    ],
    [
      ({ hooks }) => void Object.assign(hooks.PreToolUse[0].hooks[0], { async: true }),
      /before_tool altered/,
    ],
    [({ hooks }) => void hooks.PreToolUse.push(hooks.PreToolUse[0]), /before_tool altered/],
  ];
  for (const [change, message] of cases) {
    using home = new Home().with("claude-code");
    await home.install();
    const wired = home.json(CLAUDE);
    home.editJson(CLAUDE, change);
    assert.match(await home.gaps(), message);
    await home.install();
    assert.deepEqual(home.json(CLAUDE), wired);
  }
});

posixTest("wired but switched off: verify names the setting", async () => {
  const cases = [
    ["claude-code", CLAUDE, '{"disableAllHooks": true}', /switched off by disableAllHooks in/],
    [
      "codex",
      "~/.codex/config.toml",
      "[features]\nhooks = false\n",
      /switched off by features.hooks in/,
    ],
    [
      "gemini",
      "~/.gemini/settings.json",
      '{"hooksConfig": {"disabled": ["nxthooks"]}}',
      /hooksConfig.disabled/,
    ],
    ["claude-code", CLAUDE, '{"env": {"CLAUDE_CODE_SIMPLE": "1"}}', /env.CLAUDE_CODE_SIMPLE/],
    [
      "claude-code",
      ".claude/settings.json",
      '{"env": {"NXTHOOKS_POLICY": "off"}}',
      /env.NXTHOOKS_POLICY in .*project/,
    ],
    [
      "codex",
      ".codex/config.toml",
      "features.codex_hooks = false\n",
      /features.codex_hooks in .*project/,
    ],
    [
      "gemini",
      ".gemini/settings.json",
      '{"hooksConfig": {"enabled": false}}',
      /hooksConfig.enabled in .*project/,
    ],
    ["copilot", "~/.copilot/hooks/nxthooks.json", '{"disableAllHooks": true}', /disableAllHooks/],
    [
      "hermes",
      "~/.hermes/config.yaml",
      "plugins:\n  disabled: [nxthooks]\n",
      /plugins.disabled .* -> run `hermes/,
    ],
  ];
  for (const [id, path, text, message] of cases) {
    using home = new Home().with(id);
    home.write(path, text);
    assert.match(gapsIn(await home.install({ project: home.project })), message);
  }
});

posixTest("an entry that calls us without the marker stays, with a warning", async () => {
  using home = new Home();
  const hooks = {
    PreToolUse: [theirGroup("nxthooks dispatch --harness claude-code --out native before_tool")],
  };
  home.write(CLAUDE, JSON.stringify({ hooks }));
  assert.match(
    linesIn(await home.install()),
    /hooks.PreToolUse.0.hooks.0 calls nxthooks without our marker/,
  );
  await home.uninstall();
  assert.deepEqual(home.json(CLAUDE), { hooks });
});

posixTest("an absent harness gets no folder, and our leftovers are no sign of one", async () => {
  using home = new Home();
  await home.install();
  assert.deepEqual(
    Object.keys(home.tree()).filter((path) => !/^(\/\.local|\/\.config(\/nxt|$)|$)/.test(path)),
    [],
  );
  await home.install({ harnesses: HARNESS_IDS });
  const { harnesses } = await home.verify();
  assert.equal(harnesses.filter(({ wired }) => wired).length, HARNESS_IDS.length - 1);
  assert.deepEqual(harnesses.filter(({ present }) => present), []);
  await home.uninstall();
  assert.deepEqual(Object.keys(home.tree()), [""]);
});

posixTest("a generic program name is not enough", async () => {
  using home = new Home();
  for (const name of ["nova", "pool", "pi", "codex"]) home.write(`${home.bin}/${name}`, "", 0o755);
  const present = async () =>
    (await home.verify()).harnesses.filter((it) => it.present).map(({ local }) => local.harness.id);
  await home.install({ harnesses: ["nova", "pool", "pi"] });
  assert.deepEqual(await present(), ["codex"]);
  home.write("~/.compass/state.json", "{}");
  assert.deepEqual(await present(), ["codex", "nova"]);
});

posixTest(
  "a harness that came after install is a gap, and one that has gone is forgotten",
  async () => {
    using home = new Home().with("codex");
    await home.install();
    assert.match(await home.with("gemini").gaps(), /^gemini: not wired/);
    remove(home.path("~/.codex"));
    await home.install();
    await home.assertSound();
    assert.ok(!home.exists("~/.codex"));
  },
);

posixTest(
  "a harness's own root variable is followed, and each profile stays wired until uninstall",
  async () => {
    using home = new Home().withEveryKind();
    const before = home.tree();
    await home.install();
    const variables = [
      "CLAUDE_CONFIG_DIR",
      "CODEX_HOME",
      "HERMES_HOME",
      "PI_CODING_AGENT_DIR",
      "COPILOT_HOME",
    ];
    for (const name of variables) home.env[name] = home.path(`~/${name}`);
    await home.install({ harnesses: ["claude-code", "codex", "hermes", "pi", "copilot"] });
    for (const name of variables) {
      assert.ok(home.exists(`~/${name}`), name);
      delete home.env[name];
    }
    for (const { path } of KINDS) assert.ok(home.exists(path), path);
    await home.assertSound();
    await home.uninstall();
    assert.deepEqual(home.tree(), before);
  },
);

posixTest(
  "Droid: each event goes where it is read, and no list of the user's is hidden",
  async () => {
    using home = new Home();
    const [settings, hooks] = ["~/.factory/settings.json", "~/.factory/hooks.json"];
    home.write(settings, JSON.stringify({ hooks: { PreToolUse: [theirGroup("in settings")] } }));
    home.write(hooks, JSON.stringify({ Stop: [theirGroup("in hooks")] }));
    const before = home.tree();
    await home.install();
    assert.deepEqual(Object.keys(home.json(hooks)), ["Stop"]);
    assert.deepEqual([home.json(hooks).Stop.length, home.json(settings).hooks.PreToolUse.length], [
      2,
      2,
    ]);
    assert.equal(home.json(settings).hooks.Stop, undefined);
    const wired = home.read(hooks);

    home.editJson(hooks, (lists) => {
      lists.PreToolUse = [theirGroup("hides ours")];
    });
    assert.match(await home.gaps(), /hooks.json: before_tool missing/);
    await home.install();
    assert.deepEqual([
      home.json(hooks).PreToolUse.length,
      home.json(settings).hooks.PreToolUse.length,
    ], [2, 1]);
    home.write(hooks, wired);
    await home.uninstall();
    assert.deepEqual(home.tree(), before);
  },
);

posixTest("an event of one harness is wired once a hook asks for it", async () => {
  using home = new Home().with("claude-code", "codex");
  await home.install();
  home.hook("setup", { events: ["claude-code:Setup"], script: "true" });
  assert.match(await home.gaps(), /^claude-code: .*claude-code:Setup missing[^\n]*$/);
  await home.install();
  assert.match(
    home.json(CLAUDE).hooks.Setup[0].hooks[0].command,
    /cc-dispatch.sh claude-code:Setup$/,
  );
});
