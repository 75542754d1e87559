// Runs inside a sandbox, where it stands in for pi: it times the installed client, and prints its
// figures as JSON.
import type { Client as PluginClient } from "../../shims/plugins/client.ts";

const { Client } = await import(`${Deno.env.get("HOME")}/.pi/agent/extensions/nxthooks/client.ts`);
const client: PluginClient = new Client("pi");
const payload = (command: string) => ({
  session_id: "s1",
  cwd: Deno.cwd(),
  toolName: "bash",
  input: { command },
});

/** A hook's answer is checked every time, so that a fast failure cannot pass for speed. */
async function ask(command: string, expected = "") {
  const answer = await client.ask("before_tool", payload(command));
  const right = expected ? answer.block?.includes(expected) : Object.keys(answer).length === 0;
  if (!right) throw new Error(`"${command}" was answered with ${JSON.stringify(answer)}`);
}

async function spawnBare(script: string) {
  const child = new Deno.Command("bash", {
    args: [script],
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const input = new Blob([JSON.stringify(payload("sh"))]).stream().pipeTo(child.stdin).catch(
    () => {},
  );
  await Promise.all([child.output(), input]);
}

/**
 * Each case is a command and the reason that must come back, or the path of a script to spawn. They
 * take turns.
 */
async function time(cases: Record<string, [string, string?] | string>, rounds: number) {
  const samples = Object.entries(cases).map(([name, what]) => ({ name, what, ms: [] as number[] }));
  for (let round = -20; round < rounds; round++) {
    for (const { what, ms } of samples) {
      const started = performance.now();
      await (typeof what === "string" ? spawnBare(what) : ask(...what));
      if (round >= 0) ms.push(performance.now() - started);
    }
  }
  return Object.fromEntries(samples.map(({ name, ms }) => {
    ms.sort((a, b) => a - b);
    return [name, { medianMs: ms[rounds >> 1], p95Ms: ms[Math.floor(rounds * 0.95)] }];
  }));
}

function residentMiB(pid: number): number {
  const { stdout } = new Deno.Command("ps", { args: ["-o", "rss=", "-p", `${pid}`] }).outputSync();
  return Number(new TextDecoder().decode(stdout)) / 1024;
}

async function weigh(events: number) {
  const server = Number((await client.ask("before_tool", payload("pid"))).context);
  const samples = [];
  for (let sent = 1; sent <= events; sent++) {
    await (sent % 2 ? ask(`echo ${sent}`) : ask(`rule ${sent}`, "by-rule"));
    if (sent % (events / 10) !== 0) continue;
    samples.push({
      events: sent,
      serverMiB: residentMiB(server),
      clientMiB: residentMiB(Deno.pid),
    });
  }
  return samples;
}

const { cases, rounds, events } = JSON.parse(Deno.args[0]!);
console.log(JSON.stringify(events ? await weigh(events) : await time(cases, rounds)));
