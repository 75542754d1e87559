// Kilo Code is a fork of OpenCode. It loads the same plugin, and has a few tools more.
import type { ToolTable } from "../core/tools.ts";
import type { Harness } from "./harness.ts";
import opencode, { decoderFor, pluginSetup } from "./opencode.ts";
import { pickKeys, unchanged } from "./shared/common.ts";

const tools: ToolTable = {
  ...opencode.tools,
  // Only the action that starts a process has a command.
  background_process: ({ command }) =>
    command === undefined
      ? { as: "background_process" }
      : { ...pickKeys("Bash", "command"), directory: "workdir" },
  ...unchanged(`
    board_post board_read cancel_wakeup cron_create cron_delete cron_list goal kilo_local_recall
    link_pr schedule_wakeup
  `),
};

export default {
  id: "kilo",
  title: "Kilo Code",
  known: { how: "live", version: "7.7.9" },
  timeoutSeconds: opencode.timeoutSeconds,
  events: {
    ...opencode.events,
    stop: { ...opencode.events.stop, note: "a headless run ends without the further turn" },
  },
  tools,
  decode: decoderFor("Kilo", tools),
  encode: opencode.encode,

  setup(machine) {
    const setup = pluginSetup("kilo", machine);
    const data = machine.pathFrom("XDG_DATA_HOME") ?? `${machine.home}/.local/share`;
    // The editor's extension brings its own program, which is not on PATH.
    const files = [...setup.presence.files, `${data}/kilo/kilo.db`];
    return { ...setup, presence: { programs: ["kilo", "kilocode"], files } };
  },
} satisfies Harness;
