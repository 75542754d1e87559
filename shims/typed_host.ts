// Bundled with each typed hook, and run as a process of its own. It reads one JSON request from
// each line, and answers with one marked line.
// The hook shares our stdout, so the mark tells the answer from whatever it prints.

interface Request {
  readonly mark: string;
  readonly cwd?: string;
  /** Null unsets. */
  readonly env: Record<string, string | null>;
  /** Absent where the hook's declaration is wanted. */
  readonly input?: unknown;
  readonly context?: object;
}

type Load = () => Promise<{ default?: { run?(input: unknown, context: unknown): unknown } }>;

/** How long work that a hook left running may go on once nobody needs us. */
const LINGER_MS = 5000;

const { stdin, stdout, exit } = Deno;
const { parse, stringify } = JSON;

async function* lines(): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  const buffer = new Uint8Array(64 * 1024);
  let line = "";
  while (true) {
    const count = await stdin.read(buffer);
    if (!count) return;
    line += decoder.decode(buffer.subarray(0, count), { stream: true });
    // The next request is sent only after the answer, so a line ends with a read.
    if (buffer[count - 1] !== 10) continue;
    yield line;
    line = "";
  }
}

async function handle({ cwd, env, input, context }: Request, load: Load): Promise<string> {
  if (cwd) Deno.chdir(cwd);
  for (const [key, value] of Object.entries(env)) {
    value === null ? Deno.env.delete(key) : Deno.env.set(key, value);
  }
  const hook = (await load()).default;
  if (typeof hook?.run !== "function") {
    throw 'its default export must be an object with "event" and a function "run"';
  }
  if (input !== undefined) {
    return stringify({ value: await hook.run(input, Object.freeze(context)) });
  }
  return stringify(
    { value: hook },
    (_, value) => value instanceof RegExp ? sourceOf(value) : value,
  );
}

function sourceOf({ source, ignoreCase }: RegExp): string {
  return ignoreCase ? `(?i)${source}` : source;
}

export async function host(load: Load): Promise<void> {
  let fail: (error: unknown) => void = () => exit(1);
  addEventListener("error", (event) => (event.preventDefault(), fail(event.error)));
  addEventListener("unhandledrejection", (event) => (event.preventDefault(), fail(event.reason)));
  for await (const line of lines()) {
    const request: Request = parse(line);
    const reply = await new Promise<string>((resolve, reject) => {
      fail = reject;
      handle(request, load).then(resolve, reject);
    }).catch((error) => stringify({ error: String(error) }));
    fail = () => exit(1);
    const bytes = new TextEncoder().encode(`${request.mark}${reply}\n`);
    for (let written = 0; written < bytes.length;) {
      written += stdout.writeSync(bytes.subarray(written));
    }
  }
  Deno.unrefTimer(setTimeout(() => exit(0), LINGER_MS));
}
