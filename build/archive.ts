// Packs one platform's executable, the other two commands and the host files into a release
// archive.
import { Command, Option } from "commander";
import { listDirectory, remove, stat, writeAtomic } from "../src/system/files.ts";
import { thirdPartyNotices } from "./notices.ts";
import {
  ALIASES,
  archiveName,
  binaryName,
  isWindows,
  main,
  ROOT,
  run,
  TARGETS,
  typedPath,
} from "./project.ts";

const COPIED = ["LICENSE", "nxtpack.json", "component.toml"];

export async function archive(
  target: string,
  { binary, folder }: { binary: string; folder: string },
): Promise<string> {
  if (!stat(binary)) {
    throw new Error(`${binary} does not exist: run "deno task compile --target ${target}" first`);
  }
  const stage = Deno.makeTempDirSync({ prefix: "nxthooks-archive-" });
  try {
    writeAtomic(`${stage}/${binaryName(target)}`, Deno.readFileSync(binary), { mode: 0o755 });
    for (const [alias, subcommand] of Object.entries(ALIASES)) {
      const [name, script] = isWindows(target)
        ? [`${alias}.cmd`, `@"%~dp0nxthooks.exe" ${subcommand} %*\r\n`]
        : [alias, `#!/bin/sh\nexec "$(dirname "$0")/nxthooks" ${subcommand} "$@"\n`];
      writeAtomic(`${stage}/${name}`, script, { mode: 0o755 });
    }
    for (const name of COPIED) Deno.copyFileSync(`${ROOT}/${name}`, `${stage}/${name}`);
    writeAtomic(`${stage}/THIRD-PARTY-NOTICES`, await thirdPartyNotices(), { mode: 0o644 });

    const file = `${folder}/${archiveName(target)}`;
    const python = Deno.build.os === "windows" ? "python" : "python3";
    const packer = isWindows(target) ? [python, "-m", "zipfile", "-c"] : ["tar", "-czf"];
    Deno.mkdirSync(folder, { recursive: true });
    // Without the variable, macOS's tar adds a `._` file for each one.
    await run([...packer, file, ...listDirectory(stage).map(({ name }) => name)], {
      cwd: stage,
      env: { COPYFILE_DISABLE: "1" },
    });
    return file;
  } finally {
    remove(stage);
  }
}

if (import.meta.main) {
  await main(
    new Command("deno run -A build/archive.ts")
      .addOption(
        new Option("--target <triple>", "the platform").choices(TARGETS).default(Deno.build.target),
      )
      .option("--folder <dir>", "where to write it", `${ROOT}/dist/release`)
      .action(async ({ target, folder }: { target: string; folder: string }) => {
        const binary = `${ROOT}/dist/${target}/${binaryName(target)}`;
        console.log(await archive(target, { binary, folder: typedPath(folder) }));
      }),
  );
}
