// Stands in for OpenCode. Each line is [hook, input, output]; the reply holds the output and the
// plugin's API calls.
import { createInterface } from "node:readline";
import process from "node:process";

const plugin = await import(`${process.env.HOME}/plugin/index.ts`);
if (Object.keys(plugin).join() !== "default") {
  throw new Error("OpenCode would take each export for a plugin");
}

const calls = [];
const endpoint = (name) => (request) => (calls.push({ name, ...request }), Promise.resolve({}));
const hooks = await plugin.default.server({
  directory: process.cwd(),
  client: {
    session: {
      get: () => Promise.resolve({}),
      prompt: endpoint("prompt"),
      abort: endpoint("abort"),
    },
    tui: { showToast: endpoint("toast") },
    _client: { post: endpoint("post") },
  },
});

for await (const line of createInterface({ input: process.stdin })) {
  const [name, input, output] = JSON.parse(line);
  // OpenCode keeps these two, and ignores new ones put in their place.
  const { args, parts } = output ?? {};
  const thrown = await hooks[name](input, output).then(() => {}, (error) => error.message);
  console.log(JSON.stringify({ ...output, args, parts, thrown, calls: calls.splice(0) }));
}
