// The nxthooks plugin for Cline's CLI. `nxthooks install` writes this file.
//
// Cline gives a plugin's hook 3 s, and then goes on without it. So no hook here waits that long. A
// late verdict refuses the call until the model sends it again, and other late answers go into the
// next request to the model, which a message builder can hold up for longer.
import { type Answer, Client } from "./client.ts";

type Fields = Record<string, unknown>;
type Part = Fields & { type: string; text?: string; toolCallId?: string };
type Message = { id: string; role: string; content: Part[] };
type Snapshot = { agentId: string; parentAgentId?: string; messages: Message[] };
type ToolCall = { toolCallId: string; toolName: string };
type ToolContext = { snapshot: Snapshot; toolCall: ToolCall; input: unknown; result?: Fields };

interface Host {
  session?: { sessionId?: string };
  cwd?: string;
  onDispose?(cleanup: () => Promise<unknown>): void;
}

/** A question to the dispatcher, and its answer once that is there. */
interface Question {
  readonly answered: Promise<unknown>;
  answer?: Answer;
}

const HOOK_PATIENCE_MS = 2_000;
const BUILDER_PATIENCE_MS = 45_000;

const TRY_AGAIN = "[nxthooks] Hooks are still checking this call. Send the same call again.";
const WITHHELD = "[nxthooks] Hooks are still checking this output. It will be shown here later.";

const client = new Client("cline");
let host: Host = {};
let sessionStart: Question | undefined;
/** Verdicts that came too late, by the call's tool and input. */
const lateVerdicts = new Map<string, { question: Question; id: string }>();
/** For each call that was let through, the id under which hooks judged it. */
const judgedIds = new Map<string, string>();
/** Other answers that came too late, by the id of their prompt or tool call. */
const lateAnswers = new Map<string, Question>();
/** Late answers whose refusal or halt is still to be carried out. */
const unheeded = new Set<Question>();

function question(work: Promise<Answer>): Question {
  const answered = work.then((answer) => {
    asked.answer = answer;
    return answer;
  });
  const asked: Question = { answered };
  return asked;
}

function ask(event: string, snapshot: Snapshot | undefined, fields: Fields = {}): Promise<Answer> {
  const agent = snapshot?.parentAgentId ? { agent_id: snapshot.agentId } : {};
  const cwd = host.cwd ?? globalThis.process.cwd();
  return client.ask(event, { ...fields, ...agent, session_id: host.session?.sessionId, cwd });
}

async function waitFor(questions: Iterable<Question>, ms = HOOK_PATIENCE_MS): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const timeout = new Promise((resolve) => {
    timer = setTimeout(resolve, ms);
  });
  await Promise.race([Promise.all([...questions].map(({ answered }) => answered)), timeout]);
  clearTimeout(timer);
}

/** The answer, or undefined when it is late and has been kept under `id`. */
async function inTime(id: string, work: Promise<Answer>): Promise<Answer | undefined> {
  const asked = question(work);
  await waitFor([asked]);
  if (!asked.answer) {
    lateAnswers.set(id, asked);
    unheeded.add(asked);
  }
  return asked.answer;
}

/** A plugin cannot show the user text, so the model gets that too. */
function contextOf({ context, message }: Answer): string | undefined {
  return [context, message && `Tell the user: ${message}`].filter(Boolean).join("\n\n") ||
    undefined;
}

function stopFor(reason: string | undefined): Fields {
  return reason === undefined ? {} : { stop: true, reason };
}

async function startRun(snapshot: Snapshot, message: Message | undefined): Promise<Answer> {
  if (snapshot.parentAgentId) return ask("subagent_start", snapshot);
  const starting = sessionStart;
  sessionStart = undefined;
  await starting?.answered;
  const text = message?.content.flatMap((part) => part.text ?? []).join("\n") ?? "";
  const prompt = text.replace(/^<user_input[^>]*>|<\/user_input>$/g, "");
  const answer = await ask("prompt_submit", snapshot, { prompt });
  const context = [contextOf(starting?.answer ?? {}), answer.context].filter(Boolean).join("\n\n");
  return { ...answer, context };
}

