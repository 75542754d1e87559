import { listDirectory, readText } from "../src/system/files.ts";
import { run } from "./project.ts";

interface Graph {
  readonly modules: readonly { readonly npmPackage?: string }[];
  readonly npmPackages: Readonly<
    Record<string, { readonly localPath: string; readonly dependencies: string[] }>
  >;
}

/** The licences of the libraries in the bundle, which ask to travel with it. */
export async function thirdPartyNotices(): Promise<string> {
  const { modules, npmPackages }: Graph = JSON.parse(
    await run([Deno.execPath(), "info", "--json", "src/main.ts"]),
  );
  const used = new Set(modules.flatMap(({ npmPackage }) => npmPackage ?? []));
  for (const id of used) {
    for (const dependency of npmPackages[id]!.dependencies) used.add(dependency);
  }
  const notices = [...used].sort().map((id) => {
    const folder = npmPackages[id]!.localPath;
    const file = listDirectory(folder).find(({ name }) => /^licen[cs]e/i.test(name));
    if (!file) throw new Error(`${id} has no licence file in ${folder}`);
    return `== ${id} ==\n\n${readText(`${folder}/${file.name}`)?.trim()}\n`;
  });
  const runtime =
    `nxthooks runs on Deno ${Deno.version.deno}, copyright the Deno authors, under the MIT licence.\n`;
  return [runtime, ...notices].join("\n");
}
