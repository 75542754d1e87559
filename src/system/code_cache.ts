// Deno keeps our compiled code in SQLite, and exits without folding the write-ahead log into the
// database. Each start then reads the whole log again, which costs a tenth of a start at 4 MB.
import { attempt, readText, stat, writeAtomic } from "./files.ts";

const DATABASES = ["v8_code_cache_v2", "dep_analysis_cache_v2", "node_analysis_cache_v2"];
const MAX_LOG_BYTES = 64 * 1024;

/** Empties the logs once they have grown, where the cache is the one that our shims name. */
export async function compactCodeCache(): Promise<void> {
  const folder = Deno.env.has("NXTHOOKS_USER_DENO_DIR") ? Deno.env.get("DENO_DIR") : undefined;
  const size = folder ? stat(`${folder}/${DATABASES[0]}-wal`)?.size ?? 0 : 0;
  if (size <= MAX_LOG_BYTES) return;
  // Loading SQLite is slow, so a log that could not be emptied is left until it has changed.
  const tried = `${folder}/compaction-tried`;
  if (readText(tried) === `${size}`) return;
  writeAtomic(tried, `${size}`);
  const { DatabaseSync } = await import("node:sqlite");
  for (const name of DATABASES.filter((each) => stat(`${folder}/${each}`))) {
    attempt(() => new DatabaseSync(`${folder}/${name}`).exec("PRAGMA wal_checkpoint(TRUNCATE)"));
  }
}
