import { locate, type Located } from "./lines.ts";
import { findSecrets } from "../detect/scanner.ts";

/** A file as it was before a change. Nothing is read until it is asked for. */
export class Original {
  #text?: string;
  /** Each secret in it, and whether a pragma excuses it somewhere. */
  #secrets?: Map<string, boolean>;

  constructor(private readonly read: () => string) {}

  get text(): string {
    this.#text ??= this.read();
    return this.#text;
  }

  /** A pragma that the file did not give the value is itself something new. */
  holds({ value, excused }: Located): boolean {
    this.#secrets ??= secretsIn(this.text);
    const wasExcused = this.#secrets.get(value);
    return wasExcused === undefined ? this.text.includes(value) : wasExcused || !excused;
  }
}

function secretsIn(text: string): Map<string, boolean> {
  const secrets = new Map<string, boolean>();
  for (const { value, excused } of locate(text, findSecrets(text))) {
    secrets.set(value, excused || secrets.get(value) === true);
  }
  return secrets;
}
