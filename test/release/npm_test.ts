// The npm package, made from a copy of the checkout and installed far from it. npm itself keeps the
// user's settings.
import assert from "node:assert/strict";
import { dirname } from "pathe";
import { run } from "../../build/project.ts";
import { VERSION } from "../../src/core/version.ts";
import { remove } from "../../src/system/files.ts";
import { bash, Sandbox } from "../support/sandbox.ts";
import { copyCheckout } from "./checkout.ts";
import { addGuard, assertGuarded, SETTINGS, succeeds } from "./wired.ts";

const NODE = (await run(["node", "-p", "process.execPath"])).trim();

const AGENT = `
import { directoryHooks, type Hook, Hooks } from "nxthooks";
// @ts-expect-error: there is no such event.
const misspelt: Hook<"Stop"> = { event: "Stopp", run() {} };
const call = { tool_name: "Bash", tool_input: { command: "make deploy" } };
const { decision, reason } = await new Hooks().add(directoryHooks()).run("PreToolUse", call);
console.log(decision, reason);
`;

/** Gives npm's prefix, and puts its commands and Node on the sandbox's PATH. */
async function installGlobally(box: Sandbox, source: string) {
  const prefix = `${box.root}/npm`;
  await run(["npm", "install", "-g", "--install-links", "--no-audit", "--prefix", prefix, source], {
    cwd: box.project,
  });
  box.env.PATH = `${prefix}/bin:${dirname(NODE)}:${box.env.PATH}`;
  return prefix;
}

async function assertCommandsWork(box: Sandbox) {
  assert.equal(await succeeds(box, ["nxthooks", "--version"]), `${VERSION}\n`);
  const linted = await box.exec(["nxtlint", box.write("a.json", "[1 2]")]);
  assert.deepEqual([linted.code, /a\.json:1 syntax/.test(linted.stdout)], [1, true]);
  const stdin = '{"action": "validate", "document": {}}';
  assert.equal(JSON.parse(await succeeds(box, ["nxthooks-pack"], { stdin })).valid, true);
}

Deno.test("from npm pack's tarball", async (t) => {
  using box = new Sandbox();
  const checkout = await copyCheckout(box);
  box.write(`${checkout}/dist/bench/results.json`, "{}");
  await run(["npm", "pack", "--pack-destination", box.root], { cwd: checkout });
  remove(checkout);
  const tarball = `${box.root}/nxthooks-${VERSION}.tgz`;
  const prefix = await installGlobally(box, tarball);
  addGuard(box);

  await t.step("the three commands work", () => assertCommandsWork(box));

  await t.step("it holds no other build output", () => {
    assert.equal(box.exists(`${prefix}/lib/node_modules/nxthooks/dist/bench`), false);
  });

  await t.step("the launcher keeps the user's Deno settings from the program", async () => {
    const env = { DENO_V8_FLAGS: "--bad", DENO_DIR: "" };
    assert.equal(await succeeds(box, ["nxthooks", "--version"], { env }), `${VERSION}\n`);
    assert.equal(box.exists("~/.cache/deno"), false);
  });

  await t.step({
    name: "the launcher names a limit on addresses that stops Deno",
    ignore: Deno.build.os !== "linux",
    async fn() {
      const limited = "ulimit -c 0; ulimit -v 16000000; nxthooks doctor";
      const { code, stderr } = await box.exec(["sh", "-c", limited]);
      assert.equal(code, 1);
      assert.match(stderr, /nxthooks: cannot start: ulimit -v is 16000000 KB/);
    },
  });

  await t.step("the launcher passes on a veto's exit code", async () => {
    const stdin = JSON.stringify({ cwd: box.project, ...bash("make deploy") });
    // This harness takes a block as exit 2.
    const dispatch = [
      "nxthooks",
      "dispatch",
      "--harness",
      "droid",
      "--out",
      "native",
      "before_tool",
    ];
    assert.equal((await box.exec(dispatch, { stdin })).code, 2);
  });

  await t.step("the launcher passes on a signal, and ends by it", async () => {
    const options = { env: box.env, clearEnv: true, stdin: "piped", stdout: "piped" };
    const child = new Deno.Command(`${prefix}/bin/nxthooks-pack`, options).spawn();
    // More than a pipe holds, so the program is reading by the time this is written.
    const input = child.stdin.getWriter();
    await input.write(new Uint8Array(1024 * 1024).fill(32));
    child.kill("SIGTERM");
    // The output ends only once the program under the launcher has gone too.
    assert.equal((await child.output()).signal, "SIGTERM");
    await input.abort();
  });

  await t.step("Node imports the library, and TypeScript its types", async () => {
    Deno.mkdirSync(box.path("node_modules"));
    Deno.symlinkSync(`${prefix}/lib/node_modules/nxthooks`, box.path("node_modules/nxthooks"));
    box.write("agent.mts", AGENT);
    const tsc = ["npm", "exec", "--yes", "--package", "typescript@5.9.3", "--", "tsc"];
    await run([...tsc, "--strict", "--module", "nodenext", "agent.mts"], { cwd: box.project });
    assert.match(await succeeds(box, [NODE, "agent.mjs"]), /^block .*Deploys are frozen/);
  });

  await t.step("what install wires outlives the package", async () => {
    box.write(SETTINGS, "{}\n");
    await succeeds(box, ["nxthooks", "install", "--harnesses", "claude-code"]);
    remove(prefix);
    await assertGuarded(box);
  });
});

Deno.test("from a git URL", async () => {
  using box = new Sandbox();
  const checkout = await copyCheckout(box);
  await installGlobally(box, `git+file://${checkout}`);
  remove(checkout);
  await assertCommandsWork(box);
});
