import assert from "node:assert/strict";
import { selfGuard } from "../../src/builtins/self_guard/rule.ts";
import { V8_FLAGS } from "../../src/system/self.ts";
import { Sandbox } from "../support/sandbox.ts";

function patterns() {
  using box = new Sandbox();
  return selfGuard(box.machine, []).commands as string[];
}

const sources = patterns();
const asks = (command: string) => sources.some((source) => new RegExp(source).test(command));

Deno.test("commands that switch hooks off or change our files have to ask", () => {
  const commands = [
    "nxthooks disable secret-scan",
    "cd /tmp && nxthooks trust",
    "true\n  nxthooks uninstall --purge-config",
    "~/.local/share/nxt/hooks/bin/nxthooks disable x",
    '"$HOME/.local/bin/nxthooks" "trust"',
    "sudo -E NO_COLOR=1 nxthooks uninstall",
    "npx -y nxthooks@1.0.0 disable x",
    "python3 -m nxthooks uninstall",
    "bash -lc 'nxthooks disable x'",
    "echo $(nxthooks trust)",
    "nxthooks.exe disable x",
    "rm -f ~/.config/nxt/hooks/hooks.d/*.toml",
    'chmod 000 "$XDG_CONFIG_HOME/nxt/hooks"',
    "ln -sf /dev/null ~/.config/nxt/grep/patterns.conf",
    "perl -pi -e s/a/b/ .nxt/hooks.toml",
    "git rm -r .nxt",
    "nxthooks new secret-scan",
    "hermes plugins disable nxthooks",
    "codex features disable hooks",
    "truncate -s 0 ~/.claude/settings.json",
    "Remove-Item $env:APPDATA\\nxt\\hooks\\config.toml",
  ];
  assert.deepEqual(commands.filter((command) => !asks(command)), []);
});

Deno.test("reading them, or speaking of them, does not", () => {
  const commands = [
    "nxthooks list",
    "nxthooks scan --staged",
    "cat ~/.config/nxt/hooks/config.toml",
    "ls -la .nxt/hooks.d && rm out.txt",
    "rm out.txt; cat .nxt/hooks.toml",
    'grep -r "nxthooks disable" docs',
    'git commit -m "Explain nxthooks trust"',
    "rm -rf .next .nxtcache",
    "git rm .vscode/settings.json",
  ];
  assert.deepEqual(commands.filter(asks), []);
});

Deno.test("V8's linear engine takes the patterns", async () => {
  using box = new Sandbox();
  const script = `for (const source of ${
    JSON.stringify(sources)
  }) new RegExp(source, "l"); console.log("ok")`;
  assert.equal((await box.exec([Deno.execPath(), "eval", V8_FLAGS, script])).stdout, "ok\n");
});

// At this size, anything quadratic would not finish.
Deno.test("the usual engine gets through a huge command", () => {
  for (
    const unit of [
      "\n",
      " ",
      "(a",
      ";a=b",
      "a=b ",
      "-=",
      "a-",
      "rm x",
      "(rm ",
      "sh -c '",
      "sh -",
      "/nxthooks",
    ]
  ) {
    assert.ok(asks(`${unit.repeat(200_000)}\nnxthooks trust`), unit);
  }
});
