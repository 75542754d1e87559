// Programs that talk to other machines, where a flag's value says more than a role can.
import { basename } from "../../core/paths.ts";
import { type Handler, HERE, type Invocation } from "../invocation.ts";
import { applyOperands } from "../roles.ts";
import { concat, isKnown, itemsOf, slice, unknown, type Value } from "../value.ts";

/** Applies a role to what follows a marker in a word, such as the file in `name=@file`. */
function afterMarker(
  run: Invocation,
  role: "send" | "show" | "load",
  word: Value,
  marker: RegExp,
): void {
  const start = marker.exec(word.text)?.[0].length;
  if (start === undefined) return;
  const end = word.text.indexOf(";", start);
  run.apply(role, slice(word, start, end < 0 ? undefined : end));
}

function inFolder(folder: Value | undefined, name: Value): Value {
  return folder && name.text !== "-" ? concat([folder, { text: "/" }, name]) : name;
}

/** The name under which a URL is saved. */
function remoteName(url: Value): Value {
  const path = url.text.replace(/[?#].*/s, "").replace(/^(\w+:\/\/)?[^/]*/, "");
  const name = path.endsWith("/") ? "" : basename(path);
  return name === "" || (!isKnown(url) && /[$`]/.test(name)) ? unknown("*") : { text: name };
}

function curl(run: Invocation): void {
  applyOperands(run);
  const urls = run.operands;
  for (const url of run.values("--url")) urls.push(url);
  const [folder] = run.values("--output-dir");
  const names = run.has("--remote-name") ? urls.map(remoteName) : [];
  for (const name of [...run.values("--output"), ...names]) {
    run.apply("write", inFolder(folder, name));
  }
  for (const data of run.values("--data", "--data-binary", "--json", "--header")) {
    afterMarker(run, "send", data, /^@/);
  }
  for (const data of run.values("--data-urlencode")) afterMarker(run, "send", data, /^[^=@]*@/);
  for (const field of run.values("--form")) afterMarker(run, "send", field, /^[^=]*=[@<]/);
  for (const url of urls) afterMarker(run, "show", url, /^file:\/\/(localhost)?/);
  // These send the words somewhere that the URL does not name.
  if (run.has("--config", "--resolve", "--connect-to")) run.hosts.push("");
}

function wget(run: Invocation): void {
  applyOperands(run);
  const [document] = run.values("--output-document");
  const [folder] = run.values("--directory-prefix");
  if (document) return run.apply("write", document);
  if (run.has("--spider")) return;
  if (run.has("--recursive", "--input-file")) return run.apply("fill", folder ?? HERE);
  for (const url of run.operands) run.apply("touch", inFolder(folder, remoteName(url)));
}

function httpie(run: Invocation): void {
  const [url, ...items] = run.operands.filter(({ text }, at) => at > 0 || !/^[A-Z]+$/.test(text));
  if (url) run.apply("host", url.text.startsWith(":") ? { text: "localhost" } : url);
  for (const item of items) afterMarker(run, "send", item, /^[\w.-]*:?=?@/);
}

/** With no command, the remote shell reads one from the input. */
function ssh(run: Invocation): void {
  applyOperands(run);
  const [host] = run.operands;
  if (host?.text.includes("@")) run.alsoMeans.set(host, host.text.split("@").slice(-1));
  const { stdin } = run.context;
  if (run.args.rest.length === 0 && stdin) run.startShell(stdin);
}

function sshKeygen(run: Invocation): void {
  const [file] = run.values("-f");
  if (!file) return;
  if (run.has("-l", "-y", "-e", "-F")) return run.apply("load", file);
  if (run.has("-R", "-p")) return run.apply("edit", file);
  run.apply("write", file);
  run.apply("write", concat([file, { text: ".pub" }]));
}

export const NETWORK: Readonly<Record<string, Handler>> = {
  curl,
  wget,
  httpie,
  ssh,
  "ssh-keygen": sshKeygen,
  socat(run) {
    for (const address of run.operands) {
      const [withoutOptions = address] = itemsOf(address, ",");
      afterMarker(run, "send", withoutOptions, /^(FILE|G?OPEN):/i);
    }
  },
  database(run) {
    const words = [...run.operands, ...run.values("--dbname")];
    for (const word of words) if (/^[\w+]+:\/\//.test(word.text)) run.apply("host", word);
  },
  "file-urls"(run) {
    for (const word of run.words) afterMarker(run, "send", word, /^(--[\w-]+=)?fileb?:\/\//);
  },
  "from-file"(run) {
    for (const word of run.values("--from-file")) afterMarker(run, "send", word, /^([^=]*=)?/);
  },
};
