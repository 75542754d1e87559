// Finds the user's hooks in each harness, and says which must stay there.
import { messageOf, objectOf } from "../../core/json.ts";
import { dirname } from "../../core/paths.ts";
import { whyOff } from "../../core/select.ts";
import { isInScope } from "../../directory/directory.ts";
import { parseEntry } from "../../directory/manifest.ts";
import { projectState } from "../../directory/project/trust.ts";
import { Reader } from "../../directory/reader.ts";
import type { Complaint } from "../../directory/validate.ts";
import { DIALECT_IDS, type DialectId } from "../../harnesses/dialects.ts";
import { type Harness, supportFor } from "../../harnesses/harness.ts";
import { loadHarness } from "../../harnesses/mod.ts";
import type { Stanzas } from "../../harnesses/setup.ts";
import { attempt, realPath, stat } from "../../system/files.ts";
import { checkHarness } from "../check_harness.ts";
import { isGap } from "../finding.ts";
import type { Installation } from "../installation.ts";
import { currentRuntime } from "../runtime.ts";
import { readToml } from "../../system/settings/mod.ts";
import { type HarnessInstall, siteOf } from "../wiring/mod.ts";
import { CodexTrust } from "../../harnesses/codex/trust.ts";
import type { Found, Source } from "./found.ts";
import { findInFolder } from "./from_folder.ts";
import { findInSettings } from "./from_settings.ts";

export interface Scope {
  /** The project in which the command was typed. */
  readonly project: string;
  /** Its files may be edited. */
  readonly inProject: boolean;
}

/** Below a project. Neox's and Nova's are the same below the home. */
const PLACES: Readonly<Record<DialectId, readonly string[]>> = {
  "claude-code": [".claude/settings.json", ".claude/settings.local.json"],
  "codex": [".codex/hooks.json"],
  "neox": [".neox/settings.json", ".neox/hooks"],
  "nova": [".compass/hooks"],
};

export async function survey(installation: Installation, scope: Scope): Promise<Found[]> {
  const found: Found[] = [];
  for (const id of DIALECT_IDS) {
    const site = siteOf((await loadHarness(id))!, installation);
    const own: Found[] = [];
    for (const source of sourcesOf(id, site, { ...scope, home: installation.machine.home })) {
      own.push(
        ...await findIn(source, installation).catch((
          error,
        ) => [unreadable(source, messageOf(error))]),
      );
    }
    if (own.length > 0) {
      const obstacle = await whyUnguarded(site, installation);
      const inProject = await whyNotInProject(installation, scope);
      for (const one of own) {
        const stays = one.stays ?? whyUnfit(one, site.harness) ?? whyTied(one, own) ??
          whyOutOfScope(one, installation) ??
          (one.source.project && inProject || obstacle);
        found.push({ ...one, stays });
      }
    }
    if (id === "codex") found.push(...inCodexConfig(await codexConfig(installation)));
  }
  return found;
}

function sourcesOf(
  harness: DialectId,
  { setup }: HarnessInstall,
  { project, home }: Scope & { home: string },
): Source[] {
  const at = (path: string): Source => ({
    harness,
    path,
    kind: path.endsWith(".json") ? "settings" : "folder",
  });
  const movable = harness === "claude-code" || harness === "codex";
  const users = movable
    ? [(setup.wiring as Stanzas).file]
    : PLACES[harness].map((place) => `${home}/${place}`);
  const projects = project === realPath(home)
    ? []
    : PLACES[harness].map((place) => `${project}/${place}`);
  return [
    ...users.map(at),
    ...projects.filter((path) => !users.some((own) => realPath(own) === realPath(path)))
      .map((path) => ({ ...at(path), project })),
  ];
}

export async function codexConfig({ machine }: Installation): Promise<string> {
  return `${
    dirname(((await loadHarness("codex"))!.setup(machine).wiring as Stanzas).file)
  }/config.toml`;
}

async function findIn(source: Source, installation: Installation): Promise<Found[]> {
  const info = stat(source.path);
  if (!info) return [];
  if (source.kind === "folder") return findInFolder(source, installation.machine);
  const trust = source.harness === "codex"
    ? CodexTrust.asRecorded(await codexConfig(installation), source.path)
    : undefined;
  const found = await findInSettings(source, trust);
  // The mode is the user's way to say "leave this alone".
  return ((info.mode ?? 0o200) & 0o200) === 0
    ? found.map((one) => ({ ...one, stays: "the file is read-only" }))
    : found;
}

function unreadable(source: Source, stays: string, event = ""): Found {
  return { source, stays, event, file: source.path, runs: "", keys: {} };
}

function inCodexConfig(path: string): Found[] {
  const events = Object.keys(objectOf(attempt(() => readToml(path).hooks))).filter((key) =>
    key !== "state"
  );
  const source = { harness: "codex", path, kind: "settings" } as const;
  return events.map((event) =>
    unreadable(source, "only hooks.json is read. Move it there, and trust it in Codex", event)
  );
}

function whyUnfit({ keys, runs, source }: Found, harness: Harness): string | undefined {
  if (/\bnxthooks"? dispatch|nxt\/hooks\/bin\//.test(runs)) return "it calls nxthooks";
  const complaints: Complaint[] = [];
  const entry = parseEntry({ ...keys, name: "it", dialect: source.harness }, complaints);
  if (!entry) return complaints[0]?.message.replace('hook "it": ', "");
  const unheard = [entry.events ?? []].flat().find((event) =>
    !supportFor(harness, event as "stop")
  );
  return unheard && `${harness.title} does not call nxthooks on ${unheard}`;
}

function whyOutOfScope(
  { source: { project } }: Found,
  { directory: { config } }: Installation,
): string | undefined {
  const narrower = project
    ? !isInScope(project, config)
    : config.include.length + config.exclude.length > 0;
  return narrower ? "your [scope] would switch it off in places where it runs now" : undefined;
}

function whyTied({ source, event, runs, file }: Found, all: readonly Found[]): string | undefined {
  if (source.harness !== "claude-code") return undefined;
  if (file.endsWith(".local.json")) {
    return "it is yours alone, and a project's .nxt is shared with the team";
  }
  const twin = all.find((other) =>
    other.file !== file && other.event === event && other.runs === runs
  );
  return twin &&
    `it is also in ${twin.file}. Claude Code runs the two as one, and moved it would run twice`;
}

/** Moving a hook to where it does not run would turn a guard off. */
async function whyUnguarded(
  site: HarnessInstall,
  installation: Installation,
): Promise<string | undefined> {
  const governed = installation.directory.hooks.filter(({ tier }) => tier !== "library");
  if (governed.every((hook) => whyOff(hook, Date.now()))) {
    return "every hook in nxthooks is switched off";
  }
  const report = await checkHarness(site, installation);
  // Its hooks run nowhere now.
  if (!report) return undefined;
  const gap = report.findings.find(isGap);
  if (gap) return `nxthooks does not run in ${site.harness.title} (${gap.message}): ${gap.fix}`;
  return currentRuntime(installation.root)
    ? undefined
    : "the runtime is missing: run `nxthooks install`";
}

async function whyNotInProject(
  { machine }: Installation,
  { project, inProject }: Scope,
): Promise<string | undefined> {
  if (!inProject) return "it is in the project's own files. Add --project to edit those";
  // The import is trusted at once, which must not take in anything else.
  const { notice, damage } = await projectState(project, machine, new Reader());
  return (notice || damage) && "other hooks in .nxt wait for trust. Run `nxthooks trust` first";
}
