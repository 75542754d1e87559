// What `nxthooks import` and `nxthooks add` need to know about the hooks written for one harness.
import type { JsonObject } from "../../core/json.ts";
import type { Settings } from "../../system/settings/mod.ts";
import type { Handler } from "./handlers.ts";
import type { HarnessHome, NativeHook } from "./native_hook.ts";
import type { PluginFormat } from "./plugin_format.ts";

export interface Importer {
  /** The files and folders that hold the user's own hooks. */
  userPaths(home: HarnessHome): string[];
  /** The files and folders that hold a project's hooks, relative to the project. */
  readonly projectPaths: readonly string[];
  /** Reads the hooks in one of those, which exists. */
  read(place: HookPlace, context: ImportContext): Promise<NativeHook[]> | NativeHook[];
  /** Keys of an answer that the harness obeys, and that we do not pass on. */
  readonly lostAnswerKeys?: readonly string[];
  /** Why a hook must stay, given all the hooks that were found for this harness. */
  whyStays?(hook: FoundHook, all: readonly FoundHook[]): string | undefined;
  /** Opens the harness's record of which hooks in `file` it trusts, where it keeps one. */
  openTrust?(file: string, home: HarnessHome, known?: Partial<TrustLocation>): HookTrust;
  readonly plugins?: PluginFormat;
}

/** A settings file or a folder in which a harness keeps hooks. */
export interface HookPlace {
  readonly harness: string;
  readonly path: string;
  /** The project that it belongs to, if any. */
  readonly project?: string;
}

export interface ImportContext extends HarnessHome {
  /** Reads a file with front matter as manifest keys, or gives its first error. */
  readFrontMatter(path: string, event: string): { keys: JsonObject; error?: string };
}

export interface FoundHook extends NativeHook {
  readonly place: HookPlace;
}

export interface TrustLocation {
  /** The file that holds the record. */
  readonly config: string;
  /** That file's text, which may be an edit that is only planned. */
  readonly text: string;
  /** The hooks file's path, as the record spells it. */
  readonly spelling: string;
}

export interface HookTrust extends TrustLocation {
  /** The record's text once the hooks file has changed. The hooks in `approved` gain trust. */
  follow(
    before: Pick<Settings, "value">,
    after: Pick<Settings, "value">,
    approved?: readonly Handler[],
  ): Promise<string>;
}
