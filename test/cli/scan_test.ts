import assert from "node:assert/strict";
import { githubToken } from "../builtins/secrets/fakes.ts";
import { Sandbox } from "../support/sandbox.ts";

const token = githubToken();
const git = (box: Sandbox, ...args: string[]) =>
  box.exec(["git", "-c", "user.name=t", "-c", "user.email=t@example.org", ...args]);

async function places(box: Sandbox, ...args: string[]) {
  const { code, stdout } = await box.run(["scan", "--json", ...args]);
  const found = JSON.parse(stdout).findings.map(({ path, line }: Record<string, unknown>) =>
    `${path}:${line}`
  );
  assert.equal(code, found.length > 0 ? 1 : 0);
  return found;
}

Deno.test("scan does not call a file clean whose credentials it lets pass", async () => {
  using box = new Sandbox();
  await box.exec(["git", "init"]);
  box.write(".gitignore", ".env\n");
  box.write(".env", `T=${token}\n`);
  const { code, stdout } = await box.run(["scan", ".env"]);
  assert.equal(code, 0);
  assert.match(stdout, /^\.env holds credentials, and may.*\nNo other credentials in 1 file/);
});

Deno.test("scan names each finding without its value, and exits 1", async () => {
  using box = new Sandbox();
  box.write("src/a.py", `\nkey = "${token}"\n`);
  box.write("clean.txt", "nothing\n");
  const { code, stdout } = await box.run(["scan"]);
  assert.equal(code, 1);
  assert.match(
    stdout,
    /^src\/a\.py:2:8 GitHub personal access token \(ghp_\*{4}\)\n\n1 found in 2 files/,
  );
  assert.deepEqual(await box.run(["scan", "clean.txt"]), {
    code: 0,
    stdout: "No credentials in 1 file.\n",
    stderr: "",
  });
  assert.match((await box.run(["scan", "gone"])).stderr, /gone does not exist/);
  assert.match(
    (await box.run(["scan", "--staged"])).stderr,
    /Cannot read what is staged: .*not a git repository/,
  );
});

Deno.test("scan skips what is allowed, excused, binary, or ignored and not named", async () => {
  using box = new Sandbox();
  await git(box, "init", "-q");
  box.config('[secrets]\nallow_paths = ["fixtures"]\n');
  box.write(".gitignore", "dist\n.env\n");
  for (const path of ["a.txt", "dist/b.txt", ".env", "fixtures/c.txt"]) box.write(path, token);
  box.write("excused.txt", `${token} # nxthooks:allow-secret`);
  box.write("image.bin", `\0${token}`);
  assert.deepEqual(await places(box), ["a.txt:1"]);
  assert.deepEqual(await places(box, "dist", ".env"), ["dist/b.txt:1"]);
});

Deno.test("scan --staged reads the index, and reports only what the commit adds", async () => {
  using box = new Sandbox();
  await git(box, "init", "-q");
  const filler = "some lines\n".repeat(20);
  box.write("old.txt", `${token}\n${filler}`);
  await git(box, "add", ".");
  assert.deepEqual(await places(box, "--staged"), ["old.txt:1"]);
  await git(box, "commit", "-qm", "first");
  await git(box, "mv", "old.txt", "moved é.txt");
  box.write("moved é.txt", `${token}\n${filler}${githubToken()}\n`);
  box.write("new.txt", token);
  await git(box, "add", ".");
  box.write("new.txt", "cleaned on disk only");
  box.write("unstaged.txt", token);
  assert.deepEqual(await places(box, "--staged"), ["moved é.txt:22", "new.txt:1"]);
});

Deno.test("scan reads a file that PowerShell saved as UTF-16", async () => {
  using box = new Sandbox();
  const units = [...`\ufeffA=1\r\nT=${token}\r\n`].map((character) => character.charCodeAt(0));
  box.write("settings.txt", Uint8Array.from(units.flatMap((unit) => [unit & 255, unit >> 8])));
  assert.deepEqual(await places(box), ["settings.txt:2"]);
});
