// Codex runs a hook only while config.toml holds the hash of its definition under its position in hooks.json.
// So whenever an entry moves or is updated, its trust has to follow: other people's too.
import { listOf, objectOf } from "../../core/json.ts";
import { basename, dirname } from "../../core/paths.ts";
import { realPath } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";
import { isOurCommand } from "../shared/marker.ts";
import { backslashes } from "../../system/quoting.ts";
import {
  editSharedFile,
  restoreSharedFile,
  type SharedFileText,
} from "../../system/settings/shared_file.ts";
import { readExact, type Settings } from "../../system/settings/mod.ts";
import { withoutOurs } from "../shared/our_entries.ts";
import { hashOf, snakeCase } from "./trust_hash.ts";
import type { Consent, Obstacle } from "../shared/consent.ts";
import { changeTrust, trustTables } from "./trust_tables.ts";

interface Hook {
  readonly event: string;
  readonly key: string;
  readonly ours: boolean;
  readonly hash: string;
}

/** The hooks file as Codex spells it: CODEX_HOME is resolved, and ~/.codex is not. */
function spelling(file: string, machine: Machine): string {
  const usual = dirname(file) === `${machine.home}/.codex` &&
    dirname(file) !== machine.pathFrom("CODEX_HOME");
  const path = usual ? file : `${realPath(dirname(file))}/${basename(file)}`;
  return machine.os === "windows" ? backslashes(path) : path;
}

function hooksIn({ file, value }: Settings, machine: Machine): Promise<Hook[]> {
  const source = spelling(file, machine);
  return Promise.all(
    Object.entries(objectOf(value.hooks)).flatMap(([event, groups]) =>
      listOf(groups).map(objectOf).flatMap((group, groupAt) =>
        listOf(group.hooks).map(objectOf).map(async (handler, at) => ({
          event,
          key: `${source}:${snakeCase(event)}:${groupAt}:${at}`,
          ours: isOurCommand(handler.command),
          hash: await hashOf({ event, group, handler }),
        }))
      )
    ),
  );
}

/** Where each hook ends up. Others' keep their order; of ours, the first of each event lives on. */
function follow(before: readonly Hook[], after: readonly Hook[]): Map<Hook, Hook | undefined> {
  const waiting = [...after];
  return new Map(before.map((hook) => {
    const at = waiting.findIndex(({ event, ours }) => event === hook.event && ours === hook.ours);
    return [hook, at < 0 ? undefined : waiting.splice(at, 1)[0]];
  }));
}

const consent: Consent = async (
  { context, path, settings, intent },
) => {
  if (!settings) return { edits: [], obstacles: [] };
  const { machine } = context;
  const file = `${dirname(path)}/config.toml`;
  const [before, after] = [
    await hooksIn(settings.before, machine),
    await hooksIn(settings.after, machine),
  ];
  if (intent === "withdraw" && !before.some(({ ours }) => ours)) {
    return { edits: [], obstacles: [] };
  }
  const ours = after.filter((hook) => hook.ours);

  function retrust(text: string, from: Hook[], to: Hook[], approved: Hook[] = []): string {
    const tables = trustTables(file, text);
    const fates = [...follow(from, to)];
    const moves = new Map(fates.map(([old, fresh]) => [old.key, fresh?.key]));
    const carried = fates.flatMap(([old, fresh]) =>
      fresh?.ours && tables[old.key]?.trusted_hash === old.hash ? fresh : []
    );
    const changing = [...carried, ...approved].filter(({ key, hash }) =>
      moves.get(key) !== key || tables[key]?.trusted_hash !== hash
    );
    return changeTrust(file, text, {
      moves,
      hashes: new Map(changing.map(({ key, hash }) => [key, hash])),
    });
  }

  const old = readExact(file) ?? "";
  const text = retrust(old, before, after, intent === "approve" ? ours : []);
  if (intent === "withdraw") {
    const leaving = { text: old, bare: text, vacant: text.trim() === "" };
    return { edits: await restoreSharedFile(file, leaving, context), obstacles: [] };
  }
  const obstacles = obstaclesTo(ours, trustTables(file, text));
  if (text === old) return { edits: [], obstacles };
  const theirs = await hooksIn(withoutOurs(settings.after), machine);
  const visit = (text: string, hooks: Hook[]): SharedFileText => ({
    text,
    bare: retrust(text, hooks, theirs),
  });
  const visits = { before: visit(old, before), after: visit(text, after) };
  return { edits: await editSharedFile(file, visits, context), obstacles };
};

function obstaclesTo(ours: readonly Hook[], tables: ReturnType<typeof trustTables>): Obstacle[] {
  const name = (hooks: Hook[]): string =>
    hooks.length === ours.length
      ? "our hooks"
      : `our ${hooks.map(({ event }) => event).join(", ")} hooks`;
  const untrusted = ours.filter(({ key, hash }) => tables[key]?.trusted_hash !== hash);
  const disabled = ours.filter(({ key }) => tables[key]?.enabled === false);
  const obstacles: Obstacle[] = [];
  if (untrusted.length > 0) {
    const fix = "run `nxthooks install --approve`, or trust them with /hooks in Codex";
    obstacles.push({
      message: `${name(untrusted)} are not trusted, so Codex skips them`,
      fix,
      approvable: true,
    });
  }
  if (disabled.length > 0) {
    obstacles.push({
      message: `${name(disabled)} are switched off`,
      fix: "switch them on with /hooks in Codex",
    });
  }
  return obstacles;
}

export default consent;
