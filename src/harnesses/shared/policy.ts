// An administrator's policy can keep a harness from running the user's hooks, and can hold hooks of
// its own. Ours count there too.
import { type JsonObject, messageOf } from "../../core/json.ts";
import type { Machine } from "../../system/machine.ts";

/** Settings from one place that an administrator controls. */
export interface PolicySource {
  /** A file or a registry key. */
  readonly place: string;
  readonly value: JsonObject;
}

export interface Policy {
  /** The file in which an administrator can declare our entries. */
  readonly file: string;
  /** The sources whose hooks the harness runs as managed ones. */
  readonly hookSources: readonly PolicySource[];
  /** Each setting under which the harness runs managed hooks only, as "KEY in PLACE". */
  readonly managedOnly: readonly string[];
  /** Each setting under which it runs no hook at all. */
  readonly allOff: readonly string[];
  /** The keys of those `Setup.offSwitches` that the policy overrules, joined by dots. */
  readonly overruled: readonly string[];
  /** Policy that exists and that we could not read, each with its place and the cause. */
  readonly unread: readonly string[];
}

export type PolicyReader = (machine: Machine) => Promise<Policy>;

/** Reads sources one by one, and keeps the errors of those that cannot be read. */
export class PolicySources {
  readonly unread: string[] = [];

  /** Gives no source for a place that is absent, empty or unreadable. */
  async read(
    place: string,
    load: (place: string) => JsonObject | Promise<JsonObject>,
  ): Promise<PolicySource[]> {
    try {
      const value = await load(place);
      return Object.keys(value).length > 0 ? [{ place, value }] : [];
    } catch (error) {
      const message = messageOf(error);
      this.unread.push(message.startsWith(place) ? message : `${place}: ${message}`);
      return [];
    }
  }
}
