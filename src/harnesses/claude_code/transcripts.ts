// Claude Code keeps a file for each session and subagent. Known live, from 2.1.358.
import { listOf, objectOf, textOf } from "../../core/json.ts";
import type { Transcripts } from "../shared/transcripts.ts";

export default {
  folders: (machine) => [
    `${machine.pathFrom("CLAUDE_CONFIG_DIR") ?? `${machine.home}/.claude`}/projects`,
  ],
  markers: ['"tool_use"'],
  open: () => (line) => {
    const blocks = line.type === "assistant" ? listOf(objectOf(line.message).content) : [];
    return blocks.map(objectOf).filter(({ type }) => type === "tool_use").map((block) => ({
      id: textOf(block.id),
      time: textOf(line.timestamp),
      session: textOf(line.sessionId),
      cwd: textOf(line.cwd),
      tool: textOf(block.name),
      input: block.input,
    }));
  },
} satisfies Transcripts;
