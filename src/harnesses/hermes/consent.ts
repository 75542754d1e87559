// Hermes loads a plugin only when config.yaml lists it under `plugins.enabled`.
import { listOf } from "../../core/json.ts";
import { basename, dirname } from "../../core/paths.ts";
import type { Edit } from "../../system/settings/edit.ts";
import { Settings } from "../../system/settings/mod.ts";
import {
  editSharedFile,
  restoreSharedFile,
  type SharedFileText,
  wasEdited,
} from "../../system/settings/shared_file.ts";
import type { ConsentPlan, ConsentRequest } from "../shared/consent.ts";

const ENABLED = ["plugins", "enabled"];

export default async function planConsent(
  { context, path, intent }: ConsentRequest,
): Promise<ConsentPlan> {
  const name = basename(path);
  const file = `${dirname(dirname(path))}/config.yaml`;
  const done = (edits: readonly Edit[] = []): ConsentPlan => ({ edits, obstacles: [] });
  if (intent === "print") {
    const { text } = (await Settings.parse(file, "", "yaml")).append(ENABLED, name);
    return done([{ path: file, text }]);
  }
  // What the user enabled by themselves stays.
  if (intent === "withdraw" && !await wasEdited(file, context)) return done();

  const config = await Settings.read(file, "yaml");
  const before = withAndWithout(name, config);
  if (intent === "withdraw") {
    const onlyOurs = before.bare.trim() === "";
    return done(await restoreSharedFile(file, { ...before, onlyOurs }, context));
  }
  const enable = `\`hermes plugins enable ${name}\``;
  if (listOf(config.get(["plugins", "disabled"])).includes(name)) {
    const message = `switched off by plugins.disabled in ${file}`;
    return { edits: [], obstacles: [{ message, fix: `run ${enable}` }] };
  }
  if (listOf(config.get(ENABLED)).includes(name)) return done();
  if (intent === "keep") {
    const message = "the plugin is not enabled, so no hook runs";
    const fix = `run \`nxthooks install --approve\`, or ${enable}`;
    return { edits: [], obstacles: [{ message, fix, approvable: true }] };
  }
  const after = withAndWithout(name, config.append(ENABLED, name));
  return done(await editSharedFile(file, { before, after }, context));
}

function withAndWithout(plugin: string, config: Settings): SharedFileText {
  const at = listOf(config.get(ENABLED)).indexOf(plugin);
  return { text: config.text, bare: at < 0 ? config.text : config.remove([...ENABLED, at]).text };
}
