import type { Run } from "../builtin.ts";
import type { Settings } from "./declaration.ts";
import { reachOf } from "../../workspace/changes/reach.ts";

export const run: Run<Settings> = async (call, host) => {
  const reach = call.tool && reachOf(call.tool);
  if (host.dry || !host.project || reach === "nothing") return {};
  const { record } = await import("./record.ts");
  return await record(call, host, reach);
};
