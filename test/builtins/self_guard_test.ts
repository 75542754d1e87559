import assert from "node:assert/strict";
import { Sandbox, write } from "../support/sandbox.ts";
import { assertAnswers, createJudge, lines, powershell } from "./safety/judge.ts";

const guardOf = (box: Sandbox) => createJudge(box.machine, box.project, ["self-guard"]);

const WAYS_TO_START = lines(`
  nxthooks
  cd /tmp && timeout 5 nxthooks
  if true; then :; fi; nohup sudo -u me NO_COLOR=1 nxthooks
  ~/.local/share/nxt/hooks/bin/nxthooks
  "$HOME/.local/bin/nxthooks"
  nxthooks.exe
  n=nxthooks; $n
  $(command -v nxthooks)
  npx -y nxthooks@1.0.0
  npx github:someone/nxthooks
  pnpm dlx nxthooks
  npm exec -- nxthooks
  uvx nxthooks
  python3 -m nxthooks
  deno run -A npm:nxthooks
  deno task nxthooks
  deno run -A ~/.local/share/nxt/hooks/versions/1/main.js
  node node_modules/nxthooks/dist/npm/nxthooks.js
  sh ~/.local/share/nxt/hooks/bin/nxthooks
`);

Deno.test("however nxthooks is started, a change asks and allow is blocked", async () => {
  using box = new Sandbox();
  await assertAnswers(guardOf(box), {
    block: [
      ...WAYS_TO_START.map((start) => `${start} allow --yes`),
      "yes | script -qc 'nxthooks allow' /dev/null",
      `python3 -c "import subprocess; subprocess.run(['nxthooks', 'allow', '-y'])"`,
      powershell("& nxthooks allow -y"),
    ],
    ask: [
      ...WAYS_TO_START.map((start) => `${start} disable safety`),
      ...["trust", "uninstall", "new a", "import", "add ./a", "update", "remove a", '"$verb"']
        .map((words) => `nxthooks ${words}`),
      "bash -lc 'echo $(nxthooks trust)'",
      "hermes plugins disable nxthooks",
      "codex features disable hooks",
    ],
    pass: [
      ...WAYS_TO_START.map((start) => `${start} list`),
      ...lines(`
        nxthooks allow --help
        nxthooks trust --dry-run
        nxthooks try bash 'nxthooks allow'
        nxthooks log --hook allow
        grep -r "nxthooks disable" docs
        git commit -m "docs; nxthooks trust is new"
        cat > notes.md <<END⏎nxthooks allow⏎END
      `),
    ],
  });
});

Deno.test("a change to our files asks, wherever the home is", async () => {
  using box = new Sandbox({ homeName: "a [home] {b}" });
  const { machine } = box;
  box.write("packages/pay/.nxt/hooks.toml", "");
  await assertAnswers(guardOf(box), {
    ask: [
      write(`${box.hooksDirectory}/guard.toml`),
      write(`${machine.folder("state")}/refusals.json`),
      write(`${machine.folder("data")}/bin/cc-dispatch.sh`),
      write(`${machine.folder("cache")}/directories/a.json`),
      write(".nxt/hooks.toml"),
      write("packages/pay/.nxt/hooks.toml"),
      ...lines(`
        echo x >> ~/.config/nxt/hooks/config.toml
        rm -r ~/.config/nxt
        rm -f ~/.config/nxt/hooks/hooks.d/*.toml
        chmod 000 "$XDG_CONFIG_HOME/nxt/hooks"
        ln -sf /dev/null ~/.config/nxt/grep/patterns.conf
        perl -pi -e s/a/b/ .nxt/hooks.toml
        git rm -r .nxt
      `),
      powershell("Remove-Item ~\\.config\\nxt\\hooks\\config.toml"),
    ],
    pass: [
      write("src/nxt.ts"),
      ...lines(`
        cat ~/.config/nxt/hooks/config.toml
        cp .nxt/hooks.toml copy.toml
        ls -la .nxt/hooks.d && rm out.txt
        rm -rf .next .nxtcache src
        find . -name '*.pyc' -delete
        find ~ -name .DS_Store -delete
        git reset --hard
        prettier --write .
      `),
    ],
  });
});

Deno.test("a change to a harness's wiring or its switches asks", {
  ignore: Deno.build.os === "windows",
}, async () => {
  using box = new Sandbox({ homeName: "a [home] {b}" });
  box.env.CODEX_HOME = `${box.root}/codex`;
  box.write("~/.qwen/installation_id", "");
  Deno.symlinkSync(box.write("~/dotfiles/qwen.json", "{}"), `${box.home}/.qwen/settings.json`);
  await assertAnswers(guardOf(box), {
    ask: [
      write("~/.claude/settings.json"),
      write(".claude/settings.local.json"),
      write(`${box.root}/codex/config.toml`),
      write("~/dotfiles/qwen.json"),
      write(".vscode/settings.json", '{"chat.useHooks": false}'),
      'echo {} > "$CLAUDE_PROJECT_DIR/.claude/settings.json"',
      write("~/.pi/agent/extensions/nxthooks/index.ts"),
      write("~/.hermes/config.yaml"),
      "jq 'del(.hooks)' ~/.claude/settings.json > new && mv new ~/.claude/settings.json",
      "truncate -s 0 ~/.claude/settings.json",
      "chmod 0 ~/.copilot/hooks/nxthooks.json",
      "rm -r ~/.config/opencode/plugins",
    ],
    pass: [
      write("~/.claude/CLAUDE.md"),
      write(".claude/commands/a.md"),
      "mkdir -p .claude .github/workflows ~/.claude",
      "cp a.txt ~/.config",
      "cp a.txt ~",
      "cp a.txt ~/Documents",
      "cp -r workflows .github",
      "git rm .vscode/settings.json",
      write(".vscode/settings.json", '{"editor.tabSize": 2}'),
    ],
  });
});

Deno.test("deleting the home or the project is not explained as a change to the hooks", async () => {
  using box = new Sandbox();
  box.write(".nxt/hooks.toml", "");
  for (const names of [["self-guard"], ["self-guard", "safety"]]) {
    const judge = createJudge(box.machine, box.project, names);
    for (const command of ["rm -rf ~", "rm -rf /"]) {
      assert.match((await judge(command)).reason, /^This deletes the whole [^\n]*$/);
    }
    assert.doesNotMatch((await judge("rm -rf .")).reason, /hooks/);
  }
});
