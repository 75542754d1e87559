import assert from "node:assert/strict";
import { dirname, relative, resolve } from "pathe";
import { DIALECTS } from "../src/harnesses/dialects.ts";
import { allHarnesses, HARNESS_IDS } from "../src/harnesses/mod.ts";
import { listDirectory, readText } from "../src/system/files.ts";
import { REPOSITORY } from "./support/sandbox.ts";

/** From the bottom up. A folder may import itself and those before it. */
const LAYERS = [
  "core",
  "shell",
  "system",
  "secrets",
  "harnesses",
  "workspace",
  "builtins",
  "directory",
  "dispatch",
  "replay",
  "collections",
  "install",
  "cli",
  "library",
];

function sources(folder: string): string[] {
  return listDirectory(folder).flatMap(({ name, isDirectory }) =>
    isDirectory ? sources(`${folder}/${name}`) : [`${folder}/${name}`]
  );
}

function layerOf(file: string): number {
  const [folder, ...rest] = relative(`${REPOSITORY}/src`, file).split("/");
  const layer = rest.length === 0 ? LAYERS.length : LAYERS.indexOf(folder);
  assert(layer >= 0, `${file} is in no layer`);
  return layer;
}

function importsOf(file: string, { dynamic }: { dynamic: boolean }): string[] {
  const pattern = dynamic
    ? /(?:from |import\()"([^"]+)"/g
    : /^(?:import|export) (?!type )(?:[^;"]*? from )?"([^"]+)"/gm;
  return [...readText(file)!.matchAll(pattern)].map(([, name]) =>
    name.startsWith(".") ? resolve(dirname(file), name) : name
  );
}

Deno.test("imports point one way", () => {
  for (const file of sources(`${REPOSITORY}/src`)) {
    for (
      const target of importsOf(file, { dynamic: true }).filter((name) =>
        name.startsWith(`${REPOSITORY}/src/`)
      )
    ) {
      assert(layerOf(target) <= layerOf(file), `${file} imports ${target}`);
    }
  }
});

Deno.test("no module imports itself through others", () => {
  const cleared = new Set<string>();
  function visit(file: string, trail: string[]) {
    const circle = [...trail.slice(trail.indexOf(file)), file];
    assert(!trail.includes(file), circle.map((it) => relative(REPOSITORY, it)).join(" -> "));
    if (cleared.has(file) || !file.startsWith(`${REPOSITORY}/src/`)) return;
    for (const target of importsOf(file, { dynamic: false })) visit(target, [...trail, file]);
    cleared.add(file);
  }
  for (const file of sources(`${REPOSITORY}/src`)) visit(file, []);
});

Deno.test("the core touches no system", () => {
  for (const file of sources(`${REPOSITORY}/src/core`)) {
    assert.doesNotMatch(readText(file)!, /\bDeno\.|"node:/, file);
  }
});

Deno.test("no code outside src/harnesses names a harness, or imports one's files", () => {
  const folder = `${REPOSITORY}/src/harnesses/`;
  const ids = HARNESS_IDS.join("|");
  const name = new RegExp(`["'\`](${ids})(["'\`]|:\\w)`);
  const ownFile = new RegExp(`^(${ids.replaceAll("-", "_")})(/|\\.ts$)`);
  // The tables of shell programs may hold a namesake, such as AWS's `copilot`.
  const others = sources(`${REPOSITORY}/src`)
    .filter((file) => !file.startsWith(folder) && !/\/(shell\/table|safety\/tables)\//.test(file));
  const found = others.flatMap((file) => {
    const code = readText(file)!.replace(/^\s*(\/\/|\/?\*).*/gm, "");
    const imported = importsOf(file, { dynamic: true }).map((path) => relative(folder, path));
    return [name.exec(code)?.[0] ?? [], imported.filter((path) => ownFile.test(path))].flat()
      .map((text) => `${relative(REPOSITORY, file)}: ${text}`);
  });
  assert.deepEqual(found, []);
});

Deno.test("the list of dialects holds just those of the harnesses", async () => {
  for (const { id, dialect } of await allHarnesses()) {
    assert.equal(DIALECTS[id], (await dialect?.())?.default, id);
  }
});

Deno.test("a dispatch starts with no library but the one for paths", () => {
  const loaded = new Set([`${REPOSITORY}/src/main.ts`]);
  for (const file of loaded) {
    if (file.endsWith(".ts")) {
      importsOf(file, { dynamic: false }).forEach((target) => loaded.add(target));
    }
  }
  assert(loaded.has(`${REPOSITORY}/src/core/select.ts`));
  assert.deepEqual([...loaded].filter((name) => !name.startsWith(REPOSITORY)), ["pathe"]);
});
