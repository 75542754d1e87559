// PowerShell's cmdlets, which take a path by name, by position or from a pipe.
import { type Handler, HERE, type Invocation } from "../invocation.ts";
import { applyOperand } from "../roles.ts";
import { concat, itemsOf, joinWith, slice, unknown, type Value } from "../value.ts";
import { BETWEEN_ITEMS } from "../windows/words.ts";
import { isFolder, transfer } from "./copy.ts";

/** A drive of PowerShell's own, such as Env: or HKLM:, holds no files. */
const NO_FILE = /^[a-z]{2,}:/i;
const FILE_PROVIDER = /^([\w.]+\\)?FileSystem::/i;

function withoutProvider(path: Value): Value {
  const provider = FILE_PROVIDER.exec(path.text)?.[0];
  return provider ? slice(path, provider.length) : path;
}

function pathsOf(run: Invocation, positional: readonly Value[]): Value[] {
  const named = [...run.values("-Path"), ...positional];
  const { stdin } = run.context;
  const paths = named.length === 0 && stdin
    ? itemsOf(stdin, new RegExp(`[\n${BETWEEN_ITEMS}]`))
    : named;
  return paths.map((path) => withoutProvider(path))
    .filter(({ text }) => !NO_FILE.test(text));
}

function items(run: Invocation): void {
  const { role = "text", many = false } = run.args.row.operands[0] ?? {};
  const positional = many ? run.operands : run.operands.slice(0, run.has("-Path") ? 0 : 1);
  for (const path of pathsOf(run, positional)) applyOperand(run, role, path);
}

function copyItem(run: Invocation): void {
  const { name } = run.args.row;
  const [named] = run.values("-Destination", "-NewName");
  const isPiped = run.context.stdin !== undefined || run.has("-Path");
  const takesLast = !named && run.operands.length > (isPiped ? 0 : 1);
  const target = named ?? (takesLast ? run.operands.at(-1)! : HERE);
  const sources = pathsOf(run, takesLast ? run.operands.slice(0, -1) : run.operands);
  if (!/^ren/i.test(name)) {
    const into = isFolder(run, target, sources);
    return transfer(run, name === "Copy-Item" ? "copy" : "move", { sources, target, into });
  }
  // The new name is in the old one's folder.
  const folder = /^.*[/\\]/.exec(sources[0]?.text ?? "")?.[0] ?? "";
  const renamed = /[/\\]/.test(target.text) ? target : concat([{ text: folder }, target]);
  transfer(run, "move", { sources, target: renamed, into: false });
}

function newItem(run: Invocation): void {
  const [name] = run.values("-Name");
  const paths = [...run.values("-Path"), ...run.operands];
  const isFolder = /^d/i.test(run.values("-ItemType")[0]?.text ?? "");
  for (const path of paths.length > 0 ? paths : [HERE]) {
    const made = name ? joinWith([path, name], "/") : path;
    run.apply(isFolder || !run.has("-Force") ? "touch" : "write", made);
    if (isFolder) run.context.reading.madeFolders.add(run.pathOf(made) ?? "");
  }
}

function childItems(run: Invocation): void {
  const [root = HERE, second] = [...run.values("-Path"), ...run.operands];
  const [glob = second] = run.withRole("glob");
  const narrowing = {
    ...(glob && { glob: glob.text }),
    ...(run.has("-Exclude", "-Directory") && { partial: true as const }),
  };
  run.output = { ...unknown(""), found: [{ root: run.anchor(root), ...narrowing }] };
}

export const CMDLETS: Readonly<Record<string, Handler>> = {
  items,
  "copy-item": copyItem,
  "new-item": newItem,
  "child-items": childItems,
  "join-path"(run) {
    run.output = joinWith(
      [...run.values("-Path"), ...run.operands, ...run.values("-ChildPath")],
      "/",
    );
  },
  "get-command"(run) {
    run.output = { ...unknown(""), others: [...run.values("-Name"), ...run.operands] };
  },
  "set-alias"(run) {
    const [name, ...rest] = [...run.values("-Name"), ...run.operands];
    const [command] = [...run.values("-Value"), ...rest];
    if (name && command) run.context.scope.set(`alias ${name.text.toLowerCase()}`, [command]);
  },
  "invoke-expression"(run) {
    const script = run.values("-Command")[0] ?? run.operands[0] ?? run.context.stdin;
    if (script) run.evaluate(script);
  },
  "start-process"(run) {
    const [program, ...rest] = [
      ...run.values("-FilePath"),
      ...run.operands,
      ...run.values("-ArgumentList"),
    ];
    if (program) run.start([program, ...rest.flatMap((word) => itemsOf(word, /\s+/))]);
  },
};
