import * as z from "zod/mini";
import { pathGlob } from "../../core/compile_patterns.ts";
import type { PathGlob } from "../../core/hook.ts";
import { messageOf } from "../../core/json.ts";
import { compileRuns } from "../../shell/mod.ts";
import type { Declaration } from "../builtin.ts";
import { RULE_NAMES, type RuleName } from "./names.ts";
import { type Danger, itemsOf } from "./patterns.ts";
import { CLOUD_COMMANDS } from "./tables/cloud.ts";
import { MAY_BE_CREDENTIAL, PRINTS_A_LOGIN } from "./tables/credential_files.ts";
import { CLIENTS, DATABASE_COMMANDS, KEY_STORES } from "./tables/databases.ts";
import { DISK_COMMANDS } from "./tables/disks.ts";
import { GIT_DISCARDS, GIT_PUSHES } from "./tables/git.ts";

const text = z.string().check(z.minLength(1));

const runsPattern = text.check(({ value, issues }) => {
  try {
    compileRuns(value);
  } catch (error) {
    issues.push({ code: "custom", input: value, message: messageOf(error) });
  }
});

/** A folder stands for all that is in it, and a bare name for that name in any folder. */
function compileGlob(written: string): PathGlob[] {
  const glob = written.replace(/\/$/, "").replace(/^(!?)(?=[^/\\~!][^/\\]*$)/, "$1**/");
  const windows = Deno.build.os === "windows";
  return [glob, `${glob}/**`].map((each) => pathGlob(each, { windows }));
}

const globs = z.pipe(z.array(text), z.transform((all) => all.flatMap(compileGlob)));

const settings = z.strictObject({
  off: z._default(z.array(z.enum(RULE_NAMES)), [])
    .check(z.describe("Rules that never ask")),
  allow: z._default(z.array(runsPattern), [])
    .check(z.describe("Commands that need no question, written as in `runs`")),
  credential_paths: z._default(globs, [])
    .check(z.describe("Globs of more credential files, where ! takes files out")),
  disposable: z._default(globs, [])
    .check(z.describe("Globs of more files and folders that may be deleted unasked")),
});

export type Settings = z.infer<typeof settings>;

function programsIn(table: readonly Pick<Danger, "programs">[]): string {
  return ` ${[...new Set(table.flatMap(({ programs }) => itemsOf(programs)))].join(" ")} `;
}

/** The programs that each rule knows. They are cached with the hooks, for cues.ts to search. */
const PROGRAMS: Readonly<Record<RuleName, string>> = {
  "delete": programsIn(DISK_COMMANDS),
  "git-discard": programsIn(GIT_DISCARDS),
  "git-remote": programsIn(GIT_PUSHES),
  "credentials": programsIn(PRINTS_A_LOGIN),
  "database": programsIn([...DATABASE_COMMANDS, { programs: CLIENTS }, { programs: KEY_STORES }]),
  "cloud": programsIn(CLOUD_COMMANDS),
  "remote-code": "",
};

export default {
  hooks: () => [{
    name: "safety",
    description: "Asks before a call destroys what cannot be brought back, or shows a credential",
    events: ["before_tool"],
    policy: "enforce",
    fail: "open",
    timeout_ms: 10_000,
    settings: { programs: PROGRAMS, credentials: MAY_BE_CREDENTIAL },
  }],
  settings,
} satisfies Declaration<Settings>;
