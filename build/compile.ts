// Makes one executable from the bundle.
import { Command, Option } from "commander";
import { messageOf } from "../src/core/json.ts";
import { VERSION } from "../src/core/version.ts";
import { V8_FLAGS } from "../src/system/self.ts";
import { binaryName, main, ROOT, run, TARGETS, typedPath } from "./project.ts";

export const COMPILE_FLAGS: readonly string[] = [
  "-A",
  "--no-check",
  "--no-config",
  "--no-lock",
  "--no-npm",
  V8_FLAGS,
];

async function compile({ target, output }: { target: string; output?: string }): Promise<void> {
  const binary = output ? typedPath(output) : `${ROOT}/dist/${target}/${binaryName(target)}`;
  // The code cache would sit at a guessable name in the shared temp folder, where another user
  // could put code.
  const flags = [...COMPILE_FLAGS, "--no-code-cache", "--target", target, "--output", binary];
  try {
    await run([Deno.execPath(), "compile", ...flags, "dist/bundle/main.js"], {
      env: { DENO_NO_PACKAGE_JSON: "1" },
    });
  } catch (error) {
    const said = messageOf(error);
    throw /denort/.test(said) ? new Error(`${said}\n\n${withoutBase(target)}`) : error;
  }
  if (target === Deno.build.target) await checkStarts(binary);
  console.log(binary);
}

/** On a wrong base binary, `deno compile` succeeds and gives plain Deno. */
async function checkStarts(binary: string): Promise<void> {
  const printed = (await run([binary, "--version"])).trim();
  if (printed === VERSION) return;
  throw new Error(
    `${binary} is not nxthooks: its --version prints "${printed.split("\n")[0]}". ` +
      `DENORT_BIN must name the denort of Deno ${Deno.version.deno}, and not Deno itself.`,
  );
}

function withoutBase(target: string): string {
  return `Deno builds an executable on a base binary, denort, which it could not download. Either:
  - fetch denort-${target}.zip of Deno ${Deno.version.deno} elsewhere, unpack it, and name the file in DENORT_BIN; or
  - do without an executable: "deno task nxthooks install" installs the same program.`;
}

if (import.meta.main) {
  await main(
    new Command("deno task compile")
      .addOption(
        new Option("--target <triple>", "the platform").choices(TARGETS).default(Deno.build.target),
      )
      .option("--output <file>", "where to write it (default: dist/<triple>/nxthooks)")
      .action(compile),
  );
}
