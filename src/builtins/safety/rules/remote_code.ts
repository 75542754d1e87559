// The rule `remote-code`: a download is read before it runs.
import { hasFlag } from "../../../core/commands.ts";
import type { Command } from "../../../core/facts.ts";
import { isOneOf, riskOf } from "../patterns.ts";
import type { Risk, Subject } from "../rule.ts";

const DOWNLOADERS = `curl, wget, wget2, fetch, http, https, xh, curlie, aria2c, lynx, lwp-request,
  nc, ncat, netcat, socat, invoke-webrequest, invoke-restmethod, iwr, irm`;

const DECODERS = "base64, base32, basenc, xxd, uudecode, rev";

const RUNS_A_DOWNLOAD = {
  loss: "runs a download that nobody has read",
  safer: "save it to a file, read that, and run it in a later call",
};

const RUNS_ENCODED_TEXT = {
  loss: "runs encoded text that nobody has read",
  safer: "decode it to a file, read that, and run it in a later call",
};

const RUNS_ITEMS = {
  loss: "runs each item of its input as code, which nobody has read",
  safer: "print the items first, or pass them as arguments: `sh -c 'cmd \"$1\"' _ {}`",
};

export async function* remoteCode({ commands }: Subject): AsyncIterable<Risk> {
  for (const command of commands) {
    const { codeFrom, runsUnread } = command;
    if (runsUnread === "download") yield riskOf(RUNS_A_DOWNLOAD, command);
    const onlyChecksSyntax = isOneOf(command, "sh") && hasFlag(command, "-n");
    if (onlyChecksSyntax || (!runsUnread && onlyQuotes(command))) continue;
    const sources = codeFrom.flatMap((at) => [at, ...commands[at]!.inputFrom]);
    const comesFrom = (programs: string): boolean =>
      sources.some((at) => isOneOf(commands[at]!, programs));
    if (comesFrom(DOWNLOADERS)) yield riskOf(RUNS_A_DOWNLOAD, command);
    else if (comesFrom(DECODERS)) yield riskOf(RUNS_ENCODED_TEXT, command);
    else if (runsUnread === "item") yield riskOf(RUNS_ITEMS, command);
  }
}

/** Whether the download is a value inside the agent's own code: `python -c "print('$body')"`. */
function onlyQuotes({ inline, args }: Command): boolean {
  const code = inline?.code ?? args.find(({ handedOn }) => handedOn)?.text;
  return code !== undefined && args.some(({ text, unknown }) => unknown && text === code) &&
    !/^\s*[$`<(]/.test(code);
}
