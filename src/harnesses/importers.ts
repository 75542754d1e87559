// The harnesses whose own hooks and plugins we can read.
import type { Harness } from "./harness.ts";
import { DIALECT_IDS } from "./dialects.ts";
import { loadHarness } from "./mod.ts";
import type { Importer } from "./shared/importer.ts";
import type { PluginFormat } from "./shared/plugin_format.ts";

export interface Importable {
  readonly harness: Harness;
  readonly importer: Importer;
}

export interface PluginHost {
  readonly harness: Harness;
  readonly format: PluginFormat;
}

export async function loadImporters(): Promise<Importable[]> {
  const found: Importable[] = [];
  for (const id of DIALECT_IDS) {
    const harness = await loadHarness(id);
    if (harness?.importer) found.push({ harness, importer: (await harness.importer()).default });
  }
  return found;
}

export async function loadPluginHosts(): Promise<PluginHost[]> {
  return (await loadImporters()).flatMap(({ harness, importer }) =>
    importer.plugins ? [{ harness, format: importer.plugins }] : []
  );
}
