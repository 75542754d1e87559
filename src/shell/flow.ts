// Follows each command's output to its end, to tell what becomes of its text.
import type { Command, Destination, ReadUse } from "../core/facts.ts";
import type { Entry } from "./reading.ts";

const UNKNOWN: Destination = { kind: "unknown" };
const WORST_FIRST: readonly ReadUse[] = ["sent", "shown", "copied", "loaded"];

/** What becomes of text that is given to a command, or that it prints. */
interface TextFlow {
  readonly use: ReadUse;
  readonly destination: Destination;
}

const LOADED: TextFlow = { use: "loaded", destination: UNKNOWN };

export function finishCommands(entries: readonly Entry[]): Command[] {
  // What the readers of each command's output do with it. They come after it, so we go backwards.
  const readers = entries.map((): TextFlow[] => []);
  for (let index = entries.length - 1; index >= 0; index--) {
    const entry = entries[index]!;
    const { command, traits, sources, inVariables } = entry;
    const output = flowOfOutput(entry, readers[index]!);
    command.destination = destinationOf(entry, output, readers[index]!.length > 0);
    command.effects = command.effects.map((effect) =>
      effect.use === "shown" ? { ...effect, use: output.use } : effect
    );
    for (const source of inVariables) readers[source]?.push(LOADED);
    const isWrapper = entries[index + 1]?.command.startedBy === index;
    if (isWrapper && !traits.has("sends")) continue;
    const flow = { use: useOfInput(entry) ?? output.use, destination: command.destination };
    for (const source of sources) readers[source]?.push(flow);
  }
  return entries.map(({ command }) =>
    command.elsewhere ? { ...command, effects: [], effectsElsewhere: command.effects } : command
  );
}

function flowOfOutput({ stdout }: Entry, readers: readonly TextFlow[]): TextFlow {
  if (stdout === "file") return { use: "copied", destination: { kind: "file" } };
  if (stdout === "nowhere") return LOADED;
  if (stdout === "unknown") return { use: "copied", destination: UNKNOWN };
  return {
    use: WORST_FIRST.find((use) => readers.some((reader) => reader.use === use)) ?? "shown",
    destination: readers.length === 1 ? readers[0]!.destination : UNKNOWN,
  };
}

/** Undefined when the input may go on to the output. */
export function useOfInput({ traits, command }: Entry): ReadUse | undefined {
  if (traits.has("sends")) return "sent";
  const isAssignment = command.program === "" && command.effects.length === 0;
  return traits.has("consumes") || traits.has("quiet") || isAssignment ? "loaded" : undefined;
}

function destinationOf(
  { command, traits, hosts, stdout }: Entry,
  output: TextFlow,
  isRead: boolean,
): Destination {
  if (command.elsewhere || command.guessed) return UNKNOWN;
  if (hosts.length > 0) return hosts.includes("") ? UNKNOWN : { kind: "hosts", hosts };
  if (traits.has("searches")) return stdout === "file" ? UNKNOWN : { kind: "search" };
  const changes = command.effects.filter(({ action }) => action === "write" || action === "edit");
  if (changes.length > 0 && (traits.has("stores") || traits.has("in-place"))) {
    // `tee` also passes its text on.
    const goesOn = isRead && output.destination.kind !== "file";
    return goesOn || changes.some(({ target }) => target === "unknown")
      ? UNKNOWN
      : { kind: "file" };
  }
  return traits.has("prints") ? output.destination : UNKNOWN;
}
