// Completes a folder of archives: checksums, the two install scripts, a Homebrew formula and a
// Scoop manifest.
import { Command } from "commander";
import { readBytes, writeAtomic } from "../src/system/files.ts";
import { sha256 } from "../src/system/hash.ts";
import { homebrewFormula, scoopManifest } from "./package_managers.ts";
import { archiveName, main, ROOT, TARGETS, typedPath } from "./project.ts";

/**
 * An address goes into shell, PowerShell and Ruby source, so it holds nothing that any of them
 * would act on.
 */
const ADDRESS = /^(https:\/\/|http:\/\/127\.0\.0\.1:\d+(?=\/|$))[\w.:/@%+~-]*$/;

export async function completeRelease(
  folder: string,
  addresses: { url: string; homepage?: string },
): Promise<void> {
  const url = addresses.url.replace(/\/+$/, "");
  const homepage = addresses.homepage ?? url;
  for (const address of [url, homepage]) {
    if (!ADDRESS.test(address)) throw new Error(`"${address}" is not a plain https:// address`);
  }
  const checksums = new Map<string, string>();
  for (const name of TARGETS.map(archiveName)) {
    const bytes = readBytes(`${folder}/${name}`);
    if (bytes) checksums.set(name, await sha256(bytes));
  }
  if (checksums.size === 0) {
    throw new Error(`${folder} holds no archive: run build/archive.ts first`);
  }

  const installer = (name: string): string =>
    Deno.readTextFileSync(`${ROOT}/build/installers/${name}`).replace("''", `'${url}'`);
  const files = {
    "SHA256SUMS": [...checksums].map(([name, hash]) => `${hash}  ${name}\n`).join(""),
    "install.sh": installer("install.sh"),
    "install.ps1": installer("install.ps1"),
    "nxthooks.rb": homebrewFormula({ url, homepage, checksums }),
    "nxthooks.json": scoopManifest({ url, homepage, checksums }),
  };
  for (const [name, text] of Object.entries(files)) {
    writeAtomic(`${folder}/${name}`, text, { mode: 0o644 });
  }
}

if (import.meta.main) {
  await main(
    new Command("deno run -A build/release.ts")
      .requiredOption(
        "--url <address>",
        "the folder that this release's files will be downloaded from",
      )
      .option("--homepage <address>", "the project's page (default: the same)")
      .option("--folder <dir>", "where the archives are", `${ROOT}/dist/release`)
      .action((options: { url: string; homepage?: string; folder: string }) =>
        completeRelease(typedPath(options.folder), options)
      ),
  );
}
