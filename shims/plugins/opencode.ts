// The nxthooks plugin for OpenCode and its fork Kilo Code: it relays events and carries out the
// answers. `nxthooks install` writes this file.
import { type Answer, Client, overwrite, shared, withText } from "./client.ts";

type Fields = Record<string, unknown>;
type Part = Fields & { id: string; type: string; text?: string; synthetic?: boolean };
type ToolPart = Part & { tool: string; callID: string; sessionID: string; state: Fields };
type ToolInput = { tool: string; sessionID: string; callID: string; args?: Fields };
type Info = { id: string; parentID?: string; agent?: string; model?: Fields };
type Endpoint<Data = unknown> = (request: Fields) => Promise<{ data?: Data }>;

interface Api {
  session: { get: Endpoint<Info>; prompt: Endpoint<{ parts?: Part[] }>; abort: Endpoint };
  tui: { showToast: Endpoint };
  _client: { post: Endpoint };
}

interface Session extends Info {
  readonly directory: string;
  /** The session that the user sees, where this one is a subagent's. */
  readonly root?: string;
  /** Why the next prompt starts the session: "startup", "resume" or "compact". */
  starting?: string;
  prompted?: boolean;
  /**
   * "running" from a prompt until it is answered. OpenCode also goes idle after errors and
   * commands.
   */
  turn?: "running" | "failed";
  lastText?: string;
}

const HARNESS = "opencode";

const state = shared(HARNESS, () => ({
  client: new Client(HARNESS),
  sessions: new Map<string, Session>(),
  /** Calls that were let through and have not ended. */
  running: new Map<string, ToolInput>(),
  failureNotes: new Map<string, Promise<Answer>>(),
  blockedPrompts: new Map<string, string>(),
  /** OpenCode does not wait for bus events, so `dispose` does. */
  background: new Set<Promise<unknown>>(),
}));

function inBackground(work: Promise<unknown>): void {
  const tracked = work.catch(() => {}).finally(() => state.background.delete(tracked));
  state.background.add(tracked);
}

