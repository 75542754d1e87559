// What the manual says of each harness, as Markdown, from the harness's own table.
import { ABILITIES, COLUMNS, isUnproven, noteOf } from "../../src/cli/matrix.ts";
import type { Ability, Support } from "../../src/core/abilities.ts";
import type { PortableEvent } from "../../src/core/events.ts";
import { type Harness, supportFor } from "../../src/harnesses/harness.ts";
import type { Wiring } from "../../src/harnesses/setup.ts";
import { describeMachine } from "../../src/system/machine.ts";
import { code, table } from "./markdown.ts";

const HOME = "/nonexistent";

const SHELLS = { bash: "Git Bash", powershell: "PowerShell", cmd: "cmd" };

const HEADLINES: Readonly<Record<string, readonly [PortableEvent, Ability]>> = {
  "Block a tool": ["before_tool", "block"],
  "Ask": ["before_tool", "ask"],
  "Rewrite input": ["before_tool", "rewrite"],
  "Replace output": ["after_tool", "replace"],
  "Block a prompt": ["prompt_submit", "block"],
  "Keep going at stop": ["stop", "block"],
};

function evidence({ known }: Harness): string {
  return known.how === "live" ? `live, ${known.version}` : "documentation only";
}

function headline(support: Support | undefined, ability: Ability): string {
  if (!support?.can.includes(ability)) return "";
  if (isUnproven(support, ability)) return "unproven";
  return support.note ? "yes\\*" : "yes";
}

/** One row for each harness, with a link to its section of `page`. */
export function overview(harnesses: readonly Harness[], page: string): string {
  const rows = harnesses.map((harness) => [
    `[${harness.title}](${page}#${harness.title.toLowerCase().replaceAll(" ", "-")})`,
    evidence(harness),
    ...Object.values(HEADLINES).map(([event, ability]) =>
      headline(supportFor(harness, event), ability)
    ),
  ]);
  const headings = ["Harness", "Known from", ...Object.keys(HEADLINES)];
  return `${table(headings, rows)}\n\n\\* Its section notes a limit on this event.`;
}

function pathOf(wiring: Wiring): string {
  if (wiring.kind === "stanzas") return wiring.file;
  return wiring.kind === "stanza-files" ? wiring.file("<Event>") : wiring.path;
}

/** The paths that `install` writes on Linux, and each variable that it reads on the way. */
function wiredPaths(harness: Harness, moved?: string): { paths: string[]; variables: string[] } {
  const variables = new Set<string>();
  const machine = describeMachine("linux", (name) => {
    if (name === "HOME") return HOME;
    variables.add(name);
    return name === moved ? `${HOME}/moved` : undefined;
  });
  const { wiring, hookFiles } = harness.setup(machine);
  const paths = [wiring, ...hookFiles ?? []].map(pathOf)
    .map((path) => path.startsWith(HOME) ? path.replace(HOME, "~") : `<root>/${path}`);
  return { paths, variables: [...variables] };
}

function summary(harness: Harness): string {
  const { paths, variables } = wiredPaths(harness);
  const { wiring, hookFiles } = harness.setup(describeMachine("windows", () => HOME));
  const commands = hookFiles?.[0] ?? wiring;
  const movers = variables.filter((name) => wiredPaths(harness, name).paths[0] !== paths[0]);
  return [
    `- Id: ${code(harness.id)}`,
    `- Known from: ${evidence(harness)}`,
    `- Wired in: ${paths.map(code).join(" and ")}`,
    ...movers.length > 0 ? [`- Moved by: ${movers.map(code).join(", ")}`] : [],
    ..."windowsShell" in commands ? [`- Shell on Windows: ${SHELLS[commands.windowsShell]}`] : [],
  ].join("\n");
}

function abilities(support: Support): string {
  const marked = (word: string, claim: Ability | "event"): string =>
    isUnproven(support, claim) ? `${word}?` : word;
  const can = ABILITIES.filter((ability) => support.can.includes(ability));
  return can.map((ability) => marked(ability, ability)).join(", ") || marked("watch", "event");
}

export function section(harness: Harness): string {
  const rows = COLUMNS.flatMap((event) => {
    const support = supportFor(harness, event);
    if (!support) return [];
    return [[code(event), code(support.native), abilities(support), support.note ?? ""]];
  });
  const gaps = COLUMNS.filter((event) => !supportFor(harness, event)).map((event) => {
    const why = noteOf(harness.events[event]);
    return why ? `${code(event)} (${why})` : code(event);
  });
  const own = harness.ownEvents ?? [];
  return [
    summary(harness),
    table(["Event", "Its own name", "Hooks can", "Note"], rows),
    gaps.length > 0 && `Unavailable: ${gaps.join(", ")}.`,
    own.length > 0 &&
    `Its own events, which hooks can watch as ${code(`${harness.id}:<name>`)}: ` +
      `${own.map(code).join(", ")}.`,
  ].filter(Boolean).join("\n\n");
}
