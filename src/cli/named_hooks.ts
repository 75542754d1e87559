import type { Hook } from "../core/hook.ts";
import type { Directory } from "../directory/directory.ts";
import { didYouMean } from "../directory/validate.ts";

/** The hooks that the user has named. A name that no hook has may stand for a whole collection. */
export function hooksNamed(names: readonly string[], { hooks, notice }: Directory): Hook[] {
  const named = names.flatMap((name) => {
    const exact = hooks.filter((hook) => hook.name === name);
    const found = exact.length > 0 ? exact : hooks.filter((hook) => hook.collection?.name === name);
    if (found.length > 0) return found;
    const hint = notice || didYouMean(name, hooks.map((hook) => hook.name));
    throw new Error(`no hook is named "${name}". ${hint}`);
  });
  return [...new Set(named)];
}
