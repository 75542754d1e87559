// The install scripts, against a release folder served on loopback.
import assert from "node:assert/strict";
import { archive } from "../../build/archive.ts";
import { completeRelease } from "../../build/release.ts";
import { VERSION } from "../../src/core/version.ts";
import { listDirectory, readBytes } from "../../src/system/files.ts";
import { REPOSITORY, Sandbox } from "../support/sandbox.ts";
import { compileOffline, withoutRuntimes } from "./binary.ts";
import { powerShell } from "./programs.ts";
import { succeeds } from "./wired.ts";

/**
 * Serves a release that holds `binary` for one platform. `damage` changes the archive on its way
 * out.
 */
async function serveRelease(box: Sandbox, target: string, binary: string) {
  const folder = `${box.root}/release`;
  const release = {
    folder,
    damage: (bytes) => bytes,
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url }) => {
    const bytes = readBytes(folder + new URL(url).pathname);
    return new Response(bytes && url.includes(target) ? release.damage(bytes) : bytes, {
      status: bytes ? 200 : 404,
    });
  });
  await archive(target, { binary, folder });
  await completeRelease(folder, { url: `http://127.0.0.1:${server.addr.port}` });
  return release;
}

const DAMAGE = {
  "one changed byte": (bytes) => bytes.with(100, bytes[100] ^ 1),
  "a download cut short": (bytes) => bytes.subarray(0, 200),
};

const names = (box, folder) => listDirectory(box.path(folder)).map(({ name }) => name);

Deno.test("install.sh", async (t) => {
  using box = new Sandbox({ homeName: "it's $mine" });
  await using release = await serveRelease(box, Deno.build.target, await compileOffline(box));
  withoutRuntimes(box);
  const install = () =>
    box.exec(["sh"], { stdin: Deno.readFileSync(`${release.folder}/install.sh`) });
  box.write("~/.local/bin/nxthooks", "the old one");

  async function refuses(message: RegExp) {
    const { code, stderr } = await install();
    assert.match(stderr, message);
    assert.deepEqual([code, names(box, "~/.local/bin"), box.read("~/.local/bin/nxthooks")], [
      1,
      ["nxthooks"],
      "the old one",
    ]);
  }

  for (const [name, damage] of Object.entries(DAMAGE)) {
    release.damage = damage;
    await t.step(`refuses ${name}`, () => refuses(/does not match its checksum/));
  }
  release.damage = (bytes) => bytes;

  const machines = [
    [
      "uname",
      "case $1 in -m) echo arm64;; *) echo Darwin;; esac",
      /has no nxthooks-aarch64-apple-darwin\.tar\.gz/,
    ],
    ["uname", "echo riscv64", /no build for riscv64/],
    ["ldd", "echo 'musl libc' >&2; exit 1", /needs glibc/],
  ];
  for (const [program, script, message] of machines) {
    box.write(`~/other/${program}`, `#!/bin/sh\n${script}\n`, 0o755);
    box.env.PATH = `${box.path("~/other")}:${box.bin}`;
    await t.step(`says ${message}`, () => refuses(message));
    Deno.removeSync(box.path("~/other"), { recursive: true });
  }

  await t.step("puts three working commands in place of the old one", async () => {
    const { code, stdout, stderr } = await install();
    assert.deepEqual([code, stderr, names(box, "~/.local/bin")], [0, "", [
      "nxthooks",
      "nxthooks-pack",
      "nxtlint",
    ]]);
    assert.match(stdout, /to your PATH/);
    const command = (name) => box.path(`~/.local/bin/${name}`);
    assert.equal(await succeeds(box, [command("nxthooks"), "--version"]), `${VERSION}\n`);
    assert.equal((await box.exec([command("nxtlint"), box.write("a.json", "[1 2]")])).code, 1);
    const stdin = '{"action": "validate", "document": {}}';
    assert.equal(
      JSON.parse(await succeeds(box, [command("nxthooks-pack")], { stdin })).valid,
      true,
    );
  });

  await t.step("has no address until a release gives it one", async () => {
    const { code, stderr } = await box.exec(["sh", `${REPOSITORY}/build/installers/install.sh`]);
    assert.deepEqual([code, /set NXTHOOKS_RELEASE_URL/.test(stderr)], [1, true]);
  });
});

Deno.test("install.ps1, under PowerShell on this system, with a script in place of the .exe", async (t) => {
  using box = new Sandbox({ homeName: "it's [$mine]" });
  const standIn = box.write("stand-in", "#!/bin/sh\necho 1.2.3\n");
  await using release = await serveRelease(box, "x86_64-pc-windows-msvc", standIn);
  const { command, env } = await powerShell();
  const install = (processor = "AMD64") =>
    box.exec([...command, "-Command", "Get-Content -Raw install.ps1 | Invoke-Expression"], {
      cwd: release.folder,
      env: { ...env, USERPROFILE: box.home, PROCESSOR_ARCHITECTURE: processor },
    });
  box.write("~/.local/bin/nxthooks.exe", "the old one");

  async function refuses(message: RegExp, processor?: string) {
    const { code, stderr } = await install(processor);
    assert.match(stderr, message);
    assert.deepEqual([code, names(box, "~/.local/bin")], [1, ["nxthooks.exe"]]);
    assert.equal(box.read("~/.local/bin/nxthooks.exe"), "the old one");
  }

  release.damage = DAMAGE["one changed byte"];
  await t.step("refuses a corrupt download", () => refuses(/zip does not match/));
  release.damage = (bytes) => bytes;
  await t.step(
    "picks the processor's archive",
    () => refuses(/no nxthooks-aarch64-pc-windows-msvc/, "ARM64"),
  );

  await t.step("puts three commands in place of the old one", async () => {
    const { code, stdout, stderr } = await install();
    assert.deepEqual([code, stderr], [0, ""]);
    assert.match(stdout, /^nxthooks 1\.2\.3 is in /);
    assert.deepEqual(names(box, "~/.local/bin"), [
      "nxthooks-pack.cmd",
      "nxthooks.exe",
      "nxtlint.cmd",
    ]);
    assert.equal(box.read("~/.local/bin/nxthooks.exe"), box.read(standIn));
  });
});
