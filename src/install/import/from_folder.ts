// Reads Neox's and Nova's hook folders. A file stays beside its helpers, under a name that the harness does not run.
import { isPortable, parseEvent } from "../../core/events.ts";
import type { JsonObject } from "../../core/json.ts";
import { basename, isInside, relative } from "../../core/paths.ts";
import { parseFrontMatter } from "../../directory/front_matter.ts";
import { NEOX_SCRIPTS } from "../../harnesses/neox/dialect.ts";
import { listDirectory, lstat, readText, stat } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";
import { readStart } from "../../system/read_start.ts";
import { findMarkedCommand } from "../../harnesses/shared/marker.ts";
import type { Found, Source } from "./found.ts";

export function findInFolder(source: Source, machine: Machine): Found[] {
  const names = listDirectory(source.path).map(({ name }) => name);
  const found = source.harness === "neox"
    ? neoxScripts(names, source, machine)
    : novaFiles(names, source, machine);
  return found.map((one) =>
    lstat(one.aside!) ? { ...one, stays: `${one.aside} is in the way` } : one
  );
}

function asideOf(name: string, { path }: Source): string {
  return `${path}/imported-${name}`;
}

/** As a manifest names the file, on every machine that shares it. */
function sourceKey(path: string, { project }: Source, { home }: Machine): JsonObject {
  if (project) return { source: relative(`${project}/.nxt/hooks.d`, path) };
  return { source: isInside(path, home) ? `~${path.slice(home.length)}` : path };
}

function neoxScripts(names: readonly string[], source: Source, machine: Machine): Found[] {
  return Object.entries(NEOX_SCRIPTS).flatMap(([script, event]) => {
    const files = names.filter((name) => name.replace(/\.(sh|py|js)$/, "") === script);
    return files.map((name): Found => {
      const [file, aside] = [`${source.path}/${name}`, asideOf(name, source)];
      const stays = files.length > 1 ? `Neox runs only one of ${files.join(", ")}` : undefined;
      const keys = { events: [event], ...sourceKey(aside, source, machine) };
      return { source, file, aside, stays, keys, event: script, runs: name };
    });
  });
}

function novaFiles(names: readonly string[], source: Source, machine: Machine): Found[] {
  return names.flatMap((top) => {
    const event = top.replace(/\.\w+$/, "");
    if (!parseEvent(event) || isPortable(event)) return [];
    const folder = `${source.path}/${top}`;
    const inside = stat(folder)?.isDirectory
      ? listDirectory(folder).map(({ name }) => `${top}/${name}`)
      : [top];
    return inside.filter((name) =>
      stat(`${source.path}/${name}`)?.isFile && !basename(name).startsWith(".")
    )
      .flatMap((name) => novaFile(name, event, { source, machine }) ?? []);
  });
}

function novaFile(
  name: string,
  event: string,
  { source, machine }: { source: Source; machine: Machine },
): Found | undefined {
  const [file, aside] = [`${source.path}/${name}`, asideOf(name, source)];
  const found = { source, file, aside, event, runs: name, keys: {} };
  if (/\.(md|ya?ml)$/.test(name)) {
    const text = readText(file) ?? "";
    if (findMarkedCommand(text)) return undefined;
    const { parts, complaints } = parseFrontMatter(text, {
      path: file,
      name,
      spelling: event,
      style: "front matter",
    });
    const { name: _name, ...keys } = parts.get("") ?? {};
    const stays = complaints.find(({ severity }) => severity === "error")?.message;
    return { ...found, stays, keys, runs: parts.get("")?.command ?? name };
  }
  if (!/\.(sh|py|[cm]?js|ps1)$/.test(name) && !readStart(file, 8).startsWith("#!")) {
    return undefined;
  }
  // A script in an event's folder would be parted from the helpers beside it.
  const siblings = name.includes("/")
    ? listDirectory(`${source.path}/${event}`).map((entry) => entry.name)
    : [];
  const text = readStart(file, 1024 * 1024);
  const used = siblings.find((other) => other !== basename(name) && text.includes(other));
  const stays = used && `it uses ${used}, which lies beside it`;
  return {
    ...found,
    stays,
    keys: { events: [parseEvent(event)], ...sourceKey(aside, source, machine) },
  };
}
