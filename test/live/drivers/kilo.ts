import type { Driver } from "../rig/driver.ts";
import opencode, { prepareFork } from "./opencode.ts";

export default {
  ...opencode,
  prepare: (box, modelUrl) => ({
    ...prepareFork(box, modelUrl, { name: "kilo", scope: "@kilocode" }),
    KILO_TELEMETRY_LEVEL: "off",
  }),
  headless: (prompt) => ["kilo", "run", "--auto", prompt],
  racesWithExit: ["stop"],
  terminal: {
    ...opencode.terminal,
    command: () => ["env", 'KILO_PERMISSION={"bash":"ask"}', "kilo"],
  },
} satisfies Driver;