function server({ client: api, directory }: { client: Api; directory: string }): Promise<Fields> {
  const { client, sessions, running, failureNotes, blockedPrompts, background } = state;
  let mcpServers: string[] = [];

  function remember({ id, parentID, agent }: Info, starting: string): Session {
    const root = parentID && (sessions.get(parentID)?.root ?? parentID);
    if (!sessions.has(id)) sessions.set(id, { id, agent, directory, root, starting });
    return sessions.get(id)!;
  }

  async function sessionOf(id: string): Promise<Session> {
    if (sessions.has(id)) return sessions.get(id)!;
    const stored = await api.session.get({ path: { id } }).catch(() => undefined);
    return remember({ ...stored?.data, id }, "resume");
  }

  function show(message: string): void {
    // A headless run has no toasts, and the terminal UI must not be written over.
    if (globalThis.process.argv.includes("run")) console.error(message);
    else api.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {});
  }

  async function relay(event: string, id: string, fields: object = {}): Promise<Answer> {
    const { root, agent } = await sessionOf(id);
    const who = root ? { session_id: root, agent_id: id, agent_type: agent } : { session_id: id };
    const answer = await client.ask(event, {
      ...fields,
      ...who,
      cwd: directory,
      mcp_servers: mcpServers,
    });
    if (answer.message) show(answer.message);
    if (answer.halt !== undefined) {
      show(answer.halt);
      inBackground(api.session.abort({ path: { id: root ?? id } }));
    }
    return answer;
  }

  /**
   * Asks whether a session may stop, and prompts it for as long as it may not. Gives what it said
   * last.
   */
  async function settle(event: string, id: string): Promise<string | undefined> {
    const session = await sessionOf(id);
    let said: string | undefined;
    while (session.turn === "running") {
      session.turn = undefined;
      const { block } = await relay(event, id, { last_assistant_message: session.lastText });
      if (!block) break;
      if (!session.root) show(block);
      // Without its agent, a planning session would go on as one that may edit files.
      const { agent, model } = session;
      const parts = [{ type: "text", text: block, synthetic: true }];
      await api.session.prompt({ path: { id }, body: { agent, model, parts } });
      said = session.lastText;
    }
    return said;
  }

  async function answerPermission(
    request: Fields & { id: string; sessionID: string; tool?: ToolInput },
  ) {
    const call = running.get(request.tool?.callID ?? "");
    const { block, approve } = await relay("permission_request", request.sessionID, {
      ...request,
      tool: "",
      ...call,
    });
    if (!block && !approve) {
      return relay("notification", request.sessionID, { ...request, tool: "", type: "permission" });
    }
    const body = block ? { reply: "reject", message: block } : { reply: "once" };
    // The public method cannot carry a reason.
    await api._client.post({
      url: `/permission/${request.id}/reply`,
      body,
      headers: { "Content-Type": "application/json" },
    });
  }

  async function end(id: string, reason: string): Promise<void> {
    const session = sessions.get(id);
    if (session?.prompted && !session.root) await relay("session_end", id, { reason });
    sessions.delete(id);
  }

  async function onBus(type: string, properties: Fields): Promise<unknown> {
    const id = properties.sessionID as string;
    const session = sessions.get(id);
    switch (type) {
      case "session.created":
        return remember(properties.info as Info, "startup");
      case "session.error":
        if (session?.turn) session.turn = "failed";
        return;
      case "session.idle":
        return session && !session.root && await settle("stop", id);
      case "session.compacted":
        if (session && !session.root) session.starting = "compact";
        return await relay("after_compact", id);
      case "session.deleted":
        return await end(id, "deleted");
      case "permission.asked":
        return await answerPermission(properties as Parameters<typeof answerPermission>[0]);
      case "question.asked":
        return await relay("notification", id, { ...properties, tool: "", type: "question" });
      case "message.part.updated": {
        const { type, tool, callID, sessionID, state } = properties.part as ToolPart;
        if (type !== "tool" || state.status !== "error" || !running.delete(callID)) return;
        const note = relay("after_tool_failure", sessionID, {
          tool,
          callID,
          args: state.input,
          error: state.error,
        });
        failureNotes.set(callID, note);
        return (await note).context ?? failureNotes.delete(callID);
      }
    }
  }

  return Promise.resolve({
    // The config holds API keys, so only these names leave it.
    config({ mcp }: { mcp?: Fields }) {
      mcpServers = Object.keys(mcp ?? {});
      return Promise.resolve();
    },

    event: ({ event }: { event: { type: string; properties: Fields } }) =>
      Promise.resolve(inBackground(onBus(event.type, event.properties))),

    async "chat.message"(
      { sessionID }: ToolInput,
      { message, parts }: { message: Info; parts: Part[] },
    ) {
      const session = await sessionOf(sessionID);
      const { root, starting: source } = Object.assign(session, {
        agent: message.agent,
        model: message.model,
      });
      Object.assign(session, { turn: "running", prompted: true, starting: undefined });
      const typed = parts.filter(({ synthetic }) => !synthetic);
      const prompt = typed.flatMap(({ text }) => text ?? []).join("\n");
      const start = source
        ? await relay(root ? "subagent_start" : "session_start", sessionID, { source })
        : {};
      const { block, context } = root || typed.length === 0
        ? {} as Answer
        : await relay("prompt_submit", sessionID, { prompt });
      const added = {
        id: `${parts.at(-1)?.id ?? "prt_"}nxt`,
        sessionID,
        messageID: message.id,
        type: "text",
      };
      if (block) {
        // A throw here would hide the reason, so it waits for `chat.params`. The prompt itself must
        // not be stored.
        blockedPrompts.set(message.id, block);
        parts.splice(0, parts.length, {
          ...added,
          id: `${added.id}0`,
          text: "[A hook blocked this prompt.]",
        });
      }
      const text = [start.context, context].filter(Boolean).join("\n\n");
      if (text) parts.push({ ...added, id: `${added.id}1`, text, synthetic: true });
    },

    "chat.params"({ message }: { message: Info }) {
      const reason = blockedPrompts.get(message.id);
      return reason ? Promise.reject(new Error(reason)) : Promise.resolve();
    },

    async "tool.execute.before"(input: ToolInput, output: { args: Fields }) {
      const { block, halt, args } = await relay("before_tool", input.sessionID, {
        ...input,
        args: output.args,
      });
      if ((block ?? halt) !== undefined) throw new Error(block ?? halt);
      if (args) overwrite(output.args, args);
      running.set(input.callID, { ...input, args: output.args });
    },

    async "tool.execute.after"(
      input: ToolInput,
      result: { output?: string; content?: Fields[]; metadata?: Fields } = {},
    ) {
      running.delete(input.callID);
      const subagent = input.tool === "task" && !result.metadata?.background &&
        result.metadata?.sessionId;
      const more = subagent &&
        await settle("subagent_stop", subagent as string).catch(() => undefined);
      if (more) result.output += `\n\n${more}`;
      const { output, context } = await relay("after_tool", input.sessionID, { ...input, result });
      // An MCP tool's result is read from `content` alone.
      if (Array.isArray(result.content)) {
        if (output !== undefined) result.content = withText(result.content, output);
        if (context) result.content.push({ type: "text", text: context });
      } else if (output !== undefined || context) {
        result.output = [output ?? result.output, context].filter(Boolean).join("\n\n");
      }
    },

    // A failed call has no hook of its own, and what is added here is not stored, so each request
    // gets it anew.
    async "experimental.chat.messages.transform"(
      _input: Fields,
      { messages }: { messages: { parts: ToolPart[] }[] },
    ) {
      if (failureNotes.size === 0) return;
      for (const part of messages.flatMap(({ parts }) => parts)) {
        const { context } = await failureNotes.get(part.callID) ?? {};
        if (context) part.state = { ...part.state, error: `${part.state.error}\n\n${context}` };
      }
    },

    async "experimental.text.complete"({ sessionID }: ToolInput, { text }: { text: string }) {
      const session = await sessionOf(sessionID);
      session.lastText = text;
      // The session got over an error, such as a full context.
      if (session.turn === "failed") session.turn = "running";
    },

    "experimental.session.compacting": ({ sessionID }: ToolInput) =>
      relay("before_compact", sessionID),

    async dispose() {
      while (background.size > 0) await Promise.all(background);
      const own = [...sessions.values()].filter((session) => session.directory === directory);
      await Promise.all(own.map(({ id }) => end(id, "other")));
    },
  });
}

export default { id: "nxthooks", server };
