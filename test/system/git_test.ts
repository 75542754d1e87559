import assert from "node:assert/strict";
import * as fc from "fast-check";
import { isEmptyStub } from "../../src/system/developer_tools.ts";
import { toBytes, toText } from "../../src/system/files.ts";
import {
  findGit,
  type GitEnvironment,
  gitOutput,
  isGitFailure,
  parseBatch,
  readObjects,
  runGit,
} from "../../src/system/git.ts";
import { describeMachine } from "../../src/system/machine.ts";
import { concat } from "../../src/system/process.ts";
import { Sandbox } from "../support/sandbox.ts";

const ignore = Deno.build.os === "windows";

Deno.test("only the isolated environment hides the user's git config", async () => {
  using box = new Sandbox();
  box.write("~/.gitconfig", "[user]\nname = Ada\n");
  const nameIn = async (environment: GitEnvironment) => {
    const options = { machine: box.machine, cwd: box.project, environment };
    return toText((await runGit(["config", "user.name"], options)).stdout);
  };
  assert.equal(await nameIn("isolated"), "");
  assert.equal(await nameIn("configured"), "Ada\n");
  assert.equal(await nameIn("network"), "Ada\n");
});

Deno.test("objects are read whole, and missing ones are left out", async () => {
  using box = new Sandbox();
  const options = { machine: box.machine, cwd: box.project, environment: "isolated" } as const;
  await assert.rejects(gitOutput(["rev-parse", "--verify", "nothing"], options), isGitFailure);
  await gitOutput(["init", "--quiet"], options);
  const ids = [];
  for (const stdin of ["", "two\nlines"]) {
    ids.push(
      toText(await gitOutput(["hash-object", "-w", "--stdin"], { ...options, stdin })).trim(),
    );
  }
  const read = await Array.fromAsync(readObjects([ids[0], "1".repeat(40), ids[1]], options));
  assert.deepEqual(read.map(([id, bytes]) => [id, toText(bytes)]), [
    [ids[0], ""],
    [ids[1], "two\nlines"],
  ]);
});

Deno.test("a batch gives back any bytes, and one that is cut short is refused", async () => {
  const property = fc.property(fc.array(fc.uint8Array(), { minLength: 1 }), (contents) => {
    const output = concat(contents.flatMap((bytes, id) => [
      toBytes(`${id} blob ${bytes.length}\n`),
      bytes,
      toBytes("\n"),
    ]));
    assert.deepEqual([...parseBatch(output)].map(([, bytes]) => bytes), contents);
    assert.throws(() => [...parseBatch(output.subarray(0, -1))], /damaged/);
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

Deno.test("macOS's stubs count as missing until the developer tools hold them", { ignore }, () => {
  using box = new Sandbox();
  const mac = describeMachine("darwin", (name) => box.env[name]);
  const tools = `${box.root}/tools`;
  const timesAsked = () => box.read(`${box.root}/asked`)!.length;
  box.write(
    `${box.bin}/xcode-select`,
    `#!/bin/sh\nprintf x >> '${box.root}/asked'\ntest -d '${tools}' && echo '${tools}'\n`,
    0o755,
  );

  assert.notEqual(findGit(mac), "/usr/bin/git");
  assert(isEmptyStub("/usr/bin/git", mac));
  assert(isEmptyStub("/usr/bin/python3", mac));
  assert(!isEmptyStub("/opt/homebrew/bin/git", mac));
  assert.equal(timesAsked(), 1);

  box.write(`${tools}/usr/bin/git`, "", 0o755);
  const later = Date.now() + 3_600_000;
  assert(!isEmptyStub("/usr/bin/git", mac, later));
  assert(!isEmptyStub("/usr/bin/git", mac, later * 2));
  assert(isEmptyStub("/usr/bin/python3", mac, later));
  assert.equal(timesAsked(), 2);
});
