// A harness's format for plugins that bring hooks, and for the marketplaces that list them.
import type { HarnessHome, NativeHook } from "./native_hook.ts";

/** Gives the text of a file by its path inside a plugin or a marketplace. */
export type ReadFile = (path: string) => string | undefined;

/** Each reader throws, naming the file, where a file is malformed. */
export interface PluginFormat {
  /** The path of a marketplace's list inside its repository. */
  readonly marketplaceFile: string;
  /** The variables that tell a plugin's hooks where its files are, and where to keep data. */
  readonly variables: { readonly root: string; readonly data: string };
  readMarketplace(text: string): ListedPlugin[];
  /** Undefined where the files declare no hooks. */
  readPlugin(read: ReadFile): Plugin | undefined;
  /** The plugins that are installed and switched on, for the user or for one project. */
  installed(home: HarnessHome): InstalledPlugin[];
}

export interface Plugin {
  readonly name?: string;
  readonly hooks: readonly NativeHook[];
  /** The plugins that the harness would install with it. */
  readonly needs: readonly string[];
}

export interface ListedPlugin {
  readonly name: string;
  /** Its folder, inside the marketplace or inside `repository`. */
  readonly path: string;
  readonly repository?: { readonly url: string; readonly ref?: string };
  /** Why it cannot be fetched through git. */
  readonly unavailable?: string;
  /** Texts by path, to add to its files. They hold what the marketplace declares for it. */
  readonly extraFiles: Readonly<Record<string, string>>;
}

export interface InstalledPlugin extends Pick<ListedPlugin, "name" | "extraFiles"> {
  /** The name that the harness knows it by. */
  readonly id: string;
  readonly folder: string;
  /** The project that it is installed for, if not for all. */
  readonly project?: string;
  /** What the harness adds to the environment of its hooks, beyond the root. */
  readonly env: Readonly<Record<string, string>>;
  /** Why its hooks cannot run outside the harness. */
  readonly stays?: string;
}
