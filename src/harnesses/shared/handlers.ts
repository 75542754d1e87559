import { type JsonObject, listOf, objectOf, parseJson } from "../../core/json.ts";
import { attempt, readText } from "../../system/files.ts";

/** What a JSON settings file has under `hooks`. */
export function hooksIn(file: string): JsonObject {
  return objectOf(objectOf(parseJson(attempt(() => readText(file)))).hooks);
}

/** A warning for each of the user's own handlers for which a harness drops the whole file. */
export function invalidHandlerWarnings(
  file: string,
  voids: (handler: JsonObject) => boolean,
): string[] {
  return Object.entries(hooksIn(file)).flatMap(([event, groups]) =>
    listOf(groups).flatMap((group) => listOf(objectOf(group).hooks)).map(objectOf).filter(voids)
      .map((
        { type, timeout },
      ) =>
        `no hook in ${file} runs, because one on ${event} has ${JSON.stringify({ type, timeout })}`
      )
  );
}
