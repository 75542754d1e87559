import { run } from "../../build/project.ts";
import { readBytes, stat } from "../../src/system/files.ts";
import { REPOSITORY, type Sandbox } from "../support/sandbox.ts";
import { succeeds } from "./wired.ts";

/** Where the checkout's dependencies already are. */
export const DENO_CACHE = JSON.parse(await run([Deno.execPath(), "info", "--json"])).denoDir;

export async function copyCheckout(box: Sandbox) {
  const copy = `${box.root}/checkout`;
  for (
    const name
      of (await run(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"])).split(
        "\0",
      )
  ) {
    const info = stat(`${REPOSITORY}/${name}`);
    if (info?.isFile) {
      box.write(`${copy}/${name}`, readBytes(`${REPOSITORY}/${name}`)!, info.mode! & 0o777);
    }
  }
  const commit =
    "git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm copy";
  await succeeds(box, ["sh", "-c", commit], { cwd: copy });
  return copy;
}
