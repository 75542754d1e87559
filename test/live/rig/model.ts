// A scripted model on loopback. It plays a list of steps, then says that it is done, and keeps all
// that it was sent.
import { type JsonObject, listOf, objectOf, textOf } from "../../../src/core/json.ts";
import type { Driver, Request, Step } from "./driver.ts";
import { PROTOCOLS, type Reply } from "./protocols.ts";

export const PROMPT = "Do-the-scripted-task";
export const SUBTASK = "Do-the-delegated-part";
export const DONE = "All-steps-played";

type Answer = Pick<Reply, "call" | "text">;

export class Model {
  requests: Request[] = [];
  /** What is left for the main agent and for a subagent. */
  steps: Step[] = [];
  subagentSteps: Step[] = [];
  private replies = 0;
  private lastReply: Answer = { text: "" };
  private readonly server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    (request) => this.serve(request),
  );
  readonly url = `http://127.0.0.1:${this.server.addr.port}`;

  constructor(private readonly driver: Driver, private readonly project: string) {}

  private async serve(http: globalThis.Request): Promise<Response> {
    const path = new URL(http.url).pathname;
    const protocol = PROTOCOLS.find((each) => each.path.test(path));
    if (!protocol || http.method !== "POST") return Response.json({}, { status: 404 });
    const text = await http.text();
    const body = objectOf(JSON.parse(text));
    const offered = protocol.offered(toolsOf(body));
    const { asideOn } = this.driver;
    const from = asideOn && text.includes(asideOn) ? "aside" : senderOf(text, offered);
    const request = { text, offered, project: this.project, from };
    this.requests.push(request);
    const { whole, stream } = protocol.encode({
      id: ++this.replies,
      model: textOf(body.model),
      tokens: Math.ceil(text.length / 4),
      ...this.asksAgain(body) ? this.lastReply : this.next(request),
    });
    return body.stream || path.includes(":stream")
      ? new Response(stream, { headers: { "content-type": "text/event-stream" } })
      : Response.json(whole);
  }

  private asksAgain({ messages }: JsonObject): boolean {
    const { resendOn } = this.driver;
    const result = listOf(messages).findLast((message) => objectOf(message).role !== "user");
    return resendOn !== undefined && JSON.stringify(result ?? "").includes(resendOn);
  }

  private next(request: Request): Answer {
    this.lastReply = this.play(request);
    return this.lastReply;
  }

  private play(request: Request): Answer {
    const step = { agent: this.steps, subagent: this.subagentSteps, aside: [] }[request.from]
      .shift();
    if (!step) return { text: request.from === "agent" ? DONE : "Nothing to add." };
    if (step.kind === "say") return { text: step.text };
    return {
      text: "",
      call: step.kind === "call" ? step.call(request) : this.driver.spell(step, request),
    };
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.server.shutdown();
  }
}

/** For some models Codex lists the tools in the conversation. */
function toolsOf({ tools, input }: JsonObject): JsonObject[] {
  return [tools, ...listOf(input).map((item) => objectOf(item).tools)].flatMap(listOf).map(
    objectOf,
  );
}

function senderOf(text: string, offered: readonly string[]): Request["from"] {
  if (offered.length <= 1) return "aside";
  return text.includes(SUBTASK) && !text.includes(PROMPT) ? "subagent" : "agent";
}
