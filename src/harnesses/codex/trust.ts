// Codex runs a hook only while config.toml holds the hash of its definition under its position in
// hooks.json. So whenever a hook moves or is updated, its trust has to follow: other people's too.
import type { JsonObject } from "../../core/json.ts";
import { realPath } from "../../system/files.ts";
import { readExact, type Settings } from "../../system/settings/mod.ts";
import { type Handler, handlersIn, identityOf, type Placed } from "../shared/handlers.ts";
import { isOurCommand } from "../shared/marker.ts";
import { hashOf, snakeCase } from "./trust_hash.ts";
import { changeTrust, trustTables } from "./trust_tables.ts";

/** A trust table's key: the hooks file, the event, the group's position and the handler's. */
const TABLE_KEY = /^(.*):\w+:\d+:\d+$/s;

type HooksFile = Pick<Settings, "value">;

export function isOurs({ handler }: Handler): boolean {
  return isOurCommand(handler.command);
}

/** What the text of config.toml says about the hooks of one file. */
export class CodexTrust {
  readonly #tables: Record<string, JsonObject>;

  /** `spelling` is the hooks file's path as Codex writes it in the keys of its tables. */
  constructor(readonly config: string, readonly text: string, readonly spelling: string) {
    this.#tables = trustTables(config, text);
  }

  /**
   * The trust for `file` under whichever path to it Codex has recorded, `spelling` for choice.
   * `text` stands in for the config while an edit to it is only planned.
   */
  static asRecorded(
    config: string,
    file: string,
    { spelling = file, text = readExact(config) ?? "" } = {},
  ): CodexTrust {
    const recorded = Object.keys(trustTables(config, text))
      .flatMap((key) => TABLE_KEY.exec(key)?.[1] ?? [])
      .filter((path) => realPath(path) === realPath(file));
    const chosen = recorded.includes(spelling) ? spelling : recorded[0] ?? spelling;
    return new CodexTrust(config, text, chosen);
  }

  #keyOf({ event, at }: Placed): string {
    return `${this.spelling}:${snakeCase(event)}:${at.join(":")}`;
  }

  async #hasHash(position: Placed, definition: Handler): Promise<boolean> {
    return this.#tables[this.#keyOf(position)]?.trusted_hash === await hashOf(definition);
  }

  isTrusted(hook: Placed): Promise<boolean> {
    return this.#hasHash(hook, hook);
  }

  isSwitchedOff(hook: Placed): boolean {
    return this.#tables[this.#keyOf(hook)]?.enabled === false;
  }

  async whySkipped(hook: Placed): Promise<string | undefined> {
    if (this.isSwitchedOff(hook)) return "it is switched off in Codex";
    return await this.isTrusted(hook) ? undefined : "Codex does not trust it";
  }

  /** The config's text once the hooks file has changed. The hooks in `approved` gain trust. */
  async follow(
    before: HooksFile,
    after: HooksFile,
    approved: readonly Handler[] = [],
  ): Promise<string> {
    const approvedIds = new Set(approved.map(identityOf));
    const unmatched = handlersIn(before);
    const moves = new Map<string, string | undefined>(
      unmatched.map((old) => [this.#keyOf(old), undefined]),
    );
    const hashes = new Map<string, string>();
    for (const hook of handlersIn(after)) {
      const key = this.#keyOf(hook);
      const at = unmatched.findIndex((old) => isSameHook(old, hook));
      const [old] = at < 0 ? [] : unmatched.splice(at, 1);
      if (old) moves.set(this.#keyOf(old), key);

      const deservesTrust = approvedIds.has(identityOf(hook)) || (old && await this.isTrusted(old));
      const takesOverKey = !old && moves.has(key);
      if (deservesTrust && (takesOverKey || !await this.#hasHash(old ?? hook, hook))) {
        hashes.set(key, await hashOf(hook));
      }
      // A table that belongs to no hook must not fall to one that moves under it.
      if (!moves.has(key) && (old || hashes.has(key))) moves.set(key, undefined);
    }
    return changeTrust(this.config, this.text, { moves, hashes });
  }
}

/** Our entry for an event stays the same hook when an upgrade changes its command. */
function isSameHook(one: Handler, other: Handler): boolean {
  if (isOurs(one) && isOurs(other)) return one.event === other.event;
  return identityOf(one) === identityOf(other);
}
