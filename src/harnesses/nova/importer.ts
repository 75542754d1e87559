// Nova runs the files in its hooks folder that are named after an event, or lie in such a folder.
import { isPortable, parseEvent } from "../../core/events.ts";
import { textOf } from "../../core/json.ts";
import { basename, dirname } from "../../core/paths.ts";
import { namesIn, readText, stat } from "../../system/files.ts";
import { readStart } from "../../system/read_start.ts";
import { asidePath, sourceFor } from "../shared/import_files.ts";
import type { HookPlace, ImportContext, Importer } from "../shared/importer.ts";
import { findMarkedCommand } from "../shared/marker.ts";
import type { NativeHook } from "../shared/native_hook.ts";

const FOLDER = ".compass/hooks";
const FRONT_MATTER_FILE = /\.(md|ya?ml)$/;
const SCRIPT_FILE = /\.(sh|py|[cm]?js|ps1)$/;
const MAX_SCRIPT_BYTES = 1024 * 1024;

/** The files that Nova would look at, by their paths inside the folder. */
function eventFilesIn(folder: string): { name: string; event: string }[] {
  return namesIn(folder).flatMap((top) => {
    const event = top.replace(/\.\w+$/, "");
    if (!parseEvent(event) || isPortable(event)) return [];
    const names = stat(`${folder}/${top}`)?.isDirectory
      ? namesIn(`${folder}/${top}`).map((name) => `${top}/${name}`)
      : [top];
    return names
      .filter((name) => stat(`${folder}/${name}`)?.isFile && !basename(name).startsWith("."))
      .map((name) => ({ name, event }));
  });
}

/** A script in an event's folder moves out of it, and would be parted from its helpers there. */
function whyTiedToFolder(file: string): string | undefined {
  const text = readStart(file, MAX_SCRIPT_BYTES);
  const helper = namesIn(dirname(file))
    .find((other) => other !== basename(file) && text.includes(other));
  return helper && `it uses ${helper}, which lies beside it`;
}

function read(place: HookPlace, context: ImportContext): NativeHook[] {
  return eventFilesIn(place.path).flatMap(({ name, event }): NativeHook[] => {
    const file = `${place.path}/${name}`;
    const aside = asidePath(name, place);
    if (FRONT_MATTER_FILE.test(name)) {
      if (findMarkedCommand(readText(file) ?? "")) return [];
      const { keys, error } = context.readFrontMatter(file, event);
      return [{ file, aside, event, keys, runs: textOf(keys.command, name), stays: error }];
    }
    if (!SCRIPT_FILE.test(name) && !readStart(file, 8).startsWith("#!")) return [];
    const keys = { events: [parseEvent(event)], source: sourceFor(aside, place, context.machine) };
    const stays = name.includes("/") ? whyTiedToFolder(file) : undefined;
    return [{ file, aside, event, keys, runs: name, stays }];
  });
}

export default {
  userPaths: ({ machine }) => [`${machine.home}/${FOLDER}`],
  projectPaths: [FOLDER],
  read,
} satisfies Importer;
