// Codex trusts each hook by its hash and its position, so taking one out or putting one back moves others' trust.
import { type JsonObject, textOf } from "../../core/json.ts";
import { realPath } from "../../system/files.ts";
import { hashOf, snakeCase } from "../../harnesses/codex/trust_hash.ts";
import { changeTrust, trustTables } from "../../harnesses/codex/trust_tables.ts";
import { readExact, type Settings } from "../../system/settings/mod.ts";
import type { Handler } from "./found.ts";
import { handlersIn, identityOf, type Placed } from "./handlers.ts";

const KEY = /^(.*):\w+:\d+:\d+$/s;

/** What config.toml says about the hooks of one file. */
export class CodexTrust {
  readonly text: string;
  /** The hooks file as Codex spells it. */
  readonly spelling: string;
  readonly #tables: Record<string, JsonObject>;

  /** `text` stands in for the config while an edit to it is still only planned. */
  constructor(
    readonly config: string,
    file: string,
    { spelling = file, text = readExact(config) ?? "" } = {},
  ) {
    this.text = text;
    this.#tables = trustTables(config, this.text);
    const spellings = Object.keys(this.#tables).flatMap((key) => KEY.exec(key)?.[1] ?? []);
    this.spelling =
      [spelling, ...spellings].find((one) =>
        spellings.includes(one) && realPath(one) === realPath(file)
      ) ??
        spelling;
  }

  #keyOf({ event, at }: Placed): string {
    return `${this.spelling}:${snakeCase(event)}:${at.join(":")}`;
  }

  async whySkipped(placed: Placed): Promise<string | undefined> {
    const table = this.#tables[this.#keyOf(placed)];
    if (table?.enabled === false) return "it is switched off in Codex";
    return textOf(table?.trusted_hash) === await hashOf(placed)
      ? undefined
      : "Codex does not trust it";
  }

  /** The config's text once the hooks file has changed. `returning` were trusted when they were taken out. */
  async follow(
    before: Settings,
    after: Pick<Settings, "value">,
    returning: readonly Handler[] = [],
  ): Promise<string> {
    const waiting = handlersIn(after);
    // A table that belongs to no hook must not fall to one that moves under it.
    const moves = new Map<string, string | undefined>(
      waiting.map((placed) => [this.#keyOf(placed), undefined]),
    );
    for (const old of handlersIn(before)) {
      const at = waiting.findIndex((fresh) => identityOf(fresh) === identityOf(old));
      moves.set(this.#keyOf(old), at < 0 ? undefined : this.#keyOf(waiting.splice(at, 1)[0]!));
    }
    const hashes = new Map<string, string>();
    for (
      const fresh of waiting.filter((one) =>
        returning.some((it) => identityOf(it) === identityOf(one))
      )
    ) {
      hashes.set(this.#keyOf(fresh), await hashOf(fresh));
    }
    return changeTrust(this.config, this.text, { moves, hashes });
  }
}
