// The files that `install` writes for each plugin harness.
import agentix from "../../../shims/plugins/agentix.py" with { type: "text" };
import pythonClient from "../../../shims/plugins/client.py" with { type: "text" };
import scriptClient from "../../../shims/plugins/client.ts" with { type: "text" };
import cline from "../../../shims/plugins/cline.ts" with { type: "text" };
import hermes from "../../../shims/plugins/hermes.py" with { type: "text" };
import hermesManifest from "../../../shims/plugins/hermes.yaml" with { type: "text" };
import opencode from "../../../shims/plugins/opencode.ts" with { type: "text" };
import pi from "../../../shims/plugins/pi.ts" with { type: "text" };
import { isInside } from "../../core/paths.ts";

export type Plugin = "opencode" | "kilo" | "cline" | "pi" | "hermes" | "agentix";

export function pluginFiles(plugin: Plugin, program: string, home: string): Record<string, string> {
  // Relative to the home, so that two machines can share the file. A JSON string is a Python one
  // too.
  const path = JSON.stringify(
    isInside(program, home) ? `~/${program.slice(home.length).replace(/^\//, "")}` : program,
  );
  const started = (client: string): string => client.replace('"@PROGRAM@"', () => path);
  // These harnesses load single files, and OpenCode takes each export for a plugin.
  const inlined = started(scriptClient).replace(/^(\/\/.*\n)+/, "").replaceAll(/^export /gm, "");
  const asOneFile = (shim: string): Record<string, string> => ({
    "": shim.replace(/^import .* from "\.\/client\.ts";\n/m, () => inlined),
  });
  switch (plugin) {
    case "opencode":
    case "kilo":
      return asOneFile(opencode.replace('HARNESS = "opencode"', `HARNESS = "${plugin}"`));
    case "cline":
      return asOneFile(cline);
    case "pi":
      return { "index.ts": pi, "client.ts": started(scriptClient) };
    case "hermes":
      return {
        "__init__.py": hermes,
        "client.py": started(pythonClient),
        "plugin.yaml": hermesManifest,
      };
    case "agentix":
      return { "__init__.py": agentix, "client.py": started(pythonClient) };
  }
}
