import type * as z from "zod/mini";
import { isObject, lookUp } from "../core/json.ts";
import { CONFIG_TABLES, HOOK_KEYS, type HookKeys } from "./schema.ts";
import { type Complaint, error, type Parsed, parseToml, unknownKey, validate } from "./validate.ts";

export type Tables = Readonly<Record<string, z.ZodMiniType>>;

/** Gives the sound tables of config.toml, with `[hooks.NAME]` under "hooks.NAME". */
export function parseConfig(text: string, builtinTables: Tables): Parsed<unknown> {
  const schemas: Tables = { ...CONFIG_TABLES, ...builtinTables };
  const parts = new Map<string, unknown>();
  const complaints: Complaint[] = [];

  function take(name: string, schema: z.ZodMiniType, table: unknown): void {
    // Kept as written, so that a default in one layer does not hide a value in the layer below.
    if (validate(schema, table, { where: `[${name}]: `, complaints }) !== undefined) {
      parts.set(name, table);
    }
  }

  for (const [name, table] of Object.entries(parseToml(text, complaints))) {
    const schema = lookUp(schemas, name);
    if (schema) take(name, schema, table);
    else if (name === "hook") {
      complaints.push(error("hooks are declared in hooks.d, not here. Move each [[hook]] there"));
    } else if (name !== "hooks") {
      complaints.push(unknownKey(name, [...Object.keys(schemas), "hooks"], ""));
    } else if (!isObject(table)) {
      complaints.push(error('"hooks" must be tables, written [hooks.NAME]'));
    } else for (const [hook, keys] of Object.entries(table)) take(`hooks.${hook}`, HOOK_KEYS, keys);
  }
  return { parts, complaints };
}

/** One config file's sound tables. */
export interface Layer {
  readonly file: string;
  readonly tables: ReadonlyMap<string, unknown>;
}

/** One table across the layers, lowest first, with its defaults. */
export function mergedTable<T>(
  layers: readonly Layer[],
  name: string,
  schema: z.ZodMiniType<T>,
): T {
  const merged = Object.assign({}, ...layers.map(({ tables }) => tables.get(name)));
  return validate(schema, merged, { where: "", complaints: [] }) ?? schema.parse({});
}

/** The user's switches for one project's hooks, as a layer of `[hooks.NAME]` tables. */
export function switchesFor(repository: string, user: Layer): Layer {
  const projects = mergedTable([user], "projects", CONFIG_TABLES.projects);
  const switches = Object.entries(lookUp(projects, repository)?.hooks ?? {});
  const tables = new Map(switches.map(([name, keys]) => [`hooks.${name}`, keys]));
  return { file: user.file, tables };
}

export function overrideOf({ tables }: Layer, hook: string): HookKeys | undefined {
  return tables.get(`hooks.${hook}`) as HookKeys | undefined;
}
