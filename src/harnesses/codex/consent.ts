// Keeps Codex's trust in step while `install` and `uninstall` change hooks.json.
import { basename, dirname } from "../../core/paths.ts";
import { realPath } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";
import { backslashes } from "../../system/quoting.ts";
import { readExact } from "../../system/settings/mod.ts";
import { editSharedFile, restoreSharedFile } from "../../system/settings/shared_file.ts";
import type { ConsentPlan, ConsentRequest, Obstacle } from "../shared/consent.ts";
import { handlersIn, type Placed } from "../shared/handlers.ts";
import { withoutOurs } from "../shared/our_entries.ts";
import { CodexTrust, isOurs } from "./trust.ts";

export default async function planConsent(
  { context, path, settings, intent }: ConsentRequest,
): Promise<ConsentPlan> {
  if (!settings || (intent === "withdraw" && !handlersIn(settings.before).some(isOurs))) {
    return { edits: [], obstacles: [] };
  }
  const { before, after } = settings;
  const config = `${dirname(path)}/config.toml`;
  const spelling = spellingOf(path, context.machine);
  const ours = handlersIn(after).filter(isOurs);
  if (intent === "print") {
    const text = await new CodexTrust(config, "", spelling).follow(after, after, ours);
    return { edits: [{ path: config, text }], obstacles: [] };
  }

  const old = new CodexTrust(config, readExact(config) ?? "", spelling);
  const text = await old.follow(before, after, intent === "approve" ? ours : []);
  if (intent === "withdraw") {
    const leaving = { text: old.text, bare: text, onlyOurs: text.trim() === "" };
    return { edits: await restoreSharedFile(config, leaving, context), obstacles: [] };
  }

  const updated = new CodexTrust(config, text, spelling);
  const obstacles = await obstaclesTo(ours, updated);
  if (text === old.text) return { edits: [], obstacles };
  const theirs = withoutOurs(after);
  const change = {
    before: { text: old.text, bare: await old.follow(before, theirs) },
    after: { text, bare: await updated.follow(after, theirs) },
  };
  return { edits: await editSharedFile(config, change, context), obstacles };
}

/** The hooks file as Codex spells it: links in CODEX_HOME are resolved, and in ~/.codex not. */
function spellingOf(file: string, machine: Machine): string {
  const folder = dirname(file);
  const isDefault = folder === `${machine.home}/.codex` &&
    folder !== machine.pathFrom("CODEX_HOME");
  const path = isDefault ? file : `${realPath(folder)}/${basename(file)}`;
  return machine.os === "windows" ? backslashes(path) : path;
}

async function obstaclesTo(ours: readonly Placed[], trust: CodexTrust): Promise<Obstacle[]> {
  const name = (hooks: readonly Placed[]): string =>
    hooks.length === ours.length
      ? "our hooks"
      : `our ${hooks.map(({ event }) => event).join(", ")} hooks`;
  const trusted = await Promise.all(ours.map((hook) => trust.isTrusted(hook)));
  const untrusted = ours.filter((_, at) => !trusted[at]);
  const switchedOff = ours.filter((hook) => trust.isSwitchedOff(hook));
  const obstacles: Obstacle[] = [];
  if (untrusted.length > 0) {
    obstacles.push({
      message: `${name(untrusted)} are not trusted, so Codex skips them`,
      fix: "run `nxthooks install --approve`, or trust them with /hooks in Codex",
      approvable: true,
    });
  }
  if (switchedOff.length > 0) {
    obstacles.push({
      message: `${name(switchedOff)} are switched off`,
      fix: "switch them on with /hooks in Codex",
    });
  }
  return obstacles;
}
