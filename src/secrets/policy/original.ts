import { locate, type Located } from "./lines.ts";
import { findSecrets } from "../detect/scanner.ts";

/** A file as it was before a change. Nothing is read until it is asked for. */
export class Original {
  #text?: string;
  /** Each secret in it, and whether a pragma excuses it somewhere. */
  #secrets?: Map<string, boolean>;

  constructor(private readonly read: () => string) {}

  get text(): string {
    return this.#text ??= this.read();
  }

  /** A pragma that the file did not give the value is itself something new. */
  holds({ value, excused }: Located): boolean {
    this.#secrets ??= locate(this.text, findSecrets(this.text))
      .reduce(
        (known, secret) => known.set(secret.value, known.get(secret.value) || secret.excused),
        new Map(),
      );
    const wasExcused = this.#secrets.get(value);
    return wasExcused === undefined ? this.text.includes(value) : wasExcused || !excused;
  }
}
