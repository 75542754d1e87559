// Does what a row says about each flag's value and each operand.
import { withRoles } from "./arguments.ts";
import type { FileAction } from "./effects.ts";
import { HERE, type Invocation } from "./invocation.ts";
import type { Role } from "./table/row.ts";
import { joinWith, type Value } from "./value.ts";

export function applyFlags(run: Invocation): void {
  for (const folder of run.withRole("folder")) run.apply("folder", folder);
  for (const { option: { role }, value } of run.args.flags) {
    if (!role || !value || role === "folder") continue;
    if (role === "script") run.startShell(value);
    else run.apply(role, value);
  }
}

export function applyOperands(run: Invocation): void {
  const { row, rest } = run.args;
  const roles = run.traits.has("given") ? row.operands.slice(1) : row.operands;
  const pairs = withRoles(run.operands, roles);
  const last = roles.at(-1)?.role;
  const lacksFiles = !pairs.some(([role]) => role === last);
  const readsInput = run.context.stdin !== undefined && run.traits.has("prefers-input");
  if (last && run.traits.has("here") && lacksFiles && !readsInput) pairs.push([last, HERE]);
  for (const [role, value] of pairs) applyOperand(run, role, value);
  if (rest.length === 0) return;
  if (last === "script") run.startShell(joinWith(rest, " "));
  else run.start(rest);
}

/** Applies a role as the command's traits change it. */
export function applyOperand(run: Invocation, role: Role, value: Value): void {
  const { traits } = run;
  const how: Partial<FileAction> = traits.has("recursive") && mayBeFolder(run, value)
    ? { recursive: true, ...(traits.has("partial") && { partial: true }) }
    : {};
  const globs = how.recursive ? globsOf(run) : [];
  if (globs.length === 0) run.apply(changedRole(run, role), value, how);
  for (const glob of globs) run.apply(changedRole(run, role), value, { ...how, glob });
}

/** A search names files as often as folders, and its globs do not hold for those. */
function mayBeFolder(run: Invocation, value: Value): boolean {
  if (!run.traits.has("searches") && !run.traits.has("partial")) return true;
  const path = run.pathOf(value);
  if (path === undefined || value.pattern || run.context.reading.isFolder(path)) return true;
  return !/\.[^/.]+$/.test(value.text);
}

function changedRole({ traits }: Invocation, role: Role): Role {
  if (role === "write" && traits.has("appends")) return "touch";
  if (role !== "show") return role;
  if (traits.has("in-place")) return "edit";
  return traits.has("quiet") ? "load" : "show";
}

/** A glob that starts with `!` only leaves files out. */
function globsOf(run: Invocation): string[] {
  const globs = run.withRole("glob");
  if (globs.some((glob) => glob.prefix !== undefined)) return [];
  return globs.map(({ text }) => text).filter((text) => !text.startsWith("!"));
}
