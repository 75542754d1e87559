// The steps that an import and its undo share.
import { messageOf } from "../../core/json.ts";
import { dirname } from "../../core/paths.ts";
import { gatherProjectFiles } from "../../directory/project/gather.ts";
import { grantTrust, revokeTrust } from "../../directory/project/trust.ts";
import { Reader } from "../../directory/reader.ts";
import type { Machine } from "../../system/machine.ts";
import type { Step } from "../steps.ts";

/** Each step leans on the one before, so a failure ends the run. */
export async function runInOrder(steps: readonly Step[]): Promise<void> {
  for (const { action, path, run } of steps) {
    try {
      await run();
    } catch (error) {
      throw new Error(
        `Cannot ${action} ${path}: ${messageOf(error)}. Mend that, then run this command again.`,
      );
    }
  }
}

export function rename(from: string, to: string): Step[] {
  function run(): void {
    Deno.mkdirSync(dirname(to), { recursive: true });
    Deno.renameSync(from, to);
  }
  return [{ action: "create", path: to, run }, { action: "remove", path: from, run() {} }];
}

/** Trusts the project's hooks as they then are. With `revokes`, one that has none is not left trusted. */
export function retrust(project: string, machine: Machine, { revokes = false } = {}): Step {
  async function run(): Promise<void> {
    const files = await gatherProjectFiles(project, machine, new Reader());
    await (revokes && files.size === 0
      ? revokeTrust(project, machine)
      : grantTrust(project, machine, files));
  }
  return { action: "copy", path: `${project}/.nxt`, run };
}
