// Codex's rule for trust, written a second time. test/live/takeover_test.ts asks Codex itself.
import { parse } from "smol-toml";
import { sha256 } from "../../src/system/hash.ts";

export const CODEX_HOOKS = "~/.codex/hooks.json";
export const CODEX_CONFIG = "~/.codex/config.toml";

function definitions(box) {
  return Promise.all(
    Object.entries(JSON.parse(box.read(CODEX_HOOKS)).hooks).flatMap(([event, groups]) =>
      groups.flatMap(({ matcher, hooks }, group) =>
        hooks.map(async ({ command, statusMessage, timeout = 600, type }, at) => {
          const event_name = event.split(/(?=[A-Z])/).join("_").toLowerCase();
          const sorted = {
            event_name,
            hooks: [{ async: false, command, statusMessage, timeout, type }],
            matcher,
          };
          const key = `${box.path(CODEX_HOOKS)}:${event_name}:${group}:${at}`;
          return { event, command, key, hash: `sha256:${await sha256(JSON.stringify(sorted))}` };
        })
      )
    ),
  );
}

const state = (box) => parse(box.read(CODEX_CONFIG) ?? "").hooks?.state ?? {};

/** As the review screen does. */
export async function trustAll(box) {
  const tables = (await definitions(box)).filter(({ key }) => !state(box)[key])
    .map(({ key, hash }) => `\n[hooks.state."${key}"]\ntrusted_hash = "${hash}"\n`);
  box.write(CODEX_CONFIG, (box.read(CODEX_CONFIG) ?? "") + tables.join(""));
}

/** The commands that Codex would run on an event. */
export async function trusted(box, native) {
  return (await definitions(box))
    .filter(({ event, key, hash }) => event === native && state(box)[key]?.trusted_hash === hash)
    .map(({ command }) => command);
}
