// The command line that a harness runs for each event. Its text is a format: changing it costs
// users Codex's trust.
import { type EventName, EVENTS } from "../core/events.ts";
import { dirname, isInside, relative } from "../core/paths.ts";
import { quoteForPowerShell, quoteForShell } from "../core/quote.ts";
import { NO_OBJECTION } from "../core/verdict.ts";
import { type Harness, supportFor } from "../harnesses/harness.ts";
import type { Stanza, StanzaFiles, Stanzas } from "../harnesses/setup.ts";
import { markerFor } from "../harnesses/shared/marker.ts";
import { backslashes } from "../system/quoting.ts";
import type { Installation } from "./installation.ts";

const GONE = "[nxthooks] The runtime is missing or broken, so no hook runs. Run nxthooks install.";
/**
 * The folder, below the home, in which a stanza notes the hour of its last GONE notice. It is
 * fixed, since a stanza cannot know the machine's own folders.
 */
export const GONE_STAMPS = ".cache/nxt/hooks";

/**
 * Every portable event, and the harness's own ones that a hook asks for. Those stay wired, since
 * the hook may be another project's. A native event is wired once.
 */
export function wantedEvents(harness: Harness, { directory, ledger }: Installation): EventName[] {
  const asked = directory.hooks
    .filter(({ enabled, offFor }) => enabled && !offFor.includes(harness.id))
    .flatMap(({ events }) => events);
  const wired = (harness.ownEvents ?? []).filter((native) =>
    ledger.live.some(({ harness: id, file, slot }) =>
      id === harness.id && `${file}${slot}`.includes(`/${native}/`)
    )
  ).map((native): EventName => `${harness.id}:${native}`);
  const always = (harness.alsoWired ?? []).map((native): EventName => `${harness.id}:${native}`);
  const byNative = new Map<string, EventName>();
  for (const event of [...EVENTS, ...always, ...wired, ...asked]) {
    const native = supportFor(harness, event)?.native;
    if (native !== undefined && !byNative.has(native)) byNative.set(native, event);
  }
  return [...byNative.values()];
}

interface Caller {
  readonly harness: Harness;
  readonly wiring: Stanzas | StanzaFiles;
  /** The path of the harness's shim. */
  readonly shim: string;
}

export function stanzasFor(caller: Caller, installation: Installation): Promise<Stanza[]> {
  const { harness } = caller;
  return Promise.all(
    wantedEvents(harness, installation).map(async (event) => {
      const { native, timeoutSeconds = harness.timeoutSeconds } = supportFor(harness, event)!;
      return {
        event,
        native,
        timeoutSeconds,
        command: await commandFor(event, caller, installation),
      };
    }),
  );
}

async function commandFor(
  event: EventName,
  caller: Caller,
  { machine }: Installation,
): Promise<string> {
  const { wiring, shim } = caller;
  const belowHome = isInside(shim, machine.home) ? shim.slice(machine.home.length + 1) : undefined;
  if (machine.os !== "windows" || wiring.windowsShell === "bash") {
    // Git Bash may have another home than Windows.
    const path = belowHome && machine.os !== "windows"
      ? `~/${quoteForShell(belowHome)}`
      : quoteForShell(shim);
    const payload = `/bin/sh -c '${posixScript(caller, event)}' ${path} ${event}`;
    return `NXT=${await markerFor(payload)} ${payload}`;
  }
  if (wiring.windowsShell === "powershell") {
    const path = quoteForPowerShell(belowHome ? `~/${belowHome}` : shim);
    const piped = wiring.kind === "stanzas" && wiring.pipedOnWindows;
    const payload = powershellCommand(path, event, { piped });
    return `<# NXT=${await markerFor(payload)} #> ${payload}`;
  }
  const path = wiring.kind === "stanzas" && wiring.unquotedOnWindows
    ? unquoted(shim, wiring.file)
    : `"${backslashes(belowHome ? `%USERPROFILE%/${belowHome}` : shim)}"`;
  const payload = `if exist ${path} (${path} ${event}) else (echo ${GONE} 1>&2)`;
  return `set NXT=${await markerFor(payload)}& ${payload}`;
}

/**
 * The shell script of a stanza. It sources the shim, which saves a process, and goes on only when
 * that starts no runtime. `command` makes it survive a syntax error in the shim.
 */
function posixScript({ harness, wiring }: Caller, event: EventName): string {
  const speaks = (name: EventName): boolean =>
    supportFor(harness, name)?.can.includes("message") === true;
  const announcer = (["before_tool", "prompt_submit", "session_start"] as const).find(speaks) ??
    "before_tool";
  const reply = (message: string): string =>
    harness.encode({ ...NO_OBJECTION, message }, {
      event,
      raw: {},
      cwd: "",
      sessionId: "",
      fields: {},
    }).stdout.trim();
  const echo = (text: string): string => `echo "${text.replaceAll('"', '\\"')}"`;
  const notice = speaks(event)
    ? `${reply(GONE).split("\n").map(echo).join(" && ")} && exit`
    : `${echo(GONE)} >&2`;
  const stamp =
    `mkdir -p ~/${GONE_STAMPS} && mkdir ~/${GONE_STAMPS}/gone-$(date +%F-%H) 2>/dev/null`;
  // Some harnesses want `{}` for no objection, and some take it for a refusal.
  const fallback = wiring.kind === "stanzas" ? wiring.fallbackAnswer : undefined;
  const neutral = event === "before_tool" && fallback ? fallback : reply("");
  return [
    '[ -r "$0" ] && command . "$0"',
    ...event === announcer ? [`${stamp} && ${notice}`] : [],
    ...neutral ? [echo(neutral)] : [],
    "exit 0",
  ].join("; ");
}

/**
 * One command, which gets the payload on its standard input or through a pipeline. A `piped` one
 * starts with a name, so that it parses with or without an & before it.
 */
function powershellCommand(path: string, event: EventName, { piped = false }): string {
  const start = piped
    ? `$text = @($input); if ($text) { $text | & $nxt ${event} }`
    : `if ($MyInvocation.ExpectingInput) { $input | & $nxt ${event} }`;
  const statements = [
    `$nxt = Convert-Path -LiteralPath ${path} -ErrorAction Ignore`,
    `if (-not $nxt) { [Console]::Error.WriteLine('${GONE}'); exit 0 }`,
    `${start} else { & $nxt ${event} }`,
    "exit $LASTEXITCODE",
  ];
  return `${piped ? "Invoke-Command" : "&"} { ${statements.join("; ")} }`;
}

function unquoted(shim: string, settings: string): string {
  const path = [relative(dirname(settings), shim), shim].find((form) =>
    /^[\p{L}\p{N}_.:/-]+$/u.test(form)
  );
  if (path) return backslashes(path);
  throw new Error(
    `${settings} cannot name ${shim} without quotes, which fail there; ` +
      "set [install].root to a plain path",
  );
}
