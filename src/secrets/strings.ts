// The strings of a JSON value as one text, so that one search sees each beside its field's name.
import { isObject, textOf } from "../core/json.ts";

/** These fields hold a whole text, which starts a line as it does for a reader. */
const TEXT_FIELD = /^(?:stdout|stderr|text|content|output|result)$/;
const MEDIA_TYPE = /^(?:image|audio|video|base64|pdf|application\/pdf)/;
const MEDIA_FIELD = /^(?:data|base64|blob)$/;

/** `lead` is what parts the string from the one before it in the joined text. */
type Replacer = (text: string, lead: string) => string;

export function joinStrings(value: unknown): string {
  const pieces: string[] = [];
  mapStrings(value, (text, lead) => {
    pieces.push(lead, text);
    return text;
  });
  return pieces.join("");
}

/** The value with each string changed. `start` is the string's place in `joinStrings(value)`. */
export function changeStrings<T>(value: T, change: (text: string, start: number) => string): T {
  let end = 0;
  return mapStrings(value, (text, lead) => {
    end += lead.length + text.length;
    return change(text, end - text.length);
  }) as T;
}

function mapStrings(value: unknown, change: Replacer, lead = "\n"): unknown {
  if (typeof value === "string") return change(value, value.includes("\n") ? "\n" : lead);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (!isObject(value)) return value;
  // The model is shown an image, and not its base64, in which a mask would only do damage.
  const isMedia = MEDIA_TYPE.test(textOf(value.mimeType, value.type));
  return Object.fromEntries(
    Object.entries(value).map(([field, inner]) => {
      if (isMedia && MEDIA_FIELD.test(field)) return [field, inner];
      return [change(field, "\n"), mapStrings(inner, change, TEXT_FIELD.test(field) ? "\n" : ": ")];
    }),
  );
}
