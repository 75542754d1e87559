// Tells whether a name, such as `STRIPE_API_KEY` or `authToken`, is one that holds a credential.

function wordsOf(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

const CREDENTIAL =
  /secret|token(?!i[sz])|passw|passphrase|credential|authorization|(?:api|access|private|auth|app|license|master)key/;
const SHORT_CREDENTIAL = wordsOf("pass pwd pw pat auth bearer basic creds cred jwt hmac psk ssws api sk");

/** A name that ends so is about a credential, and does not hold one. */
const ABOUT = wordsOf(`
  id ids sid uuid guid name names type kind url uri endpoint host path file dir hash sha sha1 sha256 md5 digest checksum
  fingerprint thumbprint address addr contract mint version arn ref prefix suffix pattern regex alphabet chars charset
  label field header length commit integrity etag nonce salt iv signature user username account tenant error
  json js ts md txt`);

/** With one of these, it is public, or a key of another sort. */
const HARMLESS = wordsOf(`
  public pub publishable anon site cache idempotency page next continuation sync cursor csrf xsrf hashed encrypted
  partition row sort primary foreign object storage translation i18n message host example sample dummy fake mock
  expected invalid request change instrumentation socket`);

/** Services whose keys are plain random text, which only a name gives away. */
const SERVICES = wordsOf(`
  abuseipdb adyen agora ai21 airbrake algolia amplitude asana assemblyai auth0 baseten bitly bitfinex binance
  browserstack bugsnag censys clarifai cloudflare cloudsmith codacy codeclimate codecov cohere coinbase confluent
  coveralls datadog deepgram deepl deepseek discord droneci dropbox etherscan exa fastly finnhub flickr freshdesk
  gemini gitea heroku hetzner honeycomb infura intercom ipinfo jenkins jira kaggle kraken kucoin linode mailgun mailjet
  mandrill mattermost messagebird mistral mixpanel netlify newrelic ngrok okta openai opsgenie pagerduty plaid plivo
  postmark pushover rapidapi rollbar saucelabs sendbird sentry serpapi shodan snyk sonar sparkpost splunk spotify
  sumologic travis twilio twitch vercel virustotal vonage vultr wandb zendesk`);

export function splitName(name: string): string[] {
  return name.replace(/([a-z])([A-Z])|([A-Z])([A-Z][a-z]{2})/g, "$1$3 $2$4").toLowerCase().match(/[a-z\d]+/g) ?? [];
}

export function isHarmlessName(words: readonly string[]): boolean {
  const last = words.findLast((word) => word !== "hex" && word !== "base64") ?? "";
  return ABOUT.has(last) || words.some((word) => HARMLESS.has(word));
}

export function isCredentialName(words: readonly string[]): boolean {
  const last = words.at(-1) ?? "";
  if (isHarmlessName(words)) return false;
  return CREDENTIAL.test(words.join("")) || (SHORT_CREDENTIAL.has(last) && words[0] !== "is") || namesService(words) ||
    (words.length > 1 && words.includes("key"));
}

export function namesService(words: readonly string[]): boolean {
  return words.some((word) => SERVICES.has(word));
}
