// The keys of a manifest and of config.toml, as Markdown, from the schemas that editors get.
import { jsonSchemaOf } from "../../src/cli/schema.ts";
import { code, table } from "./markdown.ts";

/** The parts of a JSON Schema that the manual shows. */
interface Schema {
  readonly type?: string;
  readonly description?: string;
  readonly default?: unknown;
  readonly enum?: readonly string[];
  readonly anyOf?: readonly Schema[];
  readonly items?: Schema;
  readonly properties?: Readonly<Record<string, Schema>>;
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: "text",
  integer: "number",
  number: "number",
  boolean: "boolean",
  object: "table",
};

/** Says what a key takes. Of a union it names the widest form, which the schemas put first. */
function typeOf(schema: Schema): string {
  if (schema.anyOf) return typeOf(schema.anyOf[0]!);
  if (schema.enum) return schema.enum.map(code).join(", ");
  if (schema.items) return schema.items.enum ? `list of ${typeOf(schema.items)}` : "list";
  return TYPE_NAMES[schema.type ?? ""] ?? "any";
}

function meaningOf(key: string, schema: Schema): string {
  if (!schema.description) throw new Error(`The key "${key}" needs a description in its schema`);
  return schema.description;
}

function defaultOf({ default: value }: Schema): string {
  const shown = JSON.stringify(value ?? []);
  return shown === "[]" ? "" : code(shown);
}

export async function manifestKeys(): Promise<string> {
  const manifest = await jsonSchemaOf("manifest") as Schema;
  const { name, ...others } = manifest.properties!.hook!.items!.properties!;
  const rows = Object.entries({ name: name!, ...others })
    .map(([key, schema]) => [code(key), typeOf(schema), meaningOf(key, schema)]);
  return table(["Key", "Takes", "Meaning"], rows);
}

/** Lists the tables that have fixed keys. The page describes those whose keys are names. */
export async function configKeys(): Promise<string> {
  const config = await jsonSchemaOf("config") as Schema;
  return Object.entries(config.properties!).flatMap(([name, { properties }]) => {
    if (!properties) return [];
    const rows = Object.entries(properties).map(([key, schema]) => [
      code(key),
      typeOf(schema),
      defaultOf(schema),
      meaningOf(`${name}.${key}`, schema),
    ]);
    return `### ${code(`[${name}]`)}\n\n${table(["Key", "Takes", "Default", "Meaning"], rows)}`;
  }).join("\n\n");
}
