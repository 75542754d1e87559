// THIRD_PARTY_LICENSES.txt: the same bytes for the same packages, on any machine.
import { listOf, objectOf, parseJson, textOf } from "../../core/json.ts";
import { dirname } from "../../core/paths.ts";
import { listDirectory, readText, stat } from "../../system/files.ts";

export interface Package {
  /** `name@version`. */
  readonly id: string;
  readonly license: string;
  /** Its licence and notice files. */
  readonly texts: readonly string[];
}

const LICENSE_FILE = /^(licen[cs]e|copying|notice|unlicense)([._-](?!.*\b([cm]?[jt]s|json)$).*)?$/i;

/** The packages that these files belong to, each once, in order of name. */
export function packagesOf(inputs: readonly string[]): Package[] {
  const roots = new Set(
    inputs.flatMap((path) => /^.*\/node_modules\/(@[^/]+\/)?[^/]+(?=\/)/.exec(path)?.[0] ?? []),
  );
  const byId = new Map([...roots].sort().map(readPackage).map((found) => [found.id, found]));
  return [...byId.values()].sort((a, b) => a.id < b.id ? -1 : 1);
}

function readPackage(root: string): Package {
  const { name, version, license, licenses } = objectOf(
    parseJson(readText(`${root}/package.json`)),
  );
  const named = [license, ...listOf(licenses)].map((one) => textOf(one, objectOf(one).type)).filter(
    Boolean,
  );
  const files = listDirectory(root).map(({ name }) => name).filter((name) =>
    LICENSE_FILE.test(name)
  );
  return {
    id: `${textOf(name, root.slice(dirname(root).length + 1))}@${textOf(version, "unknown")}`,
    license: named.join(" OR ") || "not stated",
    texts: files.filter((name) => stat(`${root}/${name}`)?.isFile)
      .map((name) => readText(`${root}/${name}`)!.replace(/\r\n?/g, "\n").trim()),
  };
}

export function licensesText(packages: readonly Package[]): string {
  return packages.map(({ id, license, texts }) =>
    `== ${id} (${license}) ==\n\n${texts.join("\n\n") || "The package has no licence file."}\n`
  ).join("\n");
}
