// A home as release 0.2.1 of the Python NxtHooks leaves it, built from a description of its
// formats. test/live/takeover_test.ts takes over from the real release 0.1.0.
import { sha256 } from "../../src/system/hash.ts";

const EVENTS = {
  SessionStart: "session_start",
  UserPromptSubmit: "prompt_submit",
  PreToolUse: "before_tool",
  PostToolUse: "after_tool",
  Stop: "stop",
  SessionEnd: "session_end",
};

const marker = async (payload) => `hooks/0.2.1/${(await sha256(payload)).slice(0, 12)}`;

/** Adds its groups to the settings files that `home` already has. */
export async function installPython(home, root = home.runtimeRoot) {
  const runner = `${root}/lib/run_nxthooks.py`;
  const records = [];
  const record = (keys) =>
    records.push({ op: "wire", component: "hooks", version: "0.2.1", runtime: runner, ...keys });

  async function wire(harness, path, script, native, { matcher, ...keys }) {
    const payload = `sh "${root}/bin/${script}" ${EVENTS[native]}`;
    const command = `NXT=${await marker(payload)} ${payload}`;
    home.editJson(path, (settings) => {
      settings.hooks ??= {};
      settings.hooks[native] ??= [];
      const at = settings.hooks[native].push({
        matcher,
        hooks: [{ type: "command", command, ...keys }],
      });
      const slot = `/hooks/${native}/${at - 1}/hooks/0`;
      record({
        harness,
        form: "env-prefix",
        file: home.path(path),
        slot,
        runtime: `${root}/bin/${script}`,
      });
    });
  }
  for (const native of ["PreToolUse", "PostToolUse"]) {
    for (const matcher of ["Edit", "MultiEdit", "NotebookEdit", "Write"]) {
      await wire("claude-code", "~/.claude/settings.json", "cc-dispatch.sh", native, {
        matcher,
        statusMessage: "",
      });
    }
  }
  for (const native of Object.keys(EVENTS)) {
    const keys = native === "SessionEnd"
      ? { timeout: 3 }
      : { timeout: 30, statusMessage: "Running NxtHooks guards..." };
    await wire("codex", "~/.codex/hooks.json", "codex-dispatch.sh", native, keys);
  }

  const plugin = home.write(
    "~/.config/opencode/plugins/nxthooks.ts",
    `// nxt:${await marker("old\n")}\nold\n`,
  );
  record({ harness: "opencode", form: "comment-line", file: plugin, slot: plugin });
  const folders = {
    pi: ["~/.pi/agent/extensions", "index.ts"],
    hermes: ["~/.hermes/plugins", "__init__.py"],
  };
  for (const [harness, [parent, name]] of Object.entries(folders)) {
    const slot = home.path(`${parent}/nxthooks`);
    for (const file of [name, "VERSION"]) home.write(`${slot}/${file}`, "old\n");
    const tree = await sha256(
      ["VERSION", await sha256("old\n"), name, await sha256("old\n")].join("\n"),
    );
    const file = home.write(
      `${slot}/.nxt-managed`,
      `nxt:${await marker(tree)}\nsource=${tree}\nruntime=${runner}\n`,
    );
    record({ harness, form: "marker-file", file, slot });
  }

  const library = ["__init__.py", "adapters/nlm-session-start.py"];
  const files = [
    "PYTHON",
    "VERSION",
    "bin/cc-dispatch.sh",
    "bin/codex-dispatch.sh",
    "lib/run_nxthooks.py",
  ];
  for (const name of files) {
    home.write(`${root}/${name}`, name === "VERSION" ? "0.2.1\n" : "old\n", 0o755);
  }
  for (const name of [...library, "__pycache__/x.pyc"]) {
    home.write(`${root}/lib/.nxthooks-0.2.1-0a1b2c3d/${name}`, "");
  }
  Deno.symlinkSync(".nxthooks-0.2.1-0a1b2c3d", `${root}/lib/nxthooks`);
  const inventory = {
    version: 1,
    files: [...files, ...library.map((name) => `lib/nxthooks/${name}`)],
  };
  home.write(`${root}/.nxthooks-runtime.json`, JSON.stringify(inventory));
  for (
    const script of [
      "share/nxt/grep/bin/nxtgrep-hook.py",
      "state/nxt/git/snapshots/bin/snapshot-save-hook.py",
    ]
  ) {
    home.write(`~/.local/${script}`, "shim\n");
    const owned = JSON.stringify({ sha256: await sha256("shim\n") });
    home.write(`~/.local/${script.replace(/[^/]+$/, ".$&.nxtos-owned.json")}`, owned);
  }
  home.write("~/.local/share/nxt/os/plugins/nxthooks/plugin.yaml", "id: nxthooks\n");
  home.write(
    "~/.local/state/nxt/projections.jsonl",
    records.map((line) => `${JSON.stringify(line)}\n`).join(""),
  );
  home.write("~/.claude/settings.json.nxt.lock", "");
  home.config(
    '[meta]\nversion = 1\n[install]\nroot = "~/.local/share/nxt/hooks"\n[harnesses]\nclaude-code = true\n',
  );
  const made = [
    ".local",
    ".local/share",
    ".local/state",
    ".config/opencode/plugins",
    ".pi/agent/extensions",
    ".hermes/plugins",
  ];
  home.write(
    "~/.config/nxt/hooks/created-paths",
    made.map((path) => `${home.home}/${path}\n`).join(""),
  );
}
