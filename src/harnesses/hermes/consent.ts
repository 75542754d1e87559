// Hermes loads a plugin only when config.yaml lists it under `plugins.enabled`.
import { listOf } from "../../core/json.ts";
import { basename, dirname } from "../../core/paths.ts";
import {
  editSharedFile,
  restoreSharedFile,
  type SharedFileText,
  wasEdited,
} from "../../system/settings/shared_file.ts";
import { Settings } from "../../system/settings/mod.ts";
import type { Consent } from "../shared/consent.ts";

const ENABLED = ["plugins", "enabled"];

const consent: Consent = async ({ context, path, intent }) => {
  const [name, file] = [basename(path), `${dirname(dirname(path))}/config.yaml`];
  // What the user enabled by themselves stays.
  if (intent === "withdraw" && !await wasEdited(file, context)) {
    return { edits: [], obstacles: [] };
  }
  const config = await Settings.read(file, "yaml");
  const position = (settings: Settings): number => listOf(settings.get(ENABLED)).indexOf(name);
  const visit = (settings: Settings): SharedFileText => ({
    text: settings.text,
    bare: position(settings) < 0
      ? settings.text
      : settings.remove([...ENABLED, position(settings)]).text,
  });
  if (intent === "withdraw") {
    const leaving = { ...visit(config), onlyOurs: visit(config).bare.trim() === "" };
    return { edits: await restoreSharedFile(file, leaving, context), obstacles: [] };
  }
  if (listOf(config.get(["plugins", "disabled"])).includes(name)) {
    const message = `switched off by plugins.disabled in ${file}`;
    return { edits: [], obstacles: [{ message, fix: `run \`hermes plugins enable ${name}\`` }] };
  }
  if (position(config) >= 0) return { edits: [], obstacles: [] };
  if (intent === "keep") {
    const fix = `run \`nxthooks install --approve\`, or \`hermes plugins enable ${name}\``;
    return {
      edits: [],
      obstacles: [{ message: "the plugin is not enabled, so no hook runs", fix, approvable: true }],
    };
  }
  const visits = { before: visit(config), after: visit(config.append(ENABLED, name)) };
  return { edits: await editSharedFile(file, visits, context), obstacles: [] };
};

export default consent;
