import { messageOf } from "../core/json.ts";
import { basename, dirname } from "../core/paths.ts";
import { attempt, lstat } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { readStore, updateStore } from "../system/store.ts";
import type { Problem } from "./directory.ts";
import type { Reader } from "./reader.ts";
import { error, type Parsed } from "./validate.ts";

interface Stored {
  version: 1;
  /** Path to text. */
  files: Record<string, string>;
}

const MAX_FILE_BYTES = 8 * 1024 * 1024;

/** One that cannot be looked at may still be there. */
function isDeleted(file: string): boolean {
  return attempt(() => !lstat(file)) ?? false;
}

/** Reads users' files so that one that breaks keeps its last good version in force. */
export class LastGood {
  readonly problems: Problem[] = [];
  readonly #path: string;
  readonly #before: Readonly<Record<string, string>>;
  readonly #sound: Record<string, string> = {};

  constructor(readonly machine: Machine, readonly reader: Reader) {
    this.#path = `${machine.folder("state")}/last-good.json`;
    this.#before = readStore<Stored>(this.#path).files ?? {};
  }

  /** The file's sound parts and, while it has errors, the parts of its last good version that it now lacks. */
  async read<T>(
    file: string,
    parse: (text: string) => Parsed<T> | Promise<Parsed<T>>,
  ): Promise<Map<string, T>> {
    let text: string | undefined;
    let parsed: Parsed<T>;
    try {
      text = this.#text(file);
      if (text === undefined) return new Map();
      parsed = await parse(text);
    } catch (cause) {
      parsed = { parts: new Map(), complaints: [error(`cannot be read: ${messageOf(cause)}`)] };
    }
    const broken = parsed.complaints.some(({ severity }) => severity === "error");
    const earlier = broken && typeof this.#before[file] === "string"
      ? (await parse(this.#before[file])).parts
      : new Map<string, T>();
    const standsIn = [...earlier.keys()].some((name) => !parsed.parts.has(name));
    for (const { message, severity } of parsed.complaints) {
      const sequel = standsIn && severity === "error"
        ? " (its last good version stays in force)"
        : "";
      this.problems.push({ file, severity, message: message + sequel });
    }
    // A file that has never been sound still has guards worth keeping.
    if (text !== undefined && !standsIn && (!broken || parsed.parts.size > 0)) {
      this.#sound[file] = text;
    }
    return new Map([...earlier, ...parsed.parts]);
  }

  /** For a folder that cannot be listed: the files in it that have a last good version. */
  namesOnceIn(folder: string): string[] {
    return Object.keys(this.#before).filter((file) => dirname(file) === folder).map((file) =>
      basename(file)
    ).sort();
  }

  #text(file: string): string | undefined {
    const info = this.reader.stat(file);
    if (!info && lstat(file)) throw new Error("it is a link to nothing");
    if (info && !info.isFile) throw new Error("it is not a file");
    if (info && info.size > MAX_FILE_BYTES) throw new Error("it is larger than 8 MiB");
    return this.reader.text(file);
  }

  save(): void {
    updateStore<Stored, void>(this.#path, (stored) => {
      const kept = Object.entries({ ...stored.files, ...this.#sound }).filter(([file]) =>
        !isDeleted(file)
      );
      if (kept.length > 0 || stored.files) {
        Object.assign(stored, { version: 1, files: Object.fromEntries(kept) });
      }
    });
  }
}
