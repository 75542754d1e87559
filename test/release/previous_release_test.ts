// What the previous release stored, and what its manual taught, work under this one.
// That release is built from the repository's history, and really run.
import assert from "node:assert/strict";
import { run } from "../../build/project.ts";
import { listDirectory, readText, remove } from "../../src/system/files.ts";
import { CODEX_CONFIG, CODEX_HOOKS, trusted } from "../install/codex.ts";
import { bash, PROGRAM, REPOSITORY, Sandbox, write } from "../support/sandbox.ts";
import { callWired, SETTINGS, succeeds } from "./wired.ts";

const PREVIOUS = "0e7e050";
const TOML_BLOCK = /^```toml\n([^]*?)^```/gm;
/** Tables of TOML files that are neither a manifest nor config.toml. */
const OTHER_FILES = /^\[(\[pattern|component|packs)/m;

async function buildPrevious(box: Sandbox) {
  const folder = `${box.root}/previous`;
  Deno.mkdirSync(folder);
  await run(["git", "archive", "--output", `${folder}.tar`, PREVIOUS]);
  await run(["tar", "-xf", `${folder}.tar`, "-C", folder]);
  await run([Deno.execPath(), "task", "--quiet", "build"], { cwd: folder });
  return folder;
}

const OWN_SETTINGS = JSON.stringify({
  model: "opus",
  hooks: {
    PreToolUse: [{
      matcher: "Bash",
      hooks: [{
        type: "command",
        command: "! grep -q imported || { echo Imported. >&2; exit 2; }",
      }],
    }],
  },
});

/** A week with the previous release: two harnesses, an import, trust, a switch and a call. */
async function useFor(box: Sandbox, old: string[]) {
  box.write(SETTINGS, OWN_SETTINGS);
  box.write(CODEX_CONFIG, 'model = "gpt-5.5"\n');
  box.write("notes.txt", "first\n");
  box.write(".nxt/hooks.d/guard.sh", "echo Frozen. >&2; exit 2\n");
  box.write(
    ".nxt/hooks.d/team.toml",
    '[[hook]]\nname = "team"\nevents = ["before_tool"]\npaths = ["db/**"]\nsource = "guard.sh"\n',
  );
  await succeeds(box, ["git", "init", "-q"]);
  box.hook("paused", { commands: ["paused"], block: "Paused." });
  box.config("# Mine.\n[snapshots]\nkeep_days = 30\n");
  const commands = ["install --approve", "import --yes", "trust --yes", "disable paused"];
  for (const line of commands) await succeeds(box, [...old, ...line.split(" ")]);

  const call = { ...bash("./generate"), tool_use_id: "old-call" };
  await callWired(box, call);
  box.write("notes.txt", "second\n");
  box.write("made.txt", "new\n");
  await callWired(box, call, "PostToolUse");
  await callWired(box, write(box.path("db/1.sql")));
}

const reasonOf = async (box, call) => (await callWired(box, call)).permissionDecisionReason;

Deno.test("the previous release's state and examples work under this one", async (t) => {
  using box = new Sandbox();
  const previous = await buildPrevious(box);
  await useFor(box, [...PROGRAM.slice(0, -1), `${previous}/dist/bundle/main.js`]);
  const nxthooks = (...args) => succeeds(box, [...PROGRAM, ...args]);

  await t.step("an upgrade changes no settings, so Codex keeps its trust", async () => {
    const files = () => [SETTINGS, CODEX_HOOKS, CODEX_CONFIG].map((file) => box.read(file));
    const before = files();
    await nxthooks("install");
    assert.deepEqual(files(), before);
    assert.equal((await trusted(box, "PreToolUse")).length, 1);
    await nxthooks("verify");
    assert.match((await callWired(box, bash("terraform destroy"))).permissionDecision, /ask/);
  });

  await t.step("the journal is read", async () => {
    assert.match(await nxthooks("log", "--blocked"), /Write +block.*team: block/);
    assert.match(await nxthooks("stats"), /^team +1 +1 /m);
  });

  await t.step("a snapshot is undone", async () => {
    await nxthooks("undo", "--yes");
    assert.deepEqual([box.read("notes.txt"), box.exists("made.txt")], ["first\n", false]);
  });

  await t.step("trust, the import and the config hold", async () => {
    assert.equal(await reasonOf(box, write(box.path("db/1.sql"))), "Frozen.");
    assert.equal(await reasonOf(box, bash("echo imported")), "Imported.");
    assert.deepEqual(await callWired(box, bash("echo paused")), {});
    assert.doesNotMatch(await nxthooks("list"), /nxthooks trust/);
  });

  await t.step("the import and the install are taken back, to the byte", async () => {
    await nxthooks("import", "--undo", "--yes");
    await nxthooks("uninstall");
    assert.equal(box.read(SETTINGS), OWN_SETTINGS);
    assert.equal(box.read(CODEX_CONFIG), 'model = "gpt-5.5"\n');
  });

  await t.step("every manifest and config in its manual loads", async () => {
    const pages = listDirectory(`${previous}/docs`).filter(({ name }) => name.endsWith(".md"));
    const manual = pages.map(({ name }) => readText(`${previous}/docs/${name}`)).join("\n");
    const blocks = [...manual.matchAll(TOML_BLOCK)].map(([, block]) => block)
      .filter((block) => !OTHER_FILES.test(block));
    assert(blocks.length >= 6);
    for (const block of blocks) {
      using fresh = new Sandbox();
      if (block.includes("[[hook]]")) fresh.write(`${fresh.hooksDirectory}/a.toml`, block);
      else fresh.config(block);
      const { problems } = JSON.parse((await fresh.run(["list", "--json"])).stdout);
      assert.deepEqual(problems.filter(({ severity }) => severity === "error"), [], block);
    }
  });

  await t.step("its examples pass its own tests, on this program", async () => {
    remove(`${previous}/dist/bundle`);
    Deno.symlinkSync(`${REPOSITORY}/dist/bundle`, `${previous}/dist/bundle`);
    // Two differences are meant: `safety` asks before .env is read, and `check` suggests `runs`.
    const file = `${previous}/test/e2e/examples_test.ts`;
    const adapted = readText(file)
      .replace("new Sandbox();", `$& await box.run(["disable", "safety"]);`)
      .replace(".problems", `$&.filter(({ message }) => !message.includes("Write runs ="))`);
    box.write(file, adapted);
    const test = ["test", "-A", "--no-check", file];
    assert.match(
      await run([Deno.execPath(), ...test], { cwd: previous }),
      /\d+ passed \| 0 failed/,
    );
  });
});
