// Preloaded into nxthooks. Kills it as it is about to change the disk or start a process for the
// KILL_AT-th time, counted from an undo's first line in the log.
let left = Number(Deno.env.get("KILL_AT"));
let hasBegun = false;

function countCallsOf(owner, name) {
  const original = owner[name];
  owner[name] = function (...args) {
    hasBegun ||= String(args[0]).endsWith("/log.jsonl") && args[1]?.append === true;
    if (hasBegun) left -= 1;
    if (left < 0) Deno.kill(Deno.pid, "SIGKILL");
    return original.apply(this, args);
  };
}

for (const name of ["open", "writeFile", "rename", "remove", "mkdir", "chmod", "link", "symlink"]) {
  countCallsOf(Deno, `${name}Sync`);
}
for (const name of ["output", "spawn"]) countCallsOf(Deno.Command.prototype, name);
