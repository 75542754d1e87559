// On macOS, /usr/bin/git and /usr/bin/python3 are stubs that start the copy in Apple's developer
// tools. Without those tools, a stub opens an install dialog each time that it is run.
import { attempt, toText, writeAtomic } from "./files.ts";
import type { Machine } from "./machine.ts";
import { readStore } from "./store.ts";
import { findPrograms, isExecutable, which } from "./which.ts";

const STUBS = ["/usr/bin/git", "/usr/bin/python3"];
/** How long "not installed" is believed, so that installing the tools soon takes effect. */
const RECHECK_MS = 5 * 60_000;

/** What `xcode-select -p` last answered. The folder is empty when it named none. */
interface Answer {
  readonly folder: string;
  readonly time: number;
}

/** The first copy of a program on PATH that can run: `which`, without macOS's empty stubs. */
export function findInstalled(name: string, machine: Machine): string | undefined {
  for (const path of findPrograms(name, machine)) {
    if (!isEmptyStub(path, machine)) return path;
  }
  return undefined;
}

/** Whether `path` is one of macOS's stubs, with no developer tools behind it. */
export function isEmptyStub(path: string, machine: Machine, now: number = Date.now()): boolean {
  if (machine.os !== "darwin" || !STUBS.includes(path)) return false;
  const holdsProgram = (folder?: string): boolean =>
    Boolean(folder) && isExecutable(`${folder}${path}`, machine);

  const file = `${machine.folder("cache")}/developer-tools.json`;
  const remembered = readStore<Answer>(file);
  if (holdsProgram(remembered.folder)) return false;
  if (Math.abs(now - (remembered.time ?? 0)) < RECHECK_MS) return true;

  const answer: Answer = { folder: askXcodeSelect(machine), time: now };
  attempt(() => writeAtomic(file, JSON.stringify(answer)));
  return !holdsProgram(answer.folder);
}

function askXcodeSelect(machine: Machine): string {
  const chosen = machine.env("DEVELOPER_DIR");
  const output = attempt(() =>
    new Deno.Command(which("xcode-select", machine) ?? "/usr/bin/xcode-select", {
      args: ["-p"],
      cwd: "/",
      clearEnv: true,
      env: chosen ? { DEVELOPER_DIR: chosen } : {},
    }).outputSync()
  );
  return output?.success ? toText(output.stdout).trim() : "";
}
