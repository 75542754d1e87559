// `nxthooks-pack`: a host's form for config.toml asks it what to show, and whether what was filled
// in is sound.
import { stringify } from "smol-toml";
import { POLICIES } from "../core/hook.ts";
import { isObject, type JsonObject, messageOf, objectOf, parseJson } from "../core/json.ts";
import { VERSION } from "../core/version.ts";
import { parseConfig } from "../directory/config.ts";
import { loadBuiltinTables } from "../directory/read.ts";
import { toText } from "../system/files.ts";
import { sha256 } from "../system/hash.ts";
import { examples, exitWith, type Register } from "./command.ts";
import { print } from "./terminal.ts";

const MAX_REQUEST_BYTES = 4 * 1024 * 1024;

/** The keys that a host may edit, with their defaults. nxtpack.json lists the same paths. */
const FIELDS = [
  { path: ["policy", "default"], suggested: "enforce", enum: POLICIES },
  { path: ["scope", "include"], suggested: [], collection: "array", item_template: "" },
  { path: ["scope", "exclude"], suggested: [], collection: "array", item_template: "" },
] as const;

export const register: Register = (program) => {
  program.command("pack")
    .description("describe or validate a config for a host application, from JSON on stdin")
    .addHelpText("after", examples(`echo '{"action": "describe", "document": {}}' | nxthooks-pack`))
    .action(async () => {
      try {
        print(JSON.stringify(await answer(readRequest())));
      } catch (error) {
        exitWith(1);
        print(
          JSON.stringify({
            ok: false,
            error: `Native Hooks configuration rejected: ${messageOf(error)}`,
          }),
        );
      }
    });
};

function readRequest(): JsonObject {
  const buffer = new Uint8Array(MAX_REQUEST_BYTES + 1);
  let size = 0;
  while (size < buffer.length) {
    const count = Deno.stdin.readSync(buffer.subarray(size));
    if (!count) break;
    size += count;
  }
  if (size > MAX_REQUEST_BYTES) throw new Error("the request is larger than 4 MiB");
  return objectOf(parseJson(toText(buffer.subarray(0, size))));
}

async function answer({ action, document, ...others }: JsonObject): Promise<JsonObject> {
  if (
    (action !== "describe" && action !== "validate") || !isObject(document) ||
    Object.keys(others).length > 0
  ) {
    throw new Error(
      'the request must be a JSON object with only "action" (describe or validate) and "document"',
    );
  }
  refuseNull(document, []);
  const builtinTables = await loadBuiltinTables();
  const errors = parseConfig(stringify(document), builtinTables).complaints.filter(({ severity }) =>
    severity === "error"
  );
  if (errors.length > 0) throw new Error(errors.map(({ message }) => message).join("; "));

  const fields = FIELDS.map((field) => {
    const value = objectOf(document[field.path[0]])[field.path[1]];
    return { ...field, present: value !== undefined, suggested: value ?? field.suggested };
  });
  const revision = await sha256(JSON.stringify([VERSION, FIELDS]));
  return { ok: true, revision, valid: true, ...(action === "describe" && { fields }) };
}

/** The TOML writer would drop the key, and so call a document sound that cannot be saved. */
function refuseNull(value: unknown, path: readonly string[]): void {
  if (value === null) throw new Error(`"${path.join(".")}" is null, which TOML cannot hold`);
  if (typeof value === "object") {
    for (const [key, inner] of Object.entries(value)) {
      refuseNull(inner, [...path, key]);
    }
  }
}
