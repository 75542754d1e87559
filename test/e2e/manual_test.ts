import assert from "node:assert/strict";
import { dirname, resolve } from "pathe";
import { quoteForShell } from "../../src/core/quote.ts";
import { listDirectory, readText, stat } from "../../src/system/files.ts";
import { bash, REPOSITORY, Sandbox } from "../support/sandbox.ts";

const blocksOf = (text: string, language: string) =>
  [...text.matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, "gm"))].map(([, block]) =>
    block
  );
const withoutTimes = (text: string) => text.replace(/[\d.]+ ms/g, "").replace(/ +/g, " ");

Deno.test(
  "the README's commands install it and add a guard that blocks",
  { ignore: Deno.build.os === "windows" },
  async () => {
    using box = new Sandbox();
    const readme = readText(`${REPOSITORY}/README.md`)!;
    const [install, guard] = blocksOf(readme, "sh");
    // The Deno that runs this test stands in for the one that npx would fetch, with the packages that it already has.
    const { denoDir } = JSON.parse(
      new TextDecoder().decode(
        new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync().stdout,
      ),
    );
    box.write(
      `${box.bin}/npx`,
      `#!/bin/sh\nshift 2\nDENO_DIR=${quoteForShell(denoDir)} exec ${
        quoteForShell(Deno.execPath())
      } "$@"\n`,
      0o755,
    );
    box.write("~/.claude/settings.json", "{}\n");
    const env = { PATH: `${box.home}/.local/bin:${box.env.PATH}` };

    const installed = await box.exec(["sh", "-ec", install], { cwd: REPOSITORY, env });
    assert.equal(installed.code, 0, installed.stdout + installed.stderr);
    const { stdout } = await box.exec(["sh", "-ec", guard], { env });
    assert.equal(withoutTimes(stdout), withoutTimes(blocksOf(readme, "text")[0]));

    const { command } =
      JSON.parse(box.read("~/.claude/settings.json")!).hooks.PreToolUse[0].hooks[0];
    const stdin = JSON.stringify({ cwd: box.project, ...bash("echo DEBUG=1 >> .env") });
    assert.match((await box.exec(["sh", "-c", command], { stdin })).stdout, /"deny".*Ask the user/);
  },
);

Deno.test("the manual's first script blocks as it says", async () => {
  using box = new Sandbox();
  const page = readText(`${REPOSITORY}/docs/writing-hooks.md`)!;
  for (const block of [...blocksOf(page, "toml"), ...blocksOf(page, "python")]) {
    box.write(`${dirname(box.hooksDirectory)}/${/^# (\S+)/.exec(block)![1]}`, block);
  }
  assert.match((await box.run(["try", "write", "a.py", "# TODO"])).stdout, /reason: Finish it now/);
  assert.equal((await box.run(["try", "write", "a.py", "# done", "--expect", "allow"])).code, 0);
});

Deno.test("every link in the manual leads somewhere", () => {
  const pages = [
    "README.md",
    "CHANGELOG.md",
    ...listDirectory(`${REPOSITORY}/docs`).map(({ name }) => `docs/${name}`),
  ];
  const broken = pages.filter((name) => name.endsWith(".md")).flatMap((name) => {
    const page = `${REPOSITORY}/${name}`;
    const prose = readText(page)!.replace(/```[^]*?```|`.*?`/g, "");
    return [...prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(
      ([, path, anchor]) => {
        const target = path ? resolve(dirname(page), path) : page;
        const headings = stat(target)?.isFile ? readText(target)!.match(/(?<=^#+ ).*/gm) ?? [] : [];
        const anchors = headings.map((heading) =>
          heading.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-")
        );
        return !stat(target) || (anchor !== undefined && !anchors.includes(anchor));
      },
    ).map(([link]) => `${name}: ${link}`);
  });
  assert.deepEqual(broken, []);
});
