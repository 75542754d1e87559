// Reads the name that a value is given, and tells whether it is one that holds a credential.
import { anyOf, inARow } from "../../core/regex.ts";
import type { Link } from "./links.ts";
import { UUID } from "./values.ts";

function wordsOf(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

const CREDENTIAL =
  /secret|token(?!i[sz])|passw|passphrase|credential|authorization|(?:api|access|private|auth)key/;
const KEY = anyOf([
  /^(?:app|license|master|client|consumer|subscription|service|account|admin)?keys?$/,
  /^(?:shared|encryption|enc|priv)keys?$/,
]);
const PASSWORD = anyOf([
  /(?:passw(?:or)?d|passphrase|pwd)\d?$/,
  /(?:db|store|key|smtp|ftp|ssh|mail|admin|root|user|require)pass\d?$/,
]);
/** These are also the names of packages, folders and services. */
const AMBIGUOUS = wordsOf("auth api jwt basic hmac tokens secrets credentials");
const SHORT_CREDENTIAL = wordsOf(
  "pass pwd pw pat bearer creds cred psk ssws sk ak appid sessionid",
);
/** These may follow the word that matters, as in `API_KEY_PROD`. */
const SUFFIX =
  /^(?:hex|base64|b64|base|prod|production|live|staging|dev|old|new|value|string|str|data|v?\d+)$/;

/** A name that ends so is about a credential, and does not hold one. */
const ABOUT = wordsOf(`
  id ids sid uuid guid name names type kind url uri endpoint host path file dir hash sha sha1
  sha256 md5 digest checksum fingerprint thumbprint address addr contract mint version arn ref
  prefix suffix pattern regex alphabet chars charset label field header length commit integrity
  etag nonce salt iv signature user username account tenant error factory algorithm encoder
  encryption encoding method policy rule rules format hint placeholder title text json js ts tsx
  jsx md txt py go rs rb java php html css yaml yml`);

/** With one of these, it is public or made up. */
const HARMLESS = wordsOf(`
  public pub publishable anon csrf xsrf hashed encrypted ciphertext example sample dummy fake
  mock expected invalid`);

/** Right before `key`, `token` or `secret`, these make it a thing of another sort. */
const OTHER_SORT = wordsOf(`
  site cache idempotency page next starting continuation sync cursor partition row sort primary
  foreign object blob storage translation i18n message host request change instrumentation
  socket authenticity gpg pgp recv kms project verifier pull existing`);

/** Services whose keys are plain random text, which only a name gives away. */
const SERVICES = wordsOf(`
  abuseipdb adyen agora ai21 airbrake algolia amplitude asana assemblyai auth0 baseten bitly
  bitfinex binance browserstack bugsnag censys clarifai cloudflare cloudsmith codacy codeclimate
  codecov cohere coinbase confluent coveralls datadog deepgram deepl deepseek discord droneci
  dropbox etherscan exa fastly finnhub flickr freshdesk gemini gitea heroku hetzner honeycomb
  infura intercom ipinfo jenkins jira kaggle kraken kucoin linode mailgun mailjet mandrill
  mattermost messagebird mistral mixpanel netlify newrelic ngrok okta openai opsgenie pagerduty
  plaid plivo postmark pushover rapidapi rollbar saucelabs sendbird sentry serpapi shodan snyk
  sonar sparkpost splunk spotify sumologic travis twilio twitch vercel virustotal vonage vultr
  wandb zendesk`);
/** What a service's key is handed to. */
const ENTRANCES = wordsOf("client init login configure setup access");

/** The last letter of a word in camel case, as in `apiKey`, `oauth2Token` and `APIKey`. */
const WORD_END = /[a-z](?=[A-Z])|\d(?=[A-Z][a-z])|[A-Z](?=[A-Z][a-z]{2})/g;

export function splitName(name: string): string[] {
  return name.replace(WORD_END, "$& ").toLowerCase().match(/[a-z\d]+/g) ?? [];
}

function withoutSuffixes(words: readonly string[]): readonly string[] {
  return words.slice(0, words.findLastIndex((word) => !SUFFIX.test(word)) + 1);
}

function isHarmless(words: readonly string[]): boolean {
  const last = words.at(-1) ?? "";
  return ABOUT.has(last) || words.some((word) => HARMLESS.has(word)) ||
    (/^(?:keys?|token|secret)$/.test(last) && OTHER_SORT.has(words.at(-2) ?? ""));
}

export function isHarmlessName(words: readonly string[]): boolean {
  return isHarmless(withoutSuffixes(words));
}

/** `ambiguous` is a name that a hash or an id may have too, and `key` is that word alone. */
export function sortOfName(name: string): "credential" | "ambiguous" | "key" | undefined {
  const words = withoutSuffixes(splitName(name));
  const last = words.at(-1) ?? "";
  if (isHarmless(words) || words[0] === "is") return undefined;
  if (words.length === 1 && /^keys?$/.test(last)) return "key";
  if (AMBIGUOUS.has(last)) {
    return words.length > 1 && name === name.toUpperCase() ? "credential" : "ambiguous";
  }
  const opensService = SERVICES.has(last) || (ENTRANCES.has(last) && namesService(words));
  const holds = CREDENTIAL.test(words.join("")) || KEY.test(last) || SHORT_CREDENTIAL.has(last);
  return holds || opensService ? "credential" : undefined;
}

/** A password's name, or a secret's, which more often holds the name of a secret. */
export function sortOfPasswordName(name: string): "password" | "secret" | undefined {
  const words = withoutSuffixes(splitName(name));
  const joined = words.join("");
  if (isHarmless(words) || /(?:render|shader|first|second|multi|one)pass$/.test(joined)) {
    return undefined;
  }
  if (words.at(-1) === "pass" || PASSWORD.test(joined)) return "password";
  return /(?:secret|(?:secret|api|signing|encryption|auth)key)$/.test(joined)
    ? "secret"
    : undefined;
}

const LAST_WORD = /(?:secret|token|bearer|(?:api|access|private|secret|auth)key)$/;
/** Code has keys and tokens of every sort. Variables of the environment seldom do. */
const SECRET_VARIABLE =
  /_SECRET$|(?<!PAGE|NEXT|CONTINUATION|IDEMPOTENCY)_TOKEN$|^(?:AZURE\w*_)?KEY$/;
const LAST_WORD_OF_SEVERAL = /^(?:key|auth|credentials?)$/;

/** Whether a name ends with what it holds, so that even a short random value is a credential. */
export function namesOnlyCredential(name: string): boolean {
  const words = withoutSuffixes(splitName(name));
  if (SECRET_VARIABLE.test(name)) return !words.some((word) => HARMLESS.has(word));
  if (isHarmless(words) || /^(?:OLD)?PWD$/.test(name)) return false;
  const isVariable = words.length > 1 && name === name.toUpperCase();
  return sortOfPasswordName(name) !== undefined || LAST_WORD.test(words.at(-1) ?? "") ||
    LAST_WORD.test(words.slice(-2).join("")) ||
    (isVariable && LAST_WORD_OF_SEVERAL.test(words.at(-1)!));
}

/** Tokens that a caller makes up, to tell one request from its repeat or to find it again. */
const REQUEST_TOKEN = inARow([
  /client|creation|lock|dedup\w*|correlation|operation|task|resume|cancel\w*|fencing/,
  /[_-]?token$/,
], "i");

/** Whether a value under this name is an id or a resource's name, though it looks random. */
export function isIdUnder({ name, gap }: Pick<Link, "name" | "gap">, value: string): boolean {
  if (REQUEST_TOKEN.test(name)) return UUID.test(value) || name.startsWith("--");
  // A store's key, as in `token:UUID`.
  if (gap === ":" && /^[a-z]+$/.test(name)) return UUID.test(value);
  // What a command acts on, as in `get secret NAME` and `--list-keys FINGERPRINT`.
  if (gap !== " ") return false;
  if (/^secrets?$/.test(name)) return /^[a-z\d]+(?:[.-][a-z\d]+)+$/.test(value);
  return /^--.*keys$/.test(name) && /^[\dA-F]+$/i.test(value);
}

export function namesService(words: readonly string[]): boolean {
  return words.some((word) => SERVICES.has(word));
}
