// npm's `prepare` step: the bundle, a launcher for each command, and the library with its types.
import { remove, writeAtomic } from "../../src/system/files.ts";
import { thirdPartyNotices } from "../notices.ts";
import { ALIASES, ROOT, run } from "../project.ts";

const OUTPUT = `${ROOT}/dist/npm`;

function deno(...args: string[]): Promise<string> {
  return run([Deno.execPath(), ...args]);
}

remove(OUTPUT);
await deno("run", "-A", "build/bundle.ts");
await deno("bundle", "--output", `${OUTPUT}/launch.js`, "build/npm/launch.ts");
for (const [name, subcommand] of Object.entries({ nxthooks: "", ...ALIASES })) {
  const script = `#!/usr/bin/env node\nimport { launch } from "./launch.js";\nlaunch(${
    subcommand && `"${subcommand}"`
  });\n`;
  writeAtomic(`${OUTPUT}/${name}.js`, script, { mode: 0o755 });
}
await deno("bundle", "--declaration", "--output", `${OUTPUT}/mod.js`, "src/mod.ts");
writeAtomic(`${OUTPUT}/THIRD-PARTY-NOTICES`, await thirdPartyNotices(), { mode: 0o644 });
