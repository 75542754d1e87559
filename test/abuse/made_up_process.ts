// Stands in for src/system/process.ts, so that a script's timeout or crash takes no time.
import { BEHAVIOURS, endingOf } from "./behaviours.ts";

export { startDetached } from "../../src/system/process.ts";

/** A script is named by its place among the behaviours. */
export function runProcess([, script]: string[], { stdin }) {
  const name = script === "-c"
    ? "has lost its script"
    : Object.keys(BEHAVIOURS)[script.split("/").pop()];
  return Promise.resolve(endingOf(BEHAVIOURS[name], stdin));
}
