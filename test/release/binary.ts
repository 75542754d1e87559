// A true `deno compile` executable, made with no download: Deno 1.41.0 can serve as its own base
// binary.
import * as esbuild from "esbuild-wasm";
import { COMPILE_FLAGS } from "../../build/compile.ts";
import { ROOT, run } from "../../build/project.ts";
import { VERSION } from "../../src/core/version.ts";
import { listDirectory, writeAtomic } from "../../src/system/files.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { condaPackage } from "./programs.ts";

export async function compileOffline(box: Sandbox, version = VERSION) {
  const folder = `${box.root}/compiled-${version}`;
  for (const { name } of listDirectory(`${ROOT}/dist/bundle`)) {
    const code = Deno.readTextFileSync(`${ROOT}/dist/bundle/${name}`).replaceAll(
      `"${VERSION}"`,
      `"${version}"`,
    );
    writeAtomic(`${folder}/${name}`, await forOldDeno(name, code));
  }
  await esbuild.stop();
  return await compileFolder(box, folder, `${box.root}/download-${version}/nxthooks`);
}

/** Compiles the main.js of a folder, and removes the folder. */
export async function compileFolder(box: Sandbox, folder: string, binary: string) {
  const deno = await oldDeno();
  await run([deno, "compile", ...COMPILE_FLAGS, "--unstable-fs", "--output", binary, "main.js"], {
    cwd: folder,
    clearEnv: true,
    env: { ...box.env, DENORT_BIN: deno },
  });
  Deno.removeSync(folder, { recursive: true });
  return binary;
}

export async function oldDeno() {
  return `${await condaPackage("deno", "1.41.0")}/deno`;
}

/**
 * Deno 1.41 lacks `using`, and its executables import nothing from disk, so they are handed the
 * file's text.
 */
async function forOldDeno(name: string, code: string) {
  const asData =
    "(url => import('data:text/javascript,' + encodeURIComponent(Deno.readTextFileSync(new URL(url)))))(";
  if (name.startsWith("script-")) return code.replace(/\bimport\((?=[\w$]+\()/g, asData);
  return /\busing \w+=/.test(code)
    ? (await esbuild.transform(code, { supported: { using: false } })).code
    : code;
}

/** Leaves the sandbox the system's programs, without any that runs JavaScript. */
export function withoutRuntimes(box: Sandbox) {
  const isRuntime = (name) => /^(node|nodejs|deno|bun|npm|npx)(\.\w+)?$/.test(name);
  if (Deno.build.os === "windows") {
    const folders = box.env.PATH.split(";").filter((folder) =>
      !listDirectory(folder).some(({ name }) => isRuntime(name))
    );
    box.env.PATH = folders.join(";");
    return;
  }
  const programs = new Map(
    ["/bin", "/usr/bin"].flatMap((folder) =>
      listDirectory(folder).map(({ name }) => [name, `${folder}/${name}`])
    ),
  );
  for (const [name, path] of programs) {
    if (!isRuntime(name)) Deno.symlinkSync(path, `${box.bin}/${name}`);
  }
  box.env.PATH = box.bin;
}
