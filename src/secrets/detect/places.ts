// Random values that have no telling name, and that stand where only a credential stands.
import { anyOf, execAt, inARow } from "../../core/regex.ts";
import { type Doubt, type Finding, findingAtEnd } from "./finding.ts";
import { LINE_PREFIX, LONE_VALUE, PGPASS_CUE, WORD_PASSWORD_CUE } from "./prefilter.ts";
import { decodedText, isChosenPassword, isDrawn } from "./values.ts";

const AZURE_CUE = /\.vault\.azure\.net\/secrets\/|"keyName": ?"ke(?:y|rb)\d"/;
const VALUE = /"value": ?"(?<value>[^\s"]{8,8192})(?=")/;
const LINE_START = new RegExp(`^(?:${LINE_PREFIX.source}|[+-])?[ \\t]{0,40}`);
const BARE_KEY_NAME = /(?:key|(?:export )?KEY)[ \t]{0,40}[=: ][ \t]{0,40}["']?/;
const HEX_TO_LINE_END = /(?<value>[\da-f]{32,128}|[\dA-F]{32,128})(?=["']?\r?$)/;
const SURE_NAME = /password|requirepass|secret|(?:access|refresh|api|auth)_?token|api_?key/;
/** What parts a name from its value where a program has escaped, dumped or compared them. */
const UNUSUAL_LINK = anyOf([
  /%3D|%22%3A(?:%20|\+)?%22/, // inside another URL's parameter
  /&(?:quot|#34);: ?&(?:quot|#34);/, // JSON in HTML
  /"\]=>\s{1,40}string\(\d{1,4}\) "/, // PHP's var_dump
  /"? {1,40}= "[^"\n]{0,200}" -> "/, // a change in a Terraform plan
  /"\r?\n ?\d{1,3}\) "/, // a reply of Redis
]);
const NAME_AFTER_VALUE =
  /(?=",\s{0,40}"(?:name|key)": ?"\w{0,60}(?:PASSWORD|SECRET|_TOKEN|(?:API|ACCESS|SECRET)_KEY)")/;

/** Each pattern ends with its group `value`. */
const PLACES: readonly (readonly [kind: string, pattern: RegExp, doubt?: Doubt])[] = [
  // A loopback host's password may be written, but it is still no business of the model's.
  [
    "password in a URL",
    /:\/\/[^\s/:@"'`]{0,128}:(?!\d{2,5}\/)(?<value>[^\s"'`<>]{6,256})(?=@[\w[])/g,
  ],
  ["password", inARow([PGPASS_CUE, /(?<value>(?:[^\s:\\]|\\\S){6,128})$/], "gm")],
  // Bundler's login to a gem server.
  ["password", /BUNDLE_\w{1,100}(?:: "?|=)[\w.@-]{1,64}:(?<value>[^\s"]{8,256})/g],
  // AWS's parameter store, and Terraform's outputs.
  [
    "secret value",
    inARow([
      /"SecureString",|"sensitive": ?true,\s{0,40}"type": ?"string",/,
      /\s{0,40}"[Vv]alue": ?"(?<value>[^"\s]{8,4096})/,
    ], "g"),
  ],
  // The AWS console's CSV, and the text output of the AWS CLI.
  [
    "AWS secret access key",
    /A[KS]IA[A-Z\d]{16}[\s,:;|"']{1,8}(?:[\d:TZ+-]{20,25}\s)?(?<value>[A-Za-z\d+/]{40})(?![\w+/])/g,
  ],
  // A presigned URL of S3, CloudFront or Google's storage opens its object to whoever has it.
  [
    "signature in a URL",
    /(?:[?&;]|\\u0026)(?:x-amz-|x-goog-)?signature=(?<value>[\w%+/=~-]{27,2048})/gi,
  ],
  ["password in a URL", /jdbc:oracle:\w{3,4}:\w{1,64}\/(?<value>[^\s"'@]{6,128})(?=@)/g],
  // What MySQL and Vault print when they are first set up.
  ["password", /password is generated for \S{1,80} (?<value>\S{8,64})/g],
  ["secret value", /(?:Unseal|Recovery) Key \d{1,3}: (?<value>\S{16,128})/g],
  // Azure's command prints a Key Vault secret and a storage account's key as `value`.
  ["secret value", inARow([AZURE_CUE, /[^{}]{0,400}?(?:\{[^{}]{0,400}\},\s{0,40})?/, VALUE], "g")],
  [
    "secret value",
    /"(?:primary|secondary)\w{0,16}Key": ?"(?<value>[A-Za-z\d+/]{43}=|[A-Za-z\d+/]{86}==)/g,
  ],
  ["secret value", inARow([SURE_NAME, UNUSUAL_LINK, /(?<value>[\w+/=.~-]{16,8192})/], "gi")],
  ["secret value", inARow([VALUE, NAME_AFTER_VALUE], "g")],
  // In code and JSON, a `key` is most often a map's. A line of settings has a credential there.
  ["secret value", inARow([LINE_START, BARE_KEY_NAME, HEX_TO_LINE_END], "gm"), "chosen"],
];

export function findInPlaces(text: string): Finding[] {
  const findings = PLACES.flatMap(([kind, pattern, doubt]) =>
    [...text.matchAll(pattern)]
      .filter((match) => isDrawn(match.groups!.value!))
      .map((match) => findingAtEnd(kind, match, doubt))
  );
  return [
    ...findings,
    ...findWordPasswords(text),
    ...findCookies(text),
    ...findKubernetesData(text),
  ];
}

const WORD_PASSWORD = inARow([WORD_PASSWORD_CUE, /(?<value>[A-Za-z_-]{8,128})(?=["']?\r?$)/], "gm");
/** These words tell a reader to put a password there, or that none is needed. */
const INSTRUCTION = /pass|secret|here|replace|change|insert|enter|dev|test|local|todo|requir|set/i;

/** A password of plain words is known only as the whole value of a variable such as DB_PASSWORD. */
function findWordPasswords(text: string): Finding[] {
  return [...text.matchAll(WORD_PASSWORD)]
    .filter(({ groups }) => !INSTRUCTION.test(groups!.value!) && isChosenPassword(groups!.value!))
    .map((match) => findingAtEnd("password", match, "chosen"));
}

const COOKIE_HEADER = /(?:[Cc]ookie|COOKIE)["']?: [^\n]*/g;
const SESSION_COOKIE =
  /(?:sess(?:ion)?(?:_?id)?|sid|auth|token|jwt)=(?<value>[\w%+/=.:|~-]{16,4096})/gi;

function findCookies(text: string): Finding[] {
  return [...text.matchAll(COOKIE_HEADER)].flatMap((header) =>
    [...header[0].matchAll(SESSION_COOKIE)]
      .filter((cookie) => isDrawn(cookie.groups!.value!))
      .map((cookie) => movedBy(header.index, findingAtEnd("session cookie", cookie)))
  );
}

function movedBy(distance: number, finding: Finding): Finding {
  return { ...finding, start: finding.start + distance, end: finding.end + distance };
}

const SECRET_KIND = /kind"?: ?["']?Secret\b/;
const DATA_HEADER = /\b(?:data|stringData)"?: ?\{?/g;
/** One entry of a Secret's data, in YAML or JSON, from the end of the one before it. */
const DATA_ENTRY = inARow([
  /,?[ \t\r]{0,8}/,
  new RegExp(`(?:\\n(?:${LINE_PREFIX.source})?[+-]?[ \\t]{1,40})?`),
  /"?(?<name>[\w.-]{1,253})"?: ?["']?(?<value>[^\s"']{1,65536})/,
], "y");
/** The entry that follows a Secret's data, or one in it that is meant to be public. */
const END_OF_DATA = /^(?:kind|metadata|type|immutable)$/;
const PUBLIC_ENTRY = /\.(?:crt|pub)$|^namespace$/;

/** Every random value in the data of a Kubernetes Secret, whatever its name. */
function findKubernetesData(text: string): Finding[] {
  if (!SECRET_KIND.test(text)) return [];
  const findings: Finding[] = [];
  let offset = 0;
  // Every object starts with its `apiVersion`, and has its kind before or after its data.
  for (const object of text.split(/(?=apiVersion)/)) {
    if (SECRET_KIND.test(object)) {
      for (const finding of findInData(object)) findings.push(movedBy(offset, finding));
    }
    offset += object.length;
  }
  return findings;
}

function* findInData(object: string): Generator<Finding> {
  for (let header = execAt(DATA_HEADER, object, 0); header; header = DATA_HEADER.exec(object)) {
    let entry = execAt(DATA_ENTRY, object, DATA_HEADER.lastIndex);
    while (entry && !END_OF_DATA.test(entry.groups!.name!)) {
      const { name = "", value = "" } = entry.groups!;
      const finding = findingAtEnd("Kubernetes secret", entry);
      if (!PUBLIC_ENTRY.test(name) && isDrawn(decodedText(value) ?? value)) yield finding;
      DATA_HEADER.lastIndex = finding.end + Number(/["']/.test(object[finding.end] ?? ""));
      entry = execAt(DATA_ENTRY, object, DATA_HEADER.lastIndex);
    }
  }
}

/** A commit's or a container's id, whole or short. */
const ID = /^(?:[\da-f]{7,12}|[\da-f]{40}|[\da-f]{64})$/;

/**
 * Random values that have a line to themselves, for output that was asked for by a credential's
 * name. `mayBeHex` is for a name that leaves no doubt, since many commands print a lone id.
 */
export function findLoneValues(text: string, { mayBeHex }: { mayBeHex: boolean }): Finding[] {
  return [...text.matchAll(new RegExp(LONE_VALUE, "gm"))]
    .filter((match) => {
      const value = match.groups!.value!;
      return isDrawn(value) && !/^[\w.-]+(?:=[^=]|:)/.test(value) && (mayBeHex || !ID.test(value));
    })
    .map((match) => findingAtEnd("secret value", match));
}
