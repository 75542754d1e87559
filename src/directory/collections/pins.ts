// collections.toml, which pins each collection of the user or of a project to one commit.
import * as z from "zod/mini";
import { listOf } from "../../core/json.ts";
import type { Machine } from "../../system/machine.ts";
import {
  type Complaint,
  error,
  type Parsed,
  parseToml,
  unknownKey,
  validate,
} from "../validate.ts";

const PINS_FILE = "collections.toml";
export const PROJECT_PINS = `.nxt/${PINS_FILE}`;

/** A collection's name starts the names of its hooks, as "project" and "library" do for others. */
export const COLLECTION_NAME = /^(?!(project|library)$)[A-Za-z0-9][\w.-]{0,63}$/;

const optionalText = z.optional(z.string());
const fullId = z.optional(
  z.string().check(z.regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, "must be a full id, in lower case")),
);

const PIN = z.object({
  name: z.string().check(z.regex(COLLECTION_NAME, "cannot be the name of a collection")),
  /** A git URL, a folder, or the id of a plugin that is installed in a harness. */
  source: z.string(),
  /** The branch, tag or commit that `update` follows. Without it, the default branch. */
  ref: optionalText,
  /** The folder inside the source. */
  path: optionalText,
  /** The plugin, where the source is a marketplace. */
  plugin: optionalText,
  /** The marketplace that names `source` as the plugin's repository. `update` asks it again. */
  marketplace: z.optional(z.object({ source: z.string(), ref: optionalText, path: optionalText })),
  commit: fullId,
  /** The hash of all files, for a source that has no commits. */
  digest: fullId,
  /** The harness that runs this plugin by itself. */
  installed_in: optionalText,
  /** The one project that such a plugin is installed for. */
  only_in: optionalText,
  /** What that harness adds to the environment of the plugin's hooks. */
  env: z.optional(z.record(z.string(), z.string())),
});

export type Pin = z.infer<typeof PIN>;

export function userPinsFile(machine: Machine): string {
  return `${machine.folder("config")}/${PINS_FILE}`;
}

export function parsePins(text: string): Parsed<Pin> {
  const parts = new Map<string, Pin>();
  const complaints: Complaint[] = [];
  const { collection = [], ...others } = parseToml(text, complaints);
  if (text.trim() === "") complaints.push(error("is empty. Restore it, or delete the file"));
  if (!Array.isArray(collection)) {
    complaints.push(error("write [[collection]] in place of [collection]"));
  }
  complaints.push(...Object.keys(others).map((key) => unknownKey(key, ["collection"], "")));
  for (const [at, table] of listOf(collection).entries()) {
    const where = `collection ${at + 1}: `;
    const pin = validate(PIN, table, { where, complaints });
    if (!pin) continue;
    if (!pin.commit && !pin.digest) complaints.push(error(`${where}"commit" is missing`));
    else if (parts.has(pin.name)) complaints.push(error(`${where}"${pin.name}" is there twice`));
    else parts.set(pin.name, pin);
  }
  return { parts, complaints };
}

/** A text that is equal for pins whose files are the same. */
export function contentKeyOf({ commit, digest, path, plugin }: Pin): string {
  return JSON.stringify([commit, digest, path, plugin]);
}

/** Whether two pins take the same folder or plugin from one source, at whatever version. */
export function isSameSource(one: Pin, other: Pin): boolean {
  return one.source === other.source && one.path === other.path && one.plugin === other.plugin;
}

/** The commit, or the digest, as people see it. */
export function shortVersionOf({ commit, digest }: Pick<Pin, "commit" | "digest">): string {
  return (commit ?? digest ?? "").slice(0, 12);
}
