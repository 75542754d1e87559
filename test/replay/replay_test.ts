// Transcripts in the shapes that the real harnesses write. test/live/replay_test.ts has real ones.
import assert from "node:assert/strict";
import { zstdCompressSync } from "node:zlib";
import { posix } from "../dispatch/support.ts";
import { Sandbox } from "../support/sandbox.ts";
import { claudeCall, codexCall, codexLine, codexStart, lines } from "./transcripts.ts";

const CLAUDE = "~/.claude/projects/p";
const CODEX = "~/.codex/sessions/2027/01/04";

function withRules() {
  const box = new Sandbox();
  box.hook("deploys", { commands: ["deploy"], ask: "Not alone.", policy: "shadow" });
  box.hook("db", { paths: ["db/**"], block: "No." });
  box.hook("script", { script: 'touch ~/ran; ! grep -q "make" || exit 2' });
  Deno.mkdirSync(box.path(".git"));
  return box;
}

async function replayed(box, ...flags) {
  const { code, stdout, stderr } = await box.run(["replay", "--json", ...flags]);
  assert.equal(code, 0, stderr);
  const found = JSON.parse(stdout);
  const stopping = found.rules.filter(({ stopped }) => stopped > 0);
  return { ...found, stops: Object.fromEntries(stopping.map((it) => [it.hook, it.stopped])) };
}

Deno.test("replay counts each call once, masks its samples, and runs and keeps nothing", async () => {
  using box = withRules();
  const token = ["ghp", "R8kq2Vx7LmZp4Tn9Wc3Hd6Yb1Fs5Gj0AeUi7"].join("_");
  const calls = [
    claudeCall(box.project, "Bash", { command: `touch made; make deploy T=${token} \x1b[2J` }),
    claudeCall(box.project, "Write", { file_path: box.path("db/1.sql"), content: "x" }),
    claudeCall(box.project, "Bash", { command: "make test" }),
  ];
  box.write(`${CLAUDE}/a.jsonl`, lines(...calls));
  box.write(`${CLAUDE}/resumed.jsonl`, `\ufeff${lines(...calls).replaceAll("\n", "\r\n")}`);
  const inSubagent = claudeCall(box.project, "Bash", { command: "./deploy" });
  box.write(`${CLAUDE}/a/subagents/b.jsonl`, `not json\n\n${lines(inSubagent)}{"type":"assis`);

  const { calls: count, stops, unreadable_lines } = await replayed(box);
  assert.deepEqual([count, stops, unreadable_lines], [4, { deploys: 2, db: 1 }, 2]);
  const { stdout } = await box.run(["replay"]);
  assert.match(stdout, /make deploy T=\S+.*\\u001b\[2J\n/);
  assert.match(stdout, /3 of 4 calls in 3 transcripts would have been stopped/);
  assert(!stdout.includes(token.slice(8)));
  const left = ["made", "~/ran", box.machine.folder("state"), box.machine.folder("cache")];
  assert.deepEqual(left.filter((path) => box.exists(path)), []);

  assert.deepEqual((await replayed(box, "--hook", "script")).stops, { script: 2 });
  assert.match((await box.run(["replay", "--hook", "scrpt"])).stderr, /Did you mean "script"/);
});

Deno.test("replay follows links to folders, and reads each once", posix, async () => {
  using box = withRules();
  const call = () => claudeCall(box.project, "Bash", { command: "./deploy" });
  box.write(`${CLAUDE}/a.jsonl`, lines(call()));
  box.write("~/archive/b.jsonl", lines(call()));
  for (const [name, target] of [["far", "~/archive"], ["twin", CLAUDE], ["up", `${CLAUDE}/..`]]) {
    Deno.symlinkSync(box.path(target), box.path(`${CLAUDE}/${name}`));
  }
  const { transcripts, stops } = await replayed(box);
  assert.deepEqual([transcripts, stops], [2, { deploys: 2 }]);
});

Deno.test("replay reads Codex's direct and scripted calls, compressed or not", async () => {
  using box = withRules();
  const ran = (id, item) =>
    codexLine("event_msg", { type: "item_completed", item: { id, ...item } });
  const shell = (text) => ({
    type: "CommandExecution",
    command: ["/bin/bash", "-lc", text],
    cwd: `file://${box.path("db")}`,
  });
  const direct = codexCall("exec_command", { cmd: "echo x > 1.sql", workdir: "db" });
  box.write(
    `${CODEX}/rollout-a.jsonl`,
    lines(
      codexStart(box.project),
      direct,
      ran(direct.payload.call_id, shell("echo x > 1.sql")),
      codexCall("exec", "await tools.exec_command({cmd: 'echo y > 2.sql'})"),
      ran("exec-1", shell("echo y > 2.sql")),
      ran("exec-2", {
        type: "FileChange",
        changes: { [box.path("db/3.sql")]: { type: "delete" } },
      }),
    ),
  );
  const patch = "*** Begin Patch\n*** Add File: db/4.sql\n+x\n*** End Patch\n";
  const old = lines(
    codexStart(box.project),
    codexCall("apply_patch", patch),
    codexCall("shell", { command: ["make", "deploy"] }),
  );
  box.write("~/.codex/archived_sessions/rollout-b.jsonl.zst", zstdCompressSync(old));
  box.write(`${CODEX}/rollout-broken.jsonl.zst`, "not compressed");
  const { calls, stops, unreadable_lines } = await replayed(box);
  assert.deepEqual([calls, stops, unreadable_lines], [5, { db: 4, deploys: 1 }, 1]);
});

Deno.test("--since and --here narrow the calls, and a line past the limit is counted", async () => {
  using box = withRules();
  const deploy = { command: "make deploy" };
  const lastYear = new Date(Date.now() - 365 * 86_400_000).toISOString();
  box.write(
    `${CLAUDE}/a.jsonl`,
    lines(
      { ...claudeCall(box.project, "Bash", deploy), timestamp: lastYear },
      claudeCall(box.project, "Write", { file_path: "big", content: "x".repeat(9e6) }),
      claudeCall(box.path("src"), "Bash", deploy),
      claudeCall(`${box.root}/gone`, "Bash", deploy),
    ),
  );
  const { calls, unreadable_lines } = await replayed(box);
  assert.deepEqual([calls, unreadable_lines], [3, 1]);
  assert.equal((await replayed(box, "--since", "30d")).calls, 2);
  assert.equal((await replayed(box, "--since", "30d", "--here")).calls, 1);
});

Deno.test("a session's project is where it began, not where its first call ran", async () => {
  using box = withRules();
  Deno.removeSync(box.path(".git"));
  const call = codexCall("exec_command", { cmd: "echo x > 1.sql", workdir: "db" });
  box.write(`${CODEX}/rollout-a.jsonl`, lines(codexStart(box.project), call));
  assert.deepEqual((await replayed(box)).stops, { db: 1 });
});
