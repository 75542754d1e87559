import type { Run } from "../builtin.ts";
import type { Settings } from "./declaration.ts";

/** Most calls change no file, and load nothing more than this. */
export const run: Run<Settings> = async (call, host) => {
  const changes = call.tool?.uses.some(({ files }) =>
    files.some(({ action }) => action !== "read")
  );
  return changes || call.event === "stop"
    ? await (await import("./hook.ts")).lintCall(call, host)
    : {};
};
