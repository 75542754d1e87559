import { Argument } from "commander";
import * as z from "zod/mini";
import { loadBuiltinTables } from "../directory/read.ts";
import { CONFIG_TABLES, HOOK_KEYS, MANIFEST_ENTRY } from "../directory/schema.ts";
import { examples, type Register } from "./command.ts";
import { print } from "./terminal.ts";

async function schemaOf(file: string): Promise<z.ZodMiniType> {
  // Strict, so that an editor underlines a misspelt key.
  if (file === "manifest") {
    return z.strictObject({ hook: z.array(z.strictObject(MANIFEST_ENTRY.shape)) });
  }
  const builtins = await loadBuiltinTables();
  const hooks = z.record(z.string(), z.strictObject(HOOK_KEYS.shape));
  return z.partial(z.strictObject({ ...CONFIG_TABLES, ...builtins, hooks }));
}

/** Gives the JSON Schema of a "manifest" or of the "config". */
export async function jsonSchemaOf(file: string): Promise<object> {
  const schema = z.toJSONSchema(await schemaOf(file), {
    io: "input",
    target: "draft-7",
    unrepresentable: "any",
  });
  return { title: `nxthooks ${file}`, ...schema };
}

export const register: Register = (program) => {
  program.command("schema")
    .description("print the JSON Schema of a manifest or of config.toml, for an editor")
    .addArgument(new Argument("<file>").choices(["manifest", "config"]))
    .addHelpText(
      "after",
      examples("nxthooks schema manifest > ~/.config/nxt/hooks/manifest.schema.json"),
    )
    .action(async (file: string) => {
      print(JSON.stringify(await jsonSchemaOf(file), null, 2));
    });
};