function withLateOutput(part: Part): Part {
  const late = part.type === "tool-result" && lateAnswers.get(part.toolCallId ?? "");
  if (!late) return part;
  if (!late.answer) return { ...part, output: WITHHELD };
  const output = late.answer.output ?? part.output;
  const context = contextOf(late.answer);
  return { ...part, output: context ? { output, context } : output };
}

function withLateAnswers(message: Message): Message {
  const text = contextOf(lateAnswers.get(message.id)?.answer ?? {});
  const added = text ? [{ type: "text", text }] : [];
  return { ...message, content: [...message.content.map(withLateOutput), ...added] };
}

const hooks = {
  async beforeRun({ snapshot }: { snapshot: Snapshot }): Promise<Fields | undefined> {
    const message = snapshot.messages.findLast(({ role }) => role === "user");
    const answer = await inTime(message?.id ?? "", startRun(snapshot, message));
    return answer && { ...stopFor(answer.block), appendContext: contextOf(answer) };
  },

  async beforeModel({ request }: { request: { messages: Message[] } }): Promise<Fields> {
    if (lateAnswers.size === 0) return {};
    await waitFor(unheeded);
    const arrived = [...unheeded].filter(({ answer }) => answer);
    for (const each of arrived) unheeded.delete(each);
    const [reason] = arrived.flatMap(({ answer }) => answer?.block ?? answer?.halt ?? []);
    return { ...stopFor(reason), messages: request.messages.map(withLateAnswers) };
  },

  async beforeTool({ snapshot, toolCall, input }: ToolContext): Promise<Fields> {
    const { toolName: tool, toolCallId: id } = toolCall;
    const key = JSON.stringify([snapshot.agentId, tool, input]);
    const verdict = lateVerdicts.get(key) ?? {
      id,
      question: question(ask("before_tool", snapshot, { tool, args: input, tool_call_id: id })),
    };
    await waitFor([verdict.question]);
    const { answer } = verdict.question;
    if (!answer) {
      lateVerdicts.set(key, verdict);
      return { skip: true, reason: TRY_AGAIN };
    }
    lateVerdicts.delete(key);
    if (answer.halt !== undefined) return stopFor(answer.halt);
    const appendContext = contextOf(answer);
    if (answer.block !== undefined) return { skip: true, reason: answer.block, appendContext };
    judgedIds.set(id, verdict.id);
    return { input: answer.args, appendContext };
  },

  async afterTool({ snapshot, toolCall, input, result }: ToolContext): Promise<Fields | undefined> {
    const { toolName: tool, toolCallId: id } = toolCall;
    const fields = { tool, args: input, tool_call_id: judgedIds.get(id), result };
    // Cline reports a refused call too, as one that failed.
    if (!judgedIds.delete(id) && result?.isError) return undefined;
    // This call may have changed what a waiting verdict went by.
    lateVerdicts.clear();
    const answer = await inTime(id, ask("after_tool", snapshot, fields));
    return answer && {
      ...stopFor(answer.halt),
      result: answer.output === undefined ? undefined : { ...result, output: answer.output },
      appendContext: contextOf(answer),
    };
  },

  async afterRun({ snapshot, result }: { snapshot: Snapshot; result: Fields }): Promise<void> {
    lateVerdicts.clear();
    if (result.status !== "completed") return;
    const event = snapshot.parentAgentId ? "subagent_stop" : "stop";
    await waitFor([question(ask(event, snapshot, { last_assistant_message: result.outputText }))]);
  },
};

function setup(api: { registerMessageBuilder(builder: Fields): void }, context: Host): void {
  host = context;
  sessionStart = question(ask("session_start", undefined, { source: "startup" }));
  context.onDispose?.(() =>
    waitFor([question(ask("session_end", undefined, { reason: "other" }))])
  );
  api.registerMessageBuilder({
    name: "nxthooks",
    async build(messages: unknown): Promise<unknown> {
      const verdicts = [...lateVerdicts.values()].map((late) => late.question);
      await waitFor([...unheeded, ...verdicts], BUILDER_PATIENCE_MS);
      return messages;
    },
  });
}

export default {
  name: "nxthooks",
  manifest: { capabilities: ["hooks", "messageBuilders"] },
  setup,
  hooks,
};
