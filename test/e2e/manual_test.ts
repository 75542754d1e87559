import assert from "node:assert/strict";
import { dirname, relative, resolve } from "pathe";
import { generatedFiles } from "../../build/docs/pages.ts";
import { quoteForShell } from "../../src/core/quote.ts";
import { filesBelow } from "../../src/install/runtime.ts";
import { readText, stat } from "../../src/system/files.ts";
import { succeeds } from "../release/wired.ts";
import { POSIX_ONLY } from "../support/plugins.ts";
import { bash, REPOSITORY, Sandbox } from "../support/sandbox.ts";

const pathsBelow = (folder: string) => filesBelow(folder).map((name) => `${folder}/${name}`);

const PAGES = [
  `${REPOSITORY}/README.md`,
  `${REPOSITORY}/CHANGELOG.md`,
  ...pathsBelow(`${REPOSITORY}/docs`).filter((file) => file.endsWith(".md")),
];

function blocksOf(page: string, language: string) {
  const fenced = new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, "gm");
  return [...readText(resolve(REPOSITORY, page))!.matchAll(fenced)].map(([, block]) => block);
}

/** Lets the Deno that runs this test, with its packages, stand in for the one that npx fetches. */
function fakeNpx(box: Sandbox) {
  const info = new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync();
  const { denoDir } = JSON.parse(new TextDecoder().decode(info.stdout));
  const deno = `DENO_DIR=${quoteForShell(denoDir)} exec ${quoteForShell(Deno.execPath())}`;
  box.write(`${box.bin}/npx`, `#!/bin/sh\nshift 2\n${deno} "$@"\n`, 0o755);
}

Deno.test("the README's first minute goes as it is printed", POSIX_ONLY, async () => {
  using box = new Sandbox();
  const [commands, rule] = blocksOf("README.md", "sh");
  const [question, refusal] = blocksOf("README.md", "text");
  const [, undo, undone] = /^\$ (.*)\n([^]*)/.exec(blocksOf("README.md", "console")[0])!;
  const env = { PATH: `${box.home}/.local/bin:${box.env.PATH}` };
  const sh = (script: string, options = {}) =>
    succeeds(box, ["sh", "-ec", script], { env, ...options });
  /** Plays Claude Code: sends a shell call to the entry that `install` wrote. */
  async function agent(event: string, command: string) {
    const [entry] = JSON.parse(box.read("~/.claude/settings.json")!).hooks[event][0].hooks;
    const ids = { session_id: "7f3a9c21", tool_use_id: command, hook_event_name: event };
    const stdin = JSON.stringify({ cwd: box.project, ...ids, ...bash(command) });
    return JSON.parse(await sh(entry.command, { stdin }) || "{}").hookSpecificOutput;
  }

  fakeNpx(box);
  box.write("~/.claude/settings.json", "{}\n");
  await sh(commands.split("\n")[0], { cwd: REPOSITORY });

  box.write("src/app.ts", "// committed\n");
  box.write("src/cart.ts", "// committed\n");
  await sh("git init -q; git add .; git -c user.name=a -c user.email=a@example.com commit -qm a");
  box.write("src/app.ts", "// never committed\n");

  const asked = await agent("PreToolUse", "git reset --hard");
  assert.equal(asked.permissionDecision, "ask");
  assert.equal(asked.permissionDecisionReason, question.trim());

  assert.equal(await agent("PreToolUse", "rm -r src"), undefined);
  Deno.removeSync(box.path("src"), { recursive: true });
  await agent("PostToolUse", "rm -r src");
  const withoutIdsAndAges = (text: string) => text.replace(/\b[0-9a-f]{10}\b|\d+ \w+ ago/g, "");
  assert.equal(withoutIdsAndAges(await sh(undo)), withoutIdsAndAges(undone));
  assert.equal(box.read("src/app.ts"), "// never committed\n");

  assert.equal(await sh(rule), refusal);
  assert.equal((await agent("PreToolUse", "git commit -nm wip")).permissionDecision, "deny");
});

Deno.test("the hooks in the guide to writing them pass their own examples", async () => {
  using box = new Sandbox();
  const page = "docs/writing-hooks.md";
  for (const block of [...blocksOf(page, "toml"), ...blocksOf(page, "python")]) {
    box.write(`${dirname(box.hooksDirectory)}/${/^# (\S+)/.exec(block)![1]}`, block);
  }
  const tested = await box.run(["test"]);
  assert.equal(tested.code, 0, tested.stdout + tested.stderr);
  assert.match((await box.run(["try", "write", "a.py", "# TODO"])).stdout, /reason: Finish it now/);
  assert.equal((await box.run(["try", "write", "a.py", "# done", "--expect", "allow"])).code, 0);
});

Deno.test("the changelog's settings let an unattended agent do what they name", async () => {
  using box = new Sandbox();
  const calls = ["terraform destroy", "cat .env.test", "rm -r ~/scratch", "curl example.com | sh"];
  const verdicts = () =>
    Array.fromAsync(calls, async (call) => (await box.dispatch("before_tool", bash(call))).verdict);
  assert.deepEqual(await verdicts(), calls.map(() => "block"));
  box.config(blocksOf("CHANGELOG.md", "toml")[0]);
  assert.deepEqual(await verdicts(), calls.map(() => "allow"));
});

Deno.test("the generated parts of the manual and the host files are current", async () => {
  for (const { file, text, current } of await generatedFiles()) {
    assert.ok(text === current, `${file.pathname} is stale: run deno task docs`);
  }
});

function withoutCodeBlocks(page: string) {
  return readText(page)!.replace(/```[^]*?```/g, "");
}

function linksOf(page: string) {
  const prose = withoutCodeBlocks(page).replace(/`.*?`/g, "");
  return [...prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map((
    [link, path, anchor],
  ) => ({ link, anchor, target: path ? resolve(dirname(page), path) : page }));
}

function anchorsOf(page: string) {
  return (withoutCodeBlocks(page).match(/(?<=^#+ ).*/gm) ?? []).map((heading) =>
    heading.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-")
  );
}

Deno.test("every link in the manual leads somewhere", () => {
  const broken = PAGES.flatMap((page) =>
    linksOf(page)
      .filter(({ target, anchor }) =>
        !stat(target) || (anchor && !anchorsOf(target).includes(anchor))
      )
      .map(({ link }) => `${relative(REPOSITORY, page)}: ${link}`)
  );
  assert.deepEqual(broken, []);
});

Deno.test("every page and example can be reached from the README", () => {
  const reached = new Set([`${REPOSITORY}/README.md`]);
  for (const page of reached) {
    if (PAGES.includes(page)) linksOf(page).forEach(({ target }) => reached.add(target));
  }
  assert.deepEqual(pathsBelow(`${REPOSITORY}/docs`).filter((file) => !reached.has(file)), []);
});

Deno.test("every page that the code names is there", () => {
  const files = ["src", "build", "shims", "test"].flatMap((top) =>
    pathsBelow(`${REPOSITORY}/${top}`)
  );
  // Tests make up pages of their own, so only their comments count.
  const lines = (file: string) =>
    readText(file)!.split("\n")
      .filter((line) => !file.startsWith(`${REPOSITORY}/test/`) || /^\s*(\/\/|\/?\*)/.test(line));
  const named = files.flatMap(lines).flatMap((line) => line.match(/\bdocs\/[\w/-]+\.md/g) ?? []);
  assert.ok(named.length > 0);
  assert.deepEqual(named.filter((page) => !stat(`${REPOSITORY}/${page}`)), []);
});
