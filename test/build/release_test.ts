import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { archiveName, TARGETS } from "../../build/project.ts";
import { completeRelease } from "../../build/release.ts";
import manifest from "../../package.json" with { type: "json" };
import { VERSION } from "../../src/core/version.ts";
import { REPOSITORY, Sandbox } from "../support/sandbox.ts";

const URL = "https://example.com/v1";
const hash = (text) => createHash("sha256").update(text).digest("hex");

Deno.test("the formula and the manifest pair each platform with its own archive and checksum", async () => {
  using box = new Sandbox();
  for (const target of TARGETS) box.write(archiveName(target), target);
  await completeRelease(box.project, { url: `${URL}/` });

  assert.equal(
    box.read("SHA256SUMS"),
    TARGETS.map((target) => `${hash(target)}  ${archiveName(target)}\n`).join(""),
  );
  const source = (target) => `url "${URL}/nxthooks-${target}.tar.gz" sha256 "${hash(target)}"`;
  const system = (os) =>
    `on_arm do ${source(`aarch64-${os}`)} end on_intel do ${source(`x86_64-${os}`)} end`;
  assert.equal(
    /on_macos.*(?= def install)/.exec(box.read("nxthooks.rb").replace(/\s+/g, " "))[0],
    `on_macos do ${system("apple-darwin")} end on_linux do ${system("unknown-linux-gnu")} end`,
  );
  const zip = (target) => ({ url: `${URL}/nxthooks-${target}.zip`, hash: hash(target) });
  assert.deepEqual(JSON.parse(box.read("nxthooks.json")).architecture, {
    "64bit": zip("x86_64-pc-windows-msvc"),
    "arm64": zip("aarch64-pc-windows-msvc"),
  });
  assert.ok(box.read("install.sh").includes(`release_url='${URL}'\n`));
  assert.ok(box.read("install.ps1").includes(`$url = '${URL}'\n`));
});

Deno.test("a release needs an archive, and an address that stays text in a script", async () => {
  using box = new Sandbox();
  await assert.rejects(completeRelease(box.project, { url: URL }), /holds no archive/);
  for (
    const url of [
      "http://example.com",
      "http://127.0.0.1:1@example.com",
      `${URL}/it's`,
      `${URL}/#{x}`,
    ]
  ) {
    await assert.rejects(completeRelease(box.project, { url }), /not a plain https/);
  }
});

Deno.test("the npm package has our version, and one Deno is pinned everywhere", () => {
  assert.equal(manifest.version, VERSION);
  const commands = manifest.scripts.prepare + Deno.readTextFileSync(`${REPOSITORY}/.ci/run`);
  const pins = [
    ...Object.values(manifest.optionalDependencies),
    ...commands.match(/(?<=deno@)[\d.]+/g),
  ];
  assert.equal(new Set(pins).size, 1, `${pins}`);
});
