// How credentials are named to the model and the user, without their values.
import { isInside, relative } from "../../core/paths.ts";
import { maskerFor, preview } from "../../secrets/mask.ts";
import type { Located } from "../../secrets/policy/lines.ts";
import type { Machine } from "../../system/machine.ts";

/** A credential that a call adds to a file, a command or a tool's input. */
export interface Addition extends Located {
  readonly place: string;
}

export const ADVICE = "Read it from an environment variable instead, and keep the value in a " +
  ".env file that git ignores or in a secret store.";

export function shownPath(path: string, project: string): string {
  return isInside(path, project) ? relative(project, path) : path;
}

/** As in `npm access token (npm_****) in src/a.py:3; and more`. */
export async function listAdditions(
  additions: readonly Addition[],
  { machine, maxReported }: { machine: Machine; maxReported: number },
): Promise<string> {
  const mask = await maskerFor(machine);
  const shown = additions.slice(0, maxReported).map(({ kind, value, place }) => {
    // A path or a field's name may be, or hold, the value.
    return `${kind} (${preview(value)}) in ${mask(place.replaceAll(value, preview(value)))}`;
  });
  return shown.join("; ") + (additions.length > maxReported ? "; and more" : "");
}
