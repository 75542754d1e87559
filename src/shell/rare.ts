// The part of the reader that a usual read-only command in bash does not need. It is loaded late.
import type { Handler } from "./invocation.ts";
import { ARCHIVES } from "./programs/archives.ts";
import { CMDLETS } from "./programs/cmdlets.ts";
import { COPY } from "./programs/copy.ts";
import { INTERPRETERS } from "./programs/interpreters.ts";
import { NETWORK } from "./programs/network.ts";
import { parallel } from "./programs/parallel.ts";
import { WRAPPERS } from "./programs/wrappers.ts";

export { guessCommands } from "./plain_words.ts";
export { readInline } from "./programs/interpreters.ts";
export { readCmd as cmd } from "./windows/cmd.ts";
export { readPowerShell as powershell } from "./windows/powershell.ts";

export const RARE_HANDLERS: Readonly<Record<string, Handler>> = {
  ...ARCHIVES,
  ...CMDLETS,
  ...COPY,
  ...INTERPRETERS,
  ...NETWORK,
  ...WRAPPERS,
  parallel,
};
