// The nxthooks extension for pi: it relays events and carries out the answers. `nxthooks install`
// writes this file.
import { type Answer, Client, overwrite, shared, withText } from "./client.ts";

type Fields = Record<string, unknown>;

interface Context {
  cwd: string;
  hasUI: boolean;
  abort(): void;
  ui: {
    notify(text: string, level: "warning"): void;
    confirm(title: string, text: string): Promise<boolean>;
    select(title: string, options: string[]): Promise<string | undefined>;
  };
  sessionManager: {
    getSessionId(): string;
    getSessionFile(): string | undefined;
    getEntries(): Fields[];
  };
}

interface Pi {
  on<Event = Fields>(name: string, handler: (event: Event, ctx: Context) => Promise<unknown>): void;
  sendMessage(message: Fields, options: { triggerTurn: false }): void;
}

interface Settling {
  outcome: string;
  continue: boolean;
  entries: Fields[];
  context?: { contextMessages?: Fields[] };
}

const STAY = "Continue anyway";
const SWITCH = "Stop and investigate";

export default function nxthooks(pi: Pi): void {
  const client = shared("pi", () => new Client("pi"));
  const acceptedWarnings = new Set<string>();

  function show(text: string, ctx: Context): void {
    if (ctx.hasUI) ctx.ui.notify(text, "warning");
    else console.error(text);
  }

  function tellModel(content: string): void {
    pi.sendMessage({ customType: "nxthooks", content, display: false }, { triggerTurn: false });
  }

  async function relay(
    name: string,
    event: object,
    ctx: Context,
    preflight?: true,
  ): Promise<Answer> {
    const answer = await client.ask(name, {
      ...event,
      cwd: ctx.cwd,
      has_ui: ctx.hasUI,
      session_id: ctx.sessionManager.getSessionId(),
      transcript_path: ctx.sessionManager.getSessionFile(),
    }, preflight);
    if (answer.context) tellModel(answer.context);
    if (answer.message) show(answer.message, ctx);
    if (answer.halt !== undefined) {
      show(answer.halt, ctx);
      ctx.abort();
    }
    return answer;
  }

  pi.on("session_start", async (event, ctx) => {
    const resumed = ctx.sessionManager.getEntries().some(({ type }) => type === "message");
    await relay("session_start", { ...event, resumed }, ctx);
  });

  pi.on("input", async ({ images: _images, ...event }, ctx) => {
    const { block } = await relay("prompt_submit", event, ctx);
    if (!block) return;
    show(block, ctx);
    return { action: "handled" };
  });

  pi.on("before_agent_start", async (_event, ctx) => {
    const { block } = await relay("before_tool", {}, ctx, true);
    if (!block || acceptedWarnings.has(block)) return;
    if (!ctx.hasUI) show(block, ctx);
    else if (await ctx.ui.select(block, [STAY, SWITCH]) === STAY) acceptedWarnings.add(block);
    else tellModel(`The user chose to stop and investigate this before any other work:\n${block}`);
  });

  pi.on<{ input: Fields }>("tool_call", async (event, ctx) => {
    const { block, halt, ask, args } = await relay("before_tool", event, ctx);
    if ((block ?? halt) !== undefined) return { block: true, reason: block ?? halt };
    if (ask && !await ctx.ui.confirm("Allow this tool call?", ask)) {
      return { block: true, reason: `The user declined: ${ask}` };
    }
    if (args) overwrite(event.input, args);
  });

  pi.on<{ isError: boolean; content: Fields[] }>("tool_result", async (event, ctx) => {
    const { output } = await relay(event.isError ? "after_tool_failure" : "after_tool", event, ctx);
    if (output !== undefined) return { content: withText(event.content, output) };
  });

  pi.on("session_before_compact", async ({ type, reason, customInstructions }, ctx) => {
    const { block } = await relay("before_compact", { type, reason, customInstructions }, ctx);
    if (!block) return;
    show(block, ctx);
    return { cancel: true };
  });

  pi.on<Fields & { compactionEntry?: Fields }>(
    "session_compact",
    async ({ type, reason, compactionEntry }, ctx) => {
      await relay("after_compact", { type, reason, summary: compactionEntry?.summary }, ctx);
      await relay("session_start", { type, reason: "compact" }, ctx);
    },
  );

  pi.on<Settling>("agent_before_settle", async ({ context, entries, ...event }, ctx) => {
    const last = context?.contextMessages?.findLast(({ role }) => role === "assistant");
    const { block } = await relay("stop", { ...event, content: last?.content }, ctx);
    if (!block) return;
    const entry = { type: "custom_message", customType: "nxthooks", content: block, display: true };
    return { continue: true, entries: [...entries, entry] };
  });

  pi.on("agent_settled", async (event, ctx) => void await relay("notification", event, ctx));
  pi.on("ui_prompt_start", async (event, ctx) => void await relay("notification", event, ctx));
  pi.on("session_shutdown", async (event, ctx) => void await relay("session_end", event, ctx));
}
