// Makes one module of a user's source and all that it imports.
import { builtinModules } from "node:module";
import { pathToFileURL } from "node:url";
import { messageOf } from "../../core/json.ts";
import { basename, dirname, extname } from "../../core/paths.ts";
import { readText, realPath } from "../files.ts";
import { build, type BuildFailure, type Loader, type Plugin } from "./esbuild.ts";

export interface Bundling {
  /** TypeScript to start from. It imports the file as `"nxthooks:entry"`. */
  readonly wrapper?: string;
  /** The file is a program, so `import.meta.main` is true in it. */
  readonly main?: boolean;
  /** The bundle will run elsewhere, so no path of this machine goes into it. */
  readonly portable?: boolean;
  /** Called before a file is read. */
  onRead?(path: string): void;
}

const META = "__nxthooksMeta";
const USES_META = /import\.meta|__dirname|__filename/;
const LOADERS: Readonly<Record<string, Loader>> = {
  ".ts": "ts",
  ".mts": "ts",
  ".cts": "ts",
  ".tsx": "tsx",
};

/**
 * Throws, naming the file and the line, where the source does not parse or an import is missing.
 */
export async function bundle(
  file: string,
  bundling: Bundling = {},
): Promise<{ code: string; inputs: string[] }> {
  const entry = realPath(file);
  const folder = dirname(entry);
  const { wrapper, portable } = bundling;
  const { code, metafile } = await build({
    ...wrapper
      ? { stdin: { contents: wrapper, loader: "ts", resolveDir: folder } }
      : { entryPoints: [entry] },
    absWorkingDir: folder,
    bundle: true,
    format: "esm",
    platform: "node",
    target: portable ? "node20" : "esnext",
    logLevel: "silent",
    define: portable
      ? {}
      : { "import.meta": META, __dirname: `${META}.dirname`, __filename: `${META}.filename` },
    plugins: [sources(entry, bundling)],
  }).catch((error) => {
    throw new Error(describe(error, basename(entry)));
  });
  // A CommonJS dependency asks for Node's own modules with `require`. Making one is slow, so others
  // go without.
  const from = portable ? "import.meta.url" : JSON.stringify(pathToFileURL(entry).href);
  const requiring = code.includes("Dynamic require of")
    ? `const require = (await import("node:module")).createRequire(${from});\n`
    : "";
  const used = Object.entries(Object.values(metafile.outputs)[0]!.inputs).filter(([, input]) =>
    input.bytesInOutput > 0
  );
  return {
    code: requiring + code.replace(/^#!.*\n/, ""),
    inputs: used.map(([path]) => realPath(`${folder}/${path}`)),
  };
}

function sources(entry: string, { main, portable, onRead }: Bundling): Plugin {
  return {
    name: "nxthooks",
    setup(builder) {
      builder.onResolve({ filter: /^nxthooks:entry$/ }, () => ({ path: entry }));
      builder.onResolve({ filter: /^(npm|jsr|https?):/ }, () => ({
        errors: [{
          text: "Nothing is downloaded for a hook. " +
            "Install the package with npm, and import it by its name",
        }],
      }));
      // Deno knows Node's modules only by their prefix.
      builder.onResolve(
        { filter: /^[a-z_][\w/]*$/ },
        ({ path }) =>
          builtinModules.includes(path) ? { path: `node:${path}`, external: true } : undefined,
      );
      builder.onLoad({ filter: /./, namespace: "file" }, ({ path: native }) => {
        const path = realPath(native);
        onRead?.(path);
        // A script that has a #! line may have no ending.
        if (!/\.[cm]?[jt]sx?$/.test(path) && path !== entry) return undefined;
        const isMain = main === true && path === entry;
        const source = readText(path)?.replace(/^#!.*/, "") ?? "";
        // A bundled CommonJS program must still find that it is the main module.
        const text = isMain ? source.replace(/\brequire\.main\b/g, "module") : source;
        const meta = { url: pathToFileURL(path).href, filename: native, dirname: dirname(path) };
        // Each file keeps its own place, though it runs from the bundle. No line moves.
        const prefix = !portable && USES_META.test(text)
          ? `var ${META} = ${JSON.stringify({ ...meta, main: isMain })};`
          : "";
        return { contents: prefix + text, loader: LOADERS[extname(path)] ?? "js" };
      });
    },
  };
}

function describe(error: unknown, entry: string): string {
  const [first] = (error as Partial<BuildFailure>).errors ?? [];
  if (!first) return messageOf(error);
  const { location, text } = first;
  return location
    ? `line ${location.line}${location.file === entry ? "" : ` of ${location.file}`}: ${text}`
    : text;
}
