// Sends each batch of requests through the client at once, and prints the answers.
import { createInterface } from "node:readline";
import process from "node:process";

const { Client } = await import(`${process.env.HOME}/plugin/client.ts`);
const client = new Client("pi");

for await (const line of createInterface({ input: process.stdin })) {
  const { commands, waitMs = "" } = JSON.parse(line);
  process.env.NXTHOOKS_DISPATCH_TIMEOUT_MS = waitMs;
  const call = (command) => ({
    session_id: "s1",
    cwd: process.cwd(),
    toolName: "bash",
    input: { command },
  });
  console.log(
    JSON.stringify(
      await Promise.all(commands.map((command) => client.ask("before_tool", call(command)))),
    ),
  );
}
