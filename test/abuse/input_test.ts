// Payloads, patterns and output that are too large, too deep or too slow. The built-ins stay on, as
// they are by default.
import assert from "node:assert/strict";
import { bash, Sandbox, write } from "../support/sandbox.ts";
import { effectOf, posix } from "./support.ts";

const MIB = 1024 * 1024;

Deno.test(
  "a payload just inside the limit is judged, and one past it is refused",
  posix,
  async () => {
    using box = new Sandbox();
    box.hook("guard", { paths: ["big.txt"], block: "not that file", order: -1000 });
    const writing = (size: number) =>
      effectOf(box, write("big.txt", "x".repeat(size)), { mostMb: 600 });
    assert.equal((await writing(64 * MIB - 1000)).block, "not that file");
    assert.match((await writing(64 * MIB)).block, /larger than 64 MiB/);
  },
);

Deno.test("deep nesting gets past no guard", posix, async () => {
  using box = new Sandbox();
  box.hook("guard", { script: "exit 2" });
  const deep = "[".repeat(200_000) + "]".repeat(200_000);
  const payload = `{"cwd":${
    JSON.stringify(box.project)
  },"tool_name":"mcp__a__b","tool_input":{"a":${deep}}}`;
  assert.match((await effectOf(box, payload)).block, /^\[guard\] blocked/);
  box.hook("guard", { script: `echo '{"updatedInput":{"a":[]}}'` });
  assert.match((await effectOf(box, payload)).block, /could not judge/);
});

Deno.test(
  "millions of values are refused unparsed, and the same marks inside a text are not",
  posix,
  async () => {
    using box = new Sandbox();
    box.hook("guard", { paths: ["a.json"], block: "no", order: -1000 });
    const crowd = '{},"\\\\",'.repeat(MIB);
    assert.match(
      (await effectOf(box, `{"tool_name":"Task","tool_input":{"a":[${crowd}0]}}`)).block,
      /a million values/,
    );
    assert.equal((await effectOf(box, write("a.json", crowd))).block, "no");
  },
);

const SHELL_COMMANDS = {
  "nested subshells": `${"( ".repeat(300_000)}rm .env`,
  "nested substitutions": `rm .env ${'"$(a '.repeat(10_000)}`,
  "nested evals": `${"eval ".repeat(20_000)}; rm .env`,
  "changes of directory": `${"cd aaaaaaaa; ".repeat(20_000)}rm $HOME/../project/.env`,
  "deep folders": `${"cd a; ".repeat(2000)}rm $HOME/../project/.env`,
  "millions of commands": `${"a;".repeat(4 * MIB)}rm .env`,
};

Deno.test("a shell command of any shape is read or refused", posix, async () => {
  using box = new Sandbox();
  box.hook("guard", { paths: ["**/.env"], block: "no", order: -1000 });
  for (const [name, command] of Object.entries(SHELL_COMMANDS)) {
    const { block } = await effectOf(box, bash(command)).catch((cause) =>
      Promise.reject(new Error(name, { cause }))
    );
    assert.match(
      block ?? "",
      /millions|evals/.test(name) ? /more than \d+ words/ : /^no$/,
      name,
    );
  }
  assert.equal((await effectOf(box, write(`${"a/".repeat(200_000)}.env`))).block, "no");
});

Deno.test(
  "a pattern that backtracks for ever is answered, or cuts its guard short",
  posix,
  async () => {
    using box = new Sandbox();
    const many = "a".repeat(200);
    box.hook("guard", { commands: ["^(a+)+$"], block: "no" });
    assert.deepEqual(await effectOf(box, bash(`${many}!`)), {});
    const slow = [
      [{ commands: ["^(?=a)(a+)+$"] }, bash(`${many}!`)],
      [{ paths: [`${"*a".repeat(20)}b`] }, write(many)],
      [{ matchers: [`${"*a".repeat(20)}b`] }, { tool_name: many }],
    ];
    for (const [keys, call] of slow) {
      box.hook("guard", { ...keys, block: "no" });
      assert.match((await effectOf(box, call)).block, /^\[guard\].*a pattern ran for more than/);
    }
  },
);

Deno.test(
  "endless or tricky output ends in a failure, with no timeout to help",
  posix,
  async () => {
    using box = new Sandbox();
    for (const script of ["yes ''", "yes '{'", "yes '{\"a\":[' | head -c 5000000", "yes >&2"]) {
      box.hook("guard", { script, fail: "closed", timeout_ms: 0 });
      assert.match((await effectOf(box, bash("ls"))).block, /printed more than 1 MiB/, script);
    }
  },
);
