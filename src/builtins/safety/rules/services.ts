// The rules about what lies beyond this machine. The same calls need them, so they load as one.
import { risksIn } from "../patterns.ts";
import type { Risk, Subject } from "../rule.ts";
import { CLOUD_COMMANDS } from "../tables/cloud.ts";

export { database } from "./database.ts";
export { remoteCode } from "./remote_code.ts";

export function cloud({ commands }: Subject): AsyncIterable<Risk> {
  return risksIn(CLOUD_COMMANDS, commands);
}
