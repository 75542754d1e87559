// Stands in for pi. Each line is [name, event, what the user picks]; the reply holds all that the
// extension did.
import { createInterface } from "node:readline";
import process from "node:process";

const handlers = {};
let did;
(await import(`${process.env.HOME}/plugin/index.ts`)).default({
  on: (name, handler) => {
    handlers[name] = handler;
  },
  sendMessage: ({ content }) => {
    did.told = content;
  },
});

for await (const line of createInterface({ input: process.stdin })) {
  const [type, fields, choice] = JSON.parse(line);
  const event = { type, ...fields };
  const choose = (...question) => {
    did.asked = question;
    return Promise.resolve(choice);
  };
  did = {};
  const result = await handlers[type](event, {
    cwd: process.cwd(),
    hasUI: choice !== undefined,
    ui: {
      notify: (text) => {
        did.shown = text;
      },
      confirm: choose,
      select: choose,
    },
    model: { apiKey: "key-of-the-user" },
    sessionManager: { getSessionId: () => "s1", getSessionFile() {}, getEntries: () => [] },
  });
  console.log(JSON.stringify({ ...did, result, input: event.input }));
}
