import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { listDirectory, stat } from "../../src/system/files.ts";
import { posixTest } from "../install/home.ts";
import { bash, PROGRAM, REPOSITORY, Sandbox } from "../support/sandbox.ts";
import { SETTINGS, succeeds } from "./wired.ts";

const UPGRADES = 50;
const DISPATCHES = 2000;

posixTest(
  `${UPGRADES} upgrades under a stream of ${DISPATCHES} dispatches: every guard blocks, and none errors`,
  async () => {
    using box = new Sandbox();
    box.write(SETTINGS, "{}");
    box.hook("frozen", { commands: ["make deploy"], block: "Deploys are frozen" });
    const bundle = `${box.root}/package/dist/bundle`;
    cpSync(`${REPOSITORY}/dist/bundle`, bundle, { recursive: true });
    // A file more in the bundle makes it another version. The largest chunk is the bundler, which
    // no dispatch loads.
    for (const { name } of listDirectory(bundle)) {
      if (stat(`${bundle}/${name}`).size > 1e6) {
        box.write(`${bundle}/${name}`, "");
      }
    }
    const upgrade = (number) => {
      box.write(`${bundle}/build.txt`, `${number}`);
      return succeeds(box, [...PROGRAM.slice(0, -1), `${bundle}/main.js`, "install"]);
    };
    await upgrade(0);
    const settings = box.read(SETTINGS);
    const { command } = JSON.parse(settings).hooks.PreToolUse[0].hooks[0];
    const stdin = JSON.stringify({ session_id: "s1", cwd: box.project, ...bash("make deploy") });

    let [sent, upgrades] = [0, 0];
    const faults = [];
    async function stream() {
      while (sent < DISPATCHES || upgrades < UPGRADES) {
        sent++;
        const reply = await box.exec(["/bin/sh", "-c", command], { stdin });
        if (reply.code !== 0 || reply.stderr || !/"deny".*Deploys are frozen/.test(reply.stdout)) {
          faults.push(reply);
        }
      }
    }
    async function upgradeAll() {
      try {
        for (; upgrades < UPGRADES; upgrades++) await upgrade(upgrades + 1);
      } finally {
        upgrades = UPGRADES;
      }
    }
    await Promise.all([stream(), stream(), upgradeAll()]);

    console.log(`${sent} dispatches`);
    assert.deepEqual(faults, []);
    assert.equal(box.read(SETTINGS), settings);
    const versions = `${box.machine.folder("data")}/versions`;
    const inodes = listDirectory(versions).map(({ name }) => stat(`${versions}/${name}/deno`).ino);
    assert.deepEqual([inodes.length, new Set(inodes).size], [UPGRADES + 1, 1]);
  },
);
