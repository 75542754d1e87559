import { messageOf } from "../core/json.ts";
import { brokenLinkAt } from "../system/links.ts";
import type { Machine } from "../system/machine.ts";
import type { Problem } from "./directory.ts";
import { LastGood } from "../system/last_good.ts";
import { Reader } from "./reader.ts";
import { error, type Parsed } from "./validate.ts";

const MAX_FILE_BYTES = 8 * 1024 * 1024;

/** What the readers of one directory share: the machine, the file stamps and the problems found. */
export class LoadContext {
  readonly problems: Problem[] = [];
  readonly reader = new Reader();
  readonly lastGood: LastGood;

  constructor(readonly machine: Machine) {
    this.lastGood = new LastGood(machine);
  }

  /** Gives a file's sound parts. While it has errors, its last good version fills in the rest. */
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
    const goodText = broken ? this.lastGood.textOf(file) : undefined;
    const earlier = goodText === undefined ? new Map<string, T>() : (await parse(goodText)).parts;
    const standsIn = [...earlier.keys()].some((name) => !parsed.parts.has(name));
    const sequel = standsIn ? " (its last good version stays in force)" : "";
    for (const { message, severity } of parsed.complaints) {
      this.problems.push({
        file,
        severity,
        message: severity === "error" ? message + sequel : message,
      });
    }
    // A file that has never been sound still has guards worth keeping.
    if (text !== undefined && !standsIn && (!broken || parsed.parts.size > 0)) {
      this.lastGood.keep(file, text);
    }
    return new Map([...earlier, ...parsed.parts]);
  }

  #text(file: string): string | undefined {
    const info = this.reader.stat(file);
    const link = info ? undefined : brokenLinkAt(file);
    if (link === file) throw new Error("it is a link to nothing");
    if (link && this.lastGood.textOf(file) !== undefined) {
      throw new Error(`${link} is a link to nothing`);
    }
    if (info && !info.isFile) throw new Error("it is not a file");
    if (info && info.size > MAX_FILE_BYTES) throw new Error("it is larger than 8 MiB");
    return this.reader.text(file);
  }
}
