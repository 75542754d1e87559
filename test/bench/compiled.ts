// The usual events through an executable, beside an empty script that was compiled in the same way.
import { COMPILE_FLAGS } from "../../build/compile.ts";
import { run } from "../../build/project.ts";
import { compileFolder, compileOffline } from "../release/binary.ts";
import { benchEvents, type Case } from "./events.ts";
import { newBox, withCompiled } from "./homes.ts";

/** Any executable. Without `empty`, this Deno compiles the empty script, with our flags. */
export async function benchExecutable(
  { executable, empty }: { executable: string; empty?: string },
  cases: readonly Case[],
  rounds: number,
) {
  const files = { executable, empty: empty ?? await compileEmpty() };
  const megabytes = (Deno.statSync(executable).size - Deno.statSync(files.empty).size) / 1e6;
  const title = `Compiled, with a payload of ${megabytes.toFixed(1)} MB`;
  await withCompiled(files, () => benchEvents(title, cases, { rounds, peers: false }));
}

async function compileEmpty() {
  const box = newBox();
  const output = `${box.root}/empty${Deno.build.os === "windows" ? ".exe" : ""}`;
  const flags = [...COMPILE_FLAGS, "--no-code-cache", "--output", output];
  await run([Deno.execPath(), "compile", ...flags, box.write("empty.js", "")], { cwd: box.root });
  return output;
}

/** The one executable that can be made with no download, on Deno 1.41. */
export async function benchOfflineExecutable(cases: readonly Case[], rounds: number) {
  const box = newBox();
  box.write("empty/main.js", "");
  const empty = await compileFolder(box, box.path("empty"), `${box.root}/empty`);
  await benchExecutable({ executable: await compileOffline(box), empty }, cases, rounds);
}
