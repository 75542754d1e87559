import assert from "node:assert/strict";
import { COMPILE_FLAGS } from "../../build/compile.ts";
import { REPOSITORY, Sandbox } from "../support/sandbox.ts";
import { DENO_CACHE } from "./checkout.ts";

const COMPILE = [Deno.execPath(), "run", "-A", `${REPOSITORY}/build/compile.ts`];

/**
 * The script's own imports are in Deno's cache, which may also hold a base binary. So it gets only
 * the former.
 */
function cacheWithoutBase(box: Sandbox) {
  Deno.mkdirSync(box.env.DENO_DIR);
  Deno.symlinkSync(`${DENO_CACHE}/npm`, `${box.env.DENO_DIR}/npm`);
}

Deno.test("compile explains itself when the base binary cannot be downloaded", async () => {
  using box = new Sandbox();
  cacheWithoutBase(box);
  await using proxy = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => new Response(null, { status: 503 }),
  );
  const address = `http://127.0.0.1:${proxy.addr.port}`;
  const { code, stderr } = await box.exec([
    ...COMPILE,
    "--target",
    "aarch64-apple-darwin",
    "--output",
    "out",
  ], {
    env: { HTTPS_PROXY: address, HTTP_PROXY: address },
  });
  assert.deepEqual([code, box.exists("out")], [1, false]);
  assert.match(stderr, /fetch denort-aarch64-apple-darwin\.zip of Deno \d.* DENORT_BIN/);
});

Deno.test("the pinned Deno accepts our flags, embeds every chunk in under 7 MB, and a wrong base is found", async () => {
  using box = new Sandbox();
  cacheWithoutBase(box);
  // Deno 2 as a base gives a file with the right contents, though not one that runs them.
  const { code, stderr } = await box.exec([...COMPILE, "--output", "out"], {
    env: { DENORT_BIN: Deno.execPath() },
  });
  assert.equal(code, 1);
  assert.match(stderr, /is not nxthooks: its --version prints "deno /);
  const empty = ["compile", ...COMPILE_FLAGS, "--output", "empty", box.write("empty.js", "")];
  await box.exec([Deno.execPath(), ...empty], { env: { DENORT_BIN: Deno.execPath() } });
  const payload = Deno.statSync(box.path("out")).size - Deno.statSync(box.path("empty")).size;
  assert(payload > 3e6 && payload < 7e6, `the executable embeds ${payload} bytes`);
  // Flattening leaves some chunks that nothing imports.
  const chunks = new Set(["main.js"]);
  for (const chunk of chunks) {
    const code = Deno.readTextFileSync(`${REPOSITORY}/dist/bundle/${chunk}`);
    for (const [, name] of code.matchAll(/"\.\/([\w.-]+-\w{8}\.js)"/g)) chunks.add(name);
  }
  assert.ok(chunks.size > 20);
  const { stdout } = await box.exec(["grep", "-aoE", '"n":"[^"]+"', "out"]);
  assert.deepEqual([...chunks].filter((name) => !stdout.includes(`"n":"${name}"`)), []);
});
