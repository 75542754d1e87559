// How much payload a dispatch takes on.
export const MAX_PAYLOAD_BYTES = 64 * 1024 * 1024;
export const TOO_LARGE = "the payload is larger than 64 MiB";

/**
 * Parsing takes some 300 bytes for each JSON value. Running out of memory would be a crash, which
 * harnesses read as a pass.
 */
const MAX_VALUES = 1_000_000;

/** Why a JSON text that is short enough must still not be parsed. */
export function checkValueCount(json: string): string | undefined {
  if (json.length <= MAX_VALUES) return undefined;
  const marks = /["[{,]/g;
  for (let values = 0; marks.test(json);) {
    if (json[marks.lastIndex - 1] === '"') marks.lastIndex = endOfString(json, marks.lastIndex);
    else if (++values > MAX_VALUES) return "the payload holds more than a million values";
  }
}

function endOfString(json: string, start: number): number {
  for (let quote = json.indexOf('"', start); quote >= 0; quote = json.indexOf('"', quote + 1)) {
    let slashes = 0;
    while (json[quote - slashes - 1] === "\\") slashes++;
    if (slashes % 2 === 0) return quote + 1;
  }
  return json.length;
}
