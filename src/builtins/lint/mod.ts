import type { Run } from "../builtin.ts";
import type { Settings } from "./declaration.ts";

/** Most calls change no file, and load nothing more than this. */
export const run: Run<Settings> = async (call, host) => {
  const namesChange = call.tool?.uses.some(({ files }) =>
    files.some(({ action }) => action !== "read")
  );
  if (!namesChange && !call.changed?.length && call.event !== "stop") return {};
  return await (await import("./hook.ts")).lintCall(call, host);
};
