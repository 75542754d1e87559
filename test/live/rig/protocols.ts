// The four wire protocols in which harnesses talk to a model.
import { type JsonObject, listOf, objectOf, textOf } from "../../../src/core/json.ts";

export interface ToolCall {
  readonly name: string;
  /** A string for a free-form tool, such as Codex's patches. */
  readonly input: JsonObject | string;
  readonly namespace?: string;
}

/** A tool call, or else text, which ends the turn. */
export interface Reply {
  readonly id: number;
  readonly model: string;
  readonly call?: ToolCall;
  readonly text: string;
  /** The size of the request. Harnesses judge by it whether a compaction has gained anything. */
  readonly tokens: number;
}

export interface Protocol {
  readonly path: RegExp;
  offered(tools: readonly JsonObject[]): string[];
  encode(reply: Reply): { readonly whole: JsonObject; readonly stream: string };
}

function events(...items: readonly (JsonObject | string)[]): string {
  return items.map((item) => {
    const name = textOf(objectOf(item).type);
    return `${name && `event: ${name}\n`}data: ${textOf(item) || JSON.stringify(item)}\n\n`;
  }).join("");
}

function names(tools: readonly unknown[]): string[] {
  return tools.map(objectOf).map((tool) => textOf(tool.name, tool.type));
}

const messages: Protocol = {
  path: /\/messages$/,
  offered: names,
  encode({ id, model, call, text, tokens }) {
    const usage = { input_tokens: tokens, output_tokens: 5 };
    const block = call ? { type: "tool_use", id: `toolu_${id}`, ...call } : { type: "text", text };
    const stop_reason = call ? "tool_use" : "end_turn";
    const message = { id: `msg_${id}`, type: "message", role: "assistant", model, usage };
    const delta = call
      ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
      : { type: "text_delta", text };
    return {
      whole: { ...message, content: [block], stop_reason },
      stream: events(
        { type: "message_start", message: { ...message, content: [] } },
        {
          type: "content_block_start",
          index: 0,
          content_block: { ...block, ...(call ? { input: {} } : { text: "" }) },
        },
        { type: "content_block_delta", index: 0, delta },
        { type: "content_block_stop", index: 0 },
        { type: "message_delta", delta: { stop_reason }, usage },
        { type: "message_stop" },
      ),
    };
  },
};

function responseItem({ id, call, text }: Reply): JsonObject {
  if (!call) {
    return {
      type: "message",
      id: `msg_${id}`,
      role: "assistant",
      content: [{ type: "output_text", text }],
    };
  }
  const { input, ...named } = call;
  const item = { id: `item_${id}`, call_id: `call_${id}`, ...named };
  return typeof input === "string"
    ? { type: "custom_tool_call", ...item, input }
    : { type: "function_call", ...item, arguments: JSON.stringify(input) };
}

const responses: Protocol = {
  path: /\/responses$/,
  offered: (tools) => names(tools.flatMap((tool) => tool.tools ?? tool)),
  encode(reply) {
    const item = responseItem(reply);
    const id = `resp_${reply.id}`;
    const whole = {
      id,
      model: reply.model,
      status: "completed",
      output: [item],
      usage: { input_tokens: reply.tokens, output_tokens: 5, total_tokens: reply.tokens + 5 },
    };
    return {
      whole,
      stream: events(
        { type: "response.created", response: { id } },
        { type: "response.output_item.done", output_index: 0, item },
        { type: "response.completed", response: whole },
      ),
    };
  },
};

const chatCompletions: Protocol = {
  path: /\/chat\/completions$/,
  offered: (tools) => names(tools.map((tool) => tool.function)),
  encode({ id, model, call, text, tokens }) {
    const called = call &&
      { name: call.name, arguments: textOf(call.input) || JSON.stringify(call.input) };
    const tool_calls = called &&
      [{ index: 0, id: `call_${id}`, type: "function", function: called }];
    const message = { role: "assistant", content: call ? null : text, tool_calls };
    const finish_reason = call ? "tool_calls" : "stop";
    const head = { id: `chat_${id}`, created: 0, model, object: "chat.completion.chunk" };
    const usage = { prompt_tokens: tokens, completion_tokens: 5, total_tokens: tokens + 5 };
    return {
      whole: {
        ...head,
        object: "chat.completion",
        choices: [{ index: 0, message, finish_reason }],
        usage,
      },
      stream: events(
        { ...head, choices: [{ index: 0, delta: message }] },
        { ...head, choices: [{ index: 0, delta: {}, finish_reason }], usage },
        "[DONE]",
      ),
    };
  },
};

const generateContent: Protocol = {
  path: /:(streamG|g)enerateContent$/,
  offered: (tools) => names(tools.flatMap((tool) => listOf(tool.functionDeclarations))),
  encode({ call, text, tokens }) {
    const part = call ? { functionCall: { name: call.name, args: call.input } } : { text };
    const whole = {
      candidates: [{ index: 0, content: { role: "model", parts: [part] }, finishReason: "STOP" }],
      usageMetadata: {
        promptTokenCount: tokens,
        candidatesTokenCount: 5,
        totalTokenCount: tokens + 5,
      },
    };
    return { whole, stream: events(whole) };
  },
};

export const PROTOCOLS = [messages, responses, chatCompletions, generateContent];
