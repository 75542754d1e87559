// Earlier releases logged a command's first line, which may hold a password.
import { describeCommands } from "../../core/commands.ts";
import { readShell } from "../../shell/mod.ts";
import { attempt } from "../../system/files.ts";
import type { Line } from "../../workspace/changes/log.ts";

const NOWHERE = { os: "linux", home: "/", cwd: "/" } as const;

/** The line as this release would have written it. */
export function withoutValues(line: Line): Line {
  const { summary, ...rest } = line;
  if (summary === undefined) return line;
  if (line.tool !== "Bash" && line.reach !== "targets" && line.reach !== "anything") {
    return { ...rest, title: summary };
  }
  const commands = attempt(() =>
    readShell(summary.replace(/ \.\.\.$/, ""), "bash", NOWHERE).commands
  );
  const paths = (line.named ?? []).filter(([, entry]) => !entry?.swept).map(([key]) => key);
  return {
    ...rest,
    title: [describeCommands(commands ?? []), ...paths.slice(0, 5)].join(" ").trim(),
  };
}
