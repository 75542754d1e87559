import type { Problem } from "./directory.ts";
import type { Declared } from "./hooks_folder.ts";

/** One hook for each name, in name order. `declared` comes lowest tier first. */
export function settleCollisions(declared: readonly Declared[], problems: Problem[]): Declared[] {
  const byName = new Map<string, Declared>();
  for (const later of declared) {
    const { name } = later.entry;
    const earlier = byName.get(name);
    const refused = earlier && earlier.tier !== later.tier &&
      (earlier.tier === "library" || later.tier === "project");
    if (!refused) byName.set(name, later);
    if (!earlier) continue;
    const other = earlier.origin ? `the ${earlier.tier} hook in ${earlier.origin}` : "the built-in";
    const message = refused
      ? `hook "${name}" does not run, because ${other} has that name ` +
        "and cannot be replaced from here. Rename it"
      : `hook "${name}" replaces ${other}`;
    // A lower tier, or the library's first folder, is there to be replaced. Any other is a mistake.
    const meant = !refused && (earlier.tier !== later.tier || later.tier === "library");
    problems.push({ file: later.origin, severity: meant ? "warning" : "error", message });
  }
  return [...byName.values()].sort((a, b) => a.entry.name < b.entry.name ? -1 : 1);
}
