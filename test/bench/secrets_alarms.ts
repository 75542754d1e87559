// False refusals and false masks, on source trees, command output and commands that are not ours.
import { mayExpose } from "../../src/secrets/detect/prefilter.ts";
import { findExposed, findSecrets } from "../../src/secrets/detect/scanner.ts";
import { locate } from "../../src/secrets/policy/lines.ts";
import { holdsSamples } from "../../src/secrets/policy/sample_files.ts";
import { readText } from "../../src/system/files.ts";
import { REPOSITORY, Sandbox } from "../support/sandbox.ts";

export type Texts = Iterable<[name: string, text: string]>;

const MEGABYTE = 1_000_000;
/** None prints the environment or a process's arguments, which may hold real credentials. */
const COMMANDS = [
  `git -c safe.directory='*' -C '${REPOSITORY}' log -n 400 --stat --format=fuller`,
  `git -c safe.directory='*' -C '${REPOSITORY}' ls-tree -r -l HEAD`,
  `cat '${REPOSITORY}/deno.lock'`,
  "ls -laR /usr/lib | head -n 20000",
  "ps -eo pid,ppid,user,stat,lstart,time,rss,comm",
  "find /usr/bin -type f -size -64k | head -n 300 | xargs sha256sum",
  "dpkg -l",
  "openssl list -digest-algorithms -cipher-algorithms -public-key-algorithms",
  "openssl x509 -text -in $(ls /etc/ssl/certs/*.pem | head -n 1)",
  "curl --help all",
  "git help --config",
  "go env; go doc -all crypto/tls; go doc -all net/http",
  "for sub in 'create secret generic' 'create token' 'config set-credentials' options; do " +
  "kubectl $sub --help; done",
  "npm config ls -l",
  "python3 -m pydoc ssl secrets urllib.request",
];

/** What everyday commands print, in an empty home. One that is not installed is left out. */
export async function commandOutputs(): Promise<Texts> {
  using box = new Sandbox();
  const outputs: [string, string][] = [];
  for (const command of COMMANDS) {
    const { stdout } = await box.exec(["sh", "-c", command], {
      env: { PATH: Deno.env.get("PATH")! },
    });
    if (stdout !== "") outputs.push([command, stdout]);
  }
  return outputs;
}

/** The rows of kind "ordinary" in a file of JSON lines. They are judged as text, and never run. */
export function ordinaryCommands(file: string): Texts {
  return readText(file)!.trim().split("\n").map((line) => JSON.parse(line))
    .flatMap(({ kind, command }, at) => kind === "ordinary" ? [[`line ${at + 1}`, command]] : []);
}

/** Every text with a finding is listed, so that a reader can judge which are real credentials. */
export function measureAlarms(texts: Texts, folder = "/") {
  const flagged: string[] = [];
  const counts = { texts: 0, refused: 0, masked: 0, loadingRules: 0 };
  let [size, elapsed] = [0, 0];
  for (const [name, text] of texts) {
    const isSample = holdsSamples(name, folder);
    const started = performance.now();
    const loadsRules = mayExpose(text);
    const masks = (loadsRules ? findExposed(text) : [])
      .filter(({ doubt }) => !doubt || (doubt === "chosen" && !isSample));
    elapsed += performance.now() - started;
    const refusals = findSecrets(text).filter(({ doubt }) => !(doubt && isSample));

    size += text.length;
    counts.texts++;
    counts.loadingRules += Number(loadsRules);
    counts.masked += Number(masks.length > 0);
    counts.refused += Number(refusals.length > 0);
    const [first] = locate(text, masks.length > 0 ? masks : refusals);
    if (first) flagged.push(`${name}:${first.line}:${first.column} ${first.kind}`);
  }
  return {
    ...counts,
    megabytes: size / MEGABYTE,
    megabytesPerSecond: size / 1000 / elapsed,
    flagged,
  };
}
