import { writeShared } from "../directory/authoring/write.ts";
import { resolvePath } from "../core/paths.ts";
import { remove } from "../system/files.ts";
import { examples, type Register } from "./command.ts";
import { printable, printError, report } from "./terminal.ts";

interface Options {
  out: string;
  dryRun?: boolean;
  json?: boolean;
}

export const register: Register = (program, machine) => {
  program.command("build")
    .description("bundle typed hooks with their npm dependencies, each into one module")
    .argument("[paths...]", "typed hooks, or folders of them", ["src/hooks"])
    .option("--out <dir>", "write <dir>/<id>/hook.mjs", "dist/hooks")
    .option("--dry-run", "build, and write nothing")
    .option("--json", "print JSON")
    .addHelpText(
      "after",
      examples("nxthooks build", "nxthooks build tools/policy/hook.ts --out .nxt/hooks.d"),
    )
    .action(async (paths: string[], options: Options) => {
      const { buildHook, sourcesAt } = await import("../directory/authoring/build.ts");
      const absolute = (path: string): string => resolvePath(path, { ...machine, cwd: Deno.cwd() });
      // Every hook is built before any is written.
      const byFolder = new Map<string, Awaited<ReturnType<typeof buildHook>>>();
      for (const source of new Set(paths.map(absolute).flatMap(sourcesAt))) {
        const built = await buildHook(source);
        const folder = `${absolute(options.out)}/${built.name}`;
        const other = byFolder.get(folder)?.source;
        if (other) throw new Error(`${other} and ${source} would both go to ${folder}. Rename one`);
        if (source === `${folder}/hook.mjs`) {
          throw new Error(`${source} would be overwritten. Choose another --out`);
        }
        byFolder.set(folder, built);
      }
      const hooks = [...byFolder].map(([folder, { name, source, packages, files }]) => {
        for (const [file, text] of options.dryRun ? [] : Object.entries(files)) {
          if (text === undefined) remove(`${folder}/${file}`);
          else writeShared(`${folder}/${file}`, text);
        }
        for (const { id, texts } of packages) {
          if (texts.length === 0) printError(`warning: ${id} has no licence file`);
        }
        const written = Object.keys(files).filter((file) => files[file] !== undefined);
        return {
          name,
          source,
          files: written.map((file) => `${folder}/${file}`),
          packages: packages.map(({ id }) => id),
        };
      });
      const verb = options.dryRun ? "would write" : "wrote";
      report(
        { hooks },
        options,
        () => hooks.flatMap(({ files }) => files.map((file) => printable(`${verb} ${file}`))),
      );
    });
};
