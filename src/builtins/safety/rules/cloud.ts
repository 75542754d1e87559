// The rule `cloud`.
import { risksIn } from "../patterns.ts";
import type { Risk, Subject } from "../rule.ts";
import { CLOUD_COMMANDS } from "../tables/cloud.ts";

export function cloud({ commands }: Subject): AsyncIterable<Risk> {
  return risksIn(CLOUD_COMMANDS, commands);
}
