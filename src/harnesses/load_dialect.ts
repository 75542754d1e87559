import { loadHarness } from "./mod.ts";
import type { Dialect } from "./shared/dialect.ts";

export async function loadDialect(id: string): Promise<Dialect | undefined> {
  const harness = await loadHarness(id);
  return (await harness?.dialect?.())?.default;
}
