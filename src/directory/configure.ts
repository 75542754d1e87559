// Applies the config files to the hooks that were declared.
import type { Hook, Policy } from "../core/hook.ts";
import { resolvePath } from "../core/paths.ts";
import { type Layer, mergedTable, overrideOf } from "./config.ts";
import type { Config, Problem } from "./directory.ts";
import type { Declared } from "./hooks_folder.ts";
import type { LoadContext } from "./load_context.ts";
import { CONFIG_TABLES } from "./schema.ts";
import { isRooted, scopeGlob } from "./scope.ts";
import { toHook } from "./to_hook.ts";
import { closest, validate } from "./validate.ts";

/** `layers` are the config files, the user's first. */
export function configureHooks(
  declared: readonly Declared[],
  layers: readonly Layer[],
  context: LoadContext,
): Hook[] {
  const { machine } = context;
  const table = mergedTable(layers, "policy", CONFIG_TABLES.policy);
  const defaultPolicy = policyVariable(context) ?? table.default ?? "enforce";
  const allOffUntil = new Date(table.off_until ?? 0).getTime();
  context.problems.push(...layers.flatMap((layer) => unusedOverrides(layer, declared)));
  return declared.map((one) => {
    if (one.tier === "library") {
      return toHook(one, { overrides: [], defaultPolicy: "enforce", machine });
    }
    const overrides = layers.map((layer) => ({
      file: layer.file,
      keys: overrideOf(layer, one.entry.name) ?? {},
    }));
    const hook = toHook(one, { overrides, defaultPolicy, machine });
    const offUntil = Math.max(hook.offUntil ?? 0, allOffUntil) || undefined;
    return { ...hook, enabled: hook.enabled && table.enabled !== false, offUntil };
  });
}

/** Reads `[install]` and `[scope]`. */
export function configurePlaces(
  layers: readonly Layer[],
  { machine, problems }: LoadContext,
): Pick<Config, "root" | "include" | "exclude"> {
  const { include = [], exclude = [] } = mergedTable(layers, "scope", CONFIG_TABLES.scope);
  // Only the user's own file can move the runtime.
  const { root } = mergedTable(layers.slice(0, 1), "install", CONFIG_TABLES.install);
  for (const layer of layers) {
    const written = mergedTable([layer], "scope", CONFIG_TABLES.scope);
    for (const text of Object.values(written).flat().filter((glob) => !isRooted(glob))) {
      const message =
        `[scope]: "${text}" never matches a project's whole path. Start it with ~/, / or */`;
      problems.push({ file: layer.file, severity: "error", message });
    }
  }
  return {
    root: root && resolvePath(root, { ...machine, cwd: machine.home }),
    include: include.map((text) => scopeGlob(text, machine)),
    exclude: exclude.map((text) => scopeGlob(text, machine)),
  };
}

function policyVariable({ machine, problems }: LoadContext): Policy | undefined {
  const complaints: Problem[] = [];
  const value = { default: machine.env("NXTHOOKS_POLICY")?.trim() || undefined };
  const policy = validate(CONFIG_TABLES.policy, value, { where: "", complaints })?.default;
  problems.push(...complaints.map((complaint) => ({ ...complaint, file: "NXTHOOKS_POLICY" })));
  return policy;
}

function unusedOverrides({ file, tables }: Layer, declared: readonly Declared[]): Problem[] {
  const tiers = new Map(declared.map(({ entry, tier }) => [entry.name, tier]));
  const names = [...tables.keys()].flatMap((table) => /^hooks\.(.*)/s.exec(table)?.[1] ?? []);
  return names.filter((name) => !tiers.has(name) || tiers.get(name) === "library").map((name) => {
    const guess = closest(name, [...tiers.keys()]);
    const why = tiers.has(name)
      ? "a library hook cannot be changed"
      : `no hook has that name${guess ? `. Did you mean "${guess}"?` : ""}`;
    return { file, severity: "warning", message: `[hooks.${name}] has no effect: ${why}` };
  });
}
