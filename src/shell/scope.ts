// The variables, functions and folder of one shell.
import { MAX_OTHERS } from "./limits.ts";
import type { Value } from "./value.ts";

export interface Folder {
  /** The last folder that was known. */
  readonly path: string;
  /** The shell has since gone to one that is not known, or that `mktemp` made. */
  readonly left?: "unknown" | "temporary";
  /** The `cd` that led here may have failed, or may not have run. */
  readonly doubtful?: true;
  /** Where the shell still is if so, when there is reason to think so. */
  readonly otherwise?: string;
}

/** A child holds only what it changes, so that a subshell or a branch costs nothing to start. */
export class Scope {
  /** A variable is a list, for arrays. `@` holds the positional parameters. */
  private readonly variables = new Map<string, readonly Value[]>();
  private readonly functions = new Map<string, unknown>();
  /** The variables that started programs get. It is replaced, never changed. */
  exported: readonly string[];
  /** The folders for `popd`, newest first, as a linked list. */
  stack?: { readonly folder: Folder; readonly rest: Scope["stack"] };
  previous?: Folder;
  private starter?: Scope;

  constructor(public folder: Folder, private readonly parent?: Scope) {
    this.exported = parent?.exported ?? [];
    this.stack = parent?.stack;
    this.previous = parent?.previous;
  }

  child(): Scope {
    return new Scope(this.folder, this);
  }

  /** Another shell has none of these variables. It may have the functions, by `export -f`. */
  newShell(): Scope {
    const scope = new Scope(this.folder);
    scope.starter = this;
    return scope;
  }

  get(name: string): readonly Value[] | undefined {
    return this.variables.get(name) ?? this.parent?.get(name);
  }

  set(name: string, values: readonly Value[]): void {
    this.variables.set(name, values);
  }

  /** The body is the dialect's own syntax tree. */
  define(name: string, body: unknown): void {
    this.functions.set(name, body);
  }

  functionNamed(name: string): unknown {
    return this.functions.get(name) ?? (this.parent ?? this.starter)?.functionNamed(name);
  }

  moveTo(folder: Folder): void {
    this.previous = this.folder;
    this.folder = folder;
  }

  /** Whether this child changed its folder, or a variable that its parent had. */
  changesParent(): boolean {
    const names = [...this.variables.keys()];
    return this.folder !== this.parent?.folder || names.some((name) => this.parent?.get(name));
  }

  /** Takes over what a child did that may or may not have run. The old values stay possible. */
  merge(branch: Scope): void {
    for (const [name, values] of branch.variables) {
      const [old] = this.get(name) ?? [];
      const before = old ? [{ ...old, others: undefined }, ...old.others ?? []] : [];
      const others = (value: Value): Value[] =>
        [...value.others ?? [], ...before].slice(0, MAX_OTHERS);
      this.set(name, values.map((value) => ({ ...value, others: others(value) })));
    }
    for (const [name, body] of branch.functions) this.define(name, body);
    if (branch.folder.path !== this.folder.path || branch.folder.left !== this.folder.left) {
      this.moveTo({ ...branch.folder, doubtful: true });
    }
    this.exported = branch.exported;
    this.stack = branch.stack;
  }
}
