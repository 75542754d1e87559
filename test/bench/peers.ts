// The tools that we are compared with, each started in the quickest way that it has.
import { run } from "../../build/project.ts";
import { stat } from "../../src/system/files.ts";
import { thisMachine } from "../../src/system/machine.ts";
import { which } from "../../src/system/which.ts";
import { CACHE, PYTHON_NXTHOOKS } from "../live/rig/programs.ts";
import { condaPackage } from "../release/programs.ts";
import { bash, type Sandbox } from "../support/sandbox.ts";
import { newBox, payloadOf } from "./homes.ts";
import { interleave, type Subject } from "./timing.ts";

const PEERS = `${CACHE}/peers`;
const PACKAGES = ["cc-safety-net@2.4.5", "lefthook-linux-x64@2.3.3"];
const SAFETY_NET = `${PEERS}/node_modules/cc-safety-net/dist/bin/cc-safety-net.js`;
const LEFTHOOK = `${PEERS}/node_modules/lefthook-linux-x64/bin/lefthook`;

/** Builds of Node differ by a factor of two in how fast they start. */
async function nodes() {
  const own = which("node", thisMachine());
  return [
    `${CACHE}/node/bin/node`,
    `${await condaPackage("nodejs", "20")}/node`,
    ...own ? [own] : [],
  ];
}

export async function installPeers() {
  await nodes();
  if (stat(LEFTHOOK)) return;
  await run([
    "npm",
    "install",
    "--prefix",
    PEERS,
    "--no-audit",
    "--no-fund",
    "--ignore-scripts",
    ...PACKAGES,
  ]);
}

function safetyNetOn(node: string, call: object, prints: RegExp): Subject {
  const box = newBox();
  const command = ["/bin/sh", "-c", `${node} ${SAFETY_NET} hook -cc`];
  return { command, cwd: box.project, env: box.env, stdin: payloadOf(box, call), prints };
}

let fastestNode: Promise<string> | undefined;

async function findFastestNode() {
  const all = await nodes();
  const trials = all.map((node) => [node, safetyNetOn(node, bash("ls"), /^$/)]);
  const figures = await interleave(Object.fromEntries(trials), 7);
  const [fastest] = all.toSorted((a, b) => figures[a].ms - figures[b].ms);
  const version = (await run([fastest, "--version"])).trim();
  console.log(`cc-safety-net runs on Node ${version}, the fastest of ${all.length} builds.`);
  return fastest;
}

export async function safetyNet(call: object, prints: RegExp) {
  fastestNode ??= findFastestNode();
  return safetyNetOn(await fastestNode, call, prints);
}

/** One job that runs a script, with all of lefthook's own output and checks off. */
export async function lefthook(script: string, prints: RegExp): Promise<Subject> {
  const box = newBox();
  await box.exec(["git", "init", "-q"]);
  const job = { run: `sh ${box.write("~/guard.sh", script)}`, use_stdin: true };
  box.write("lefthook.json", JSON.stringify({ output: ["execution_out"], agent: { jobs: [job] } }));
  const command = ["/bin/sh", "-c", `${LEFTHOOK} run agent --no-auto-install --no-tty`];
  return { command, cwd: box.project, env: box.env, stdin: payloadOf(box, bash("ls")), prints };
}

/** The Python NxtHooks, with its default settings. */
export async function pythonHome(harness = "claude-code"): Promise<Sandbox> {
  const box = newBox();
  box.env.PATH = `${PYTHON_NXTHOOKS}/bin:${box.env.PATH}:${CACHE}/venv/bin`;
  // It wires an event only when a hook asks for it with no matcher.
  box.hook("wire-everything", { script: "true", events: ["before_tool", "after_tool"] });
  await box.exec([`${PYTHON_NXTHOOKS}/bin/nxthooks`, "install", "--harnesses", harness]);
  Deno.removeSync(`${box.hooksDirectory}/wire-everything.toml`);
  return box;
}
