// The part of `verify` that asks whether what an agent does can be undone.
import { messageOf } from "../core/json.ts";
import { whyOff } from "../core/select.ts";
import { stat } from "../system/files.ts";
import { findGit } from "../system/git.ts";
import { findGaps } from "../workspace/changes/gaps.ts";
import { SNAPSHOT_HOOK, type SnapshotSettings } from "../workspace/changes/settings.ts";
import {
  allStores,
  isWalkable,
  locateStore,
  type Store,
  storeExists,
} from "../workspace/changes/store.ts";
import type { Finding } from "./finding.ts";
import type { Installation } from "./installation.ts";

const SUBJECT = "snapshots";
const LEVELS = { all: "gap", folder: "warn", files: "note" } as const;

export function checkSnapshots({ machine, directory, project }: Installation): Finding[] {
  const hook = directory.hooks.find(({ name }) => name === SNAPSHOT_HOOK);
  const why = hook && whyOff(hook, Date.now());
  if (why) {
    const message = `${SNAPSHOT_HOOK} is off, so nothing can be undone: ${why}`;
    return [{
      level: "warn",
      subject: SUBJECT,
      message,
      fix: `run \`nxthooks enable ${SNAPSHOT_HOOK}\``,
    }];
  }
  const settings = directory.config.builtins.snapshots as SnapshotSettings;
  const here = locateStore(project ?? machine.home, { machine, settings });
  if (!findGit(machine)) return findingsOf(here);
  const elsewhere = allStores(here)
    .filter((store) => store.folder !== here.folder && isWalkable(store) && stat(store.project))
    .flatMap(findingsOf).filter(({ level }) => level !== "note")
    .map((finding): Finding => ({ ...finding, level: "warn" }));
  // People run `verify` in their home folder, where they start no agent.
  return [...isWalkable(here) ? findingsOf(here) : [], ...elsewhere];
}

function findingsOf(store: Store): Finding[] {
  try {
    storeExists(store);
  } catch (error) {
    return [{ level: "gap", subject: SUBJECT, message: messageOf(error) }];
  }
  return findGaps(store).map(({ extent, message, fix }) => ({
    level: LEVELS[extent],
    subject: SUBJECT,
    message,
    fix,
  }));
}
