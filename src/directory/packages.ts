// The hooks of a project and of its packages together, for commands that show or switch hooks.
import type { Machine } from "../system/machine.ts";
import { packagesIn } from "../workspace/repositories.ts";
import { type Directory, noticeAbout, projectHooksOf } from "./directory.ts";
import { loadDirectory } from "./load.ts";

export async function loadWithPackages(machine: Machine, project: string): Promise<Directory> {
  const own = await loadDirectory(machine, project);
  const roots = packagesIn(project);
  const packages = await Array.fromAsync(roots, (root) => loadDirectory(machine, root));
  const all = [own, ...packages];
  const problems = all.flatMap((directory) => directory.problems);
  const notices = [
    own.notice,
    ...packages.map((directory, at) => noticeAbout(roots[at]!, directory)),
  ];
  return {
    ...own,
    hooks: [...own.hooks, ...packages.flatMap(projectHooksOf)],
    problems: [...new Map(problems.map((it) => [`${it.file} ${it.message}`, it])).values()],
    notice: notices.filter(Boolean).join("\n") || undefined,
  };
}
