import { reachOf } from "../../workspace/changes/reach.ts";
import type { Run } from "../builtin.ts";
import type { Settings } from "./declaration.ts";

/** The end of a call or a turn is recorded before hooks run, so that they learn what changed. */
const ENDS: readonly string[] = ["after_tool", "after_tool_failure", "stop"];

export const run: Run<Settings> = async (call, host) => {
  if (ENDS.includes(call.event)) return call.snapshotReport ?? {};
  if (host.dry || !host.project || (call.tool && reachOf(call.tool) === "nothing")) return {};
  const { recordStart } = await import("../../workspace/changes/record.ts");
  return await recordStart(call, host);
};
