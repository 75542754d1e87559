// Notices: texts that the user hears once. `conclude` drops those that the session has had.
import type { Answer, Notice } from "../core/verdict.ts";
import { noticeAbout } from "../directory/directory.ts";
import { fingerprint } from "../system/hash.ts";
import { coversRepository } from "./enabled_hooks.ts";
import type { OtherProject } from "./other_projects.ts";
import type { Prepared } from "./prepare.ts";
import type { State } from "./state.ts";

/** A source runs on every event, so it loads its code only when it may have something to say. */
type NoticeSource = (prepared: Prepared) => readonly Notice[] | Promise<readonly Notice[]>;

const SOURCES: readonly NoticeSource[] = [
  unguardedHarnesses,
  unreadableFolderName,
  hooksThatWaitForTrust,
];

/** The texts of this event's notices: those in the built-ins' answer, and the dispatcher's own. */
export async function noticesFor(answer: Answer, prepared: Prepared): Promise<string[]> {
  const notices = [...answer.notices ?? []];
  for (const source of SOURCES) notices.push(...await source(prepared));
  return notices
    .filter(({ text, once }) => once === "session" || claimFirstTime(text, prepared.state))
    .map(({ text }) => text);
}

function hooksThatWaitForTrust(prepared: Prepared): Notice[] {
  const { project, directory, otherProjects, state: { repositories } } = prepared;
  // Another work tree of the session's repository shares its trust, and so has nothing to add.
  const isNews = ({ root }: OtherProject): boolean =>
    repositories.mainNameOf(root) !== repositories.mainNameOf(project) &&
    coversRepository(repositories.around(root, project) ?? root, prepared);
  const ofOthers = otherProjects.filter((other) => other.directory.notice && isNews(other))
    .map((other) => noticeAbout(other.root, other.directory));
  return [directory.notice, ...ofOthers].flatMap((text) => text ? [{ text, once: "session" }] : []);
}

/** A name that is not UTF-8 reaches us with U+FFFD in place of its bytes, so we cannot open it. */
function unreadableFolderName({ call: { cwd }, state }: Prepared): Notice[] {
  if (!cwd.includes("\uFFFD") || state.machine.isFolder(cwd)) return [];
  const text = "[nxthooks] This folder's path is not valid UTF-8, so project hooks and undo " +
    "do not work here. Rename the folder.";
  return [{ text, once: "session" }];
}

async function unguardedHarnesses({ call, caller, state }: Prepared): Promise<Notice[]> {
  if (call.event !== "session_start" || !caller.native) return [];
  return (await import("./unguarded_harnesses.ts")).unguardedHarnessNotices(state.machine);
}

/** Whether no session on this machine has had the text yet. From now on, one has. */
function claimFirstTime(text: string, state: State): boolean {
  const file = `${state.machine.folder("state")}/notices.json`;
  const key = fingerprint(text);
  if (key in state.read(file)) return false;
  return state.update(file, (given) => {
    const isFirst = !(key in given);
    given[key] ??= Date.now();
    return isFirst;
  }).result;
}
