// Editing other programs' settings. Every change is spliced into the text, then checked by reading
// the text again.
import { parse as parseLoosely } from "jsonc-parser";
import { canonicalJson, isObject, type JsonObject, messageOf, valueAt } from "../../core/json.ts";
import { attempt, readBytes } from "../files.ts";
import { jsonSplicer } from "./json.ts";
import type { KeyPath, Splicer, Syntax } from "./syntax.ts";
import { parseToml, tomlSplicer } from "./toml.ts";

export type { KeyPath };

type EditableSyntax = Exclude<Syntax, "loose-json">;

/** Unlike `readText`, gives back text that encodes to the same bytes, or throws. */
export function readExact(file: string): string | undefined {
  return inFile(file, () => {
    const bytes = readBytes(file);
    const text = attempt(() =>
      bytes && new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes)
    );
    if (bytes && text === undefined) throw new Error("it is not UTF-8 text");
    return text;
  });
}

/** Puts the file's name in front of any error. */
export function inFile<T>(file: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw new Error(`${file}: ${messageOf(error)}`);
  }
}

export function isEmpty(value: unknown): boolean {
  return value === null || typeof value === "object" && Object.keys(value).length === 0;
}

/**
 * A settings file's text and what it means. Each change gives a new one, or throws rather than do
 * harm.
 */
export class Settings {
  readonly value: JsonObject;

  private constructor(
    readonly file: string,
    readonly text: string,
    private readonly splicer: Splicer,
  ) {
    const value = inFile(file, () => splicer.parse(text.replace(/^\uFEFF/, "")));
    if (!isObject(value)) throw new Error(`${file}: the top level is not a table of settings`);
    this.value = value;
  }

  /** A missing file reads as an empty one. */
  static async read(file: string, syntax: EditableSyntax): Promise<Settings> {
    return await Settings.parse(file, readExact(file) ?? "", syntax);
  }

  static async parse(file: string, text: string, syntax: EditableSyntax): Promise<Settings> {
    return new Settings(file, text, await splicerFor(syntax));
  }

  get(path: KeyPath): unknown {
    return valueAt(this.value, path);
  }

  /**
   * Adds a last item to the list at `path`, making the list and the tables above it where they are
   * missing.
   */
  append(path: KeyPath, item: unknown): Settings {
    const list = this.get(path);
    if (list === undefined) return this.set(path, [item]);
    if (list !== null && !Array.isArray(list)) {
      throw new Error(`${this.file}: ${path.join(".")} is not a list`);
    }
    return this.change(
      path,
      [...list ?? [], item],
      (text) => this.splicer.append(text, path, { value: item }),
    );
  }

  set(path: KeyPath, value: unknown): Settings {
    if (this.get(path) !== undefined) {
      return this.change(path, value, (text) => this.splicer.replace(text, path, value));
    }
    const [above, key] = [path.slice(0, -1), String(path.at(-1))];
    const table = this.get(above);
    if (table === undefined) return this.set(above, { [key]: value });
    if (table !== null && !isObject(table)) {
      throw new Error(`${this.file}: ${above.join(".")} is not a table`);
    }
    return this.change(
      above,
      { ...table, [key]: value },
      (text) => this.splicer.append(text, above, { key, value }),
    );
  }

  /** Removes a value, and then each list or table above it that this leaves empty. */
  remove(path: KeyPath): Settings {
    const [above, key] = [path.slice(0, -1), path.at(-1)];
    const holder = this.get(above);
    const rest = Array.isArray(holder)
      ? holder.filter((_, at) => at !== key)
      : Object.fromEntries(Object.entries(holder as JsonObject).filter(([name]) => name !== key));
    const next = this.change(above, rest, (text) => this.splicer.remove(text, path));
    const prune = above.length > 0 && isEmpty(rest) &&
      !this.splicer.holdsComment(next.text.replace(/^\uFEFF/, ""), above);
    return prune ? next.remove(above) : next;
  }

  private change(path: KeyPath, value: unknown, edit: (text: string) => string): Settings {
    const [mark = ""] = /^\uFEFF/.exec(this.text) ?? [];
    const text = mark + inFile(this.file, () => edit(this.text.slice(mark.length)));
    const next = attempt(() => new Settings(this.file, text, this.splicer));
    if (next && meaning(next.value) === meaning(withValue(this.value, path, value))) return next;
    throw new Error(
      `${this.file}: ${
        path.join(".") || "the top level"
      } is written in a way that cannot be edited safely`,
    );
  }
}

async function splicerFor(syntax: Syntax): Promise<Splicer> {
  if (syntax === "yaml") return (await import("./yaml.ts")).yamlSplicer;
  return syntax === "toml" ? tomlSplicer : jsonSplicer({ comments: syntax === "jsonc" });
}

/**
 * Leaves out what is empty: YAML reads an emptied block as null, and TOML loses an emptied list.
 */
function meaning(document: unknown): string {
  const withoutEmpty = (_key: string, value: unknown) => isEmpty(value) ? undefined : value;
  return canonicalJson(JSON.parse(JSON.stringify(document), withoutEmpty) ?? {});
}

function withValue(document: unknown, [key, ...below]: KeyPath, value: unknown): unknown {
  if (key === undefined) return value;
  const inner = withValue(valueAt(document, [key]), below, value);
  return Array.isArray(document)
    ? document.with(key as number, inner)
    : { ...document as JsonObject, [key]: inner };
}

export function readToml(file: string, text = readExact(file) ?? ""): JsonObject {
  return inFile(file, () => parseToml(text.replace(/^\uFEFF/, "")));
}

export async function readSetting(file: string, syntax: Syntax, path: KeyPath): Promise<unknown> {
  return syntax === "loose-json"
    ? valueAt(parseLoosely(readExact(file) ?? ""), path)
    : (await Settings.read(file, syntax)).get(path);
}
