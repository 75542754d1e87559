/** Waits for something that a background process does, and gives it. */
export async function eventually<T>(
  look: () => T | undefined | false,
  limitMs = 30_000,
): Promise<T> {
  for (const started = Date.now(); Date.now() - started < limitMs;) {
    const found = look();
    if (found) return found;
    await new Promise((next) => setTimeout(next, 20));
  }
  throw new Error(`It never happened: ${look}`);
}
