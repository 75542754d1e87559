// The programs that the release tests need, from conda-forge, kept in a cache folder outside the
// repository.
import { resolve } from "pathe";
import { run } from "../../build/project.ts";
import { stat } from "../../src/system/files.ts";

const cacheHome = Deno.env.get("XDG_CACHE_HOME") || `${Deno.env.get("HOME")}/.cache`;
const CACHE = resolve(Deno.env.get("NXTHOOKS_RELEASE_CACHE") || `${cacheHome}/nxthooks-release`);

/** Gives the folder that holds the package's programs. */
export async function condaPackage(name: string, version: string) {
  const folder = `${CACHE}/${name}-${version}`;
  if (!stat(`${folder}/installed`)) {
    await run([
      "micromamba",
      "create",
      "-y",
      "-q",
      "-p",
      folder,
      "-c",
      "conda-forge",
      `${name}=${version}`,
    ]);
    Deno.writeTextFileSync(`${folder}/installed`, "");
  }
  return `${folder}/bin`;
}

/** A command line that runs PowerShell, with the variables that keep it off the network. */
export async function powerShell() {
  const folder = await condaPackage("powershell", "7.6.6");
  return {
    command: [`${folder}/pwsh`, "-NoLogo", "-NoProfile", "-NonInteractive"],
    env: {
      POWERSHELL_TELEMETRY_OPTOUT: "1",
      POWERSHELL_UPDATECHECK: "Off",
      DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
    },
  };
}
