// Starts the work that no tool call waits for. `builtins/snapshots/background.ts` does it.
import { selfCommand } from "../../system/self.ts";
import type { SnapshotSettings } from "./settings.ts";
import type { Store } from "./store.ts";

export interface Job {
  readonly project: string;
  readonly settings: SnapshotSettings;
  readonly harness: string;
  readonly session: string;
  /** The job lists its snapshot under this title. With none, it only looks at the project. */
  readonly title?: string;
}

export async function startDetachedJob(job: Job, { machine }: Store): Promise<void> {
  const { startDetached } = await import("../../system/process.ts");
  await startDetached(selfCommand("snapshots", "tend", JSON.stringify(job)), { cwd: machine.home });
}
