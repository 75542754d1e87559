// Whether a harness's own settings run someone else's hook after a tool, as they do a formatter.
import { isInside, relative } from "../../core/paths.ts";
import { supportFor } from "../../harnesses/harness.ts";
import { loadHarness } from "../../harnesses/mod.ts";
import { handlersIn, hooksIn } from "../../harnesses/shared/handlers.ts";
import { isOurCommand } from "../../harnesses/shared/marker.ts";
import type { Store } from "../../workspace/changes/store.ts";

/** It reads the user's settings, and a project's files of the same name. */
export async function hasOtherHooks(id: string, { machine, project }: Store): Promise<boolean> {
  const harness = await loadHarness(id);
  const wiring = harness?.setup(machine).wiring;
  if (!harness || wiring?.kind !== "stanzas") return false;
  const support = supportFor(harness, "after_tool");
  const native = support && "native" in support ? support.native : undefined;
  const inProject = isInside(wiring.file, machine.home)
    ? [`${project}/${relative(machine.home, wiring.file)}`]
    : [];
  const local = inProject.map((file) => file.replace(/\.json$/, ".local.json"));
  return [wiring.file, ...inProject, ...local].some((file) =>
    handlersIn({ value: { hooks: hooksIn(file) } })
      .some(({ event, handler }) => event === native && !isOurCommand(handler.command))
  );
}
