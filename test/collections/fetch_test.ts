import assert from "node:assert/strict";
import * as fc from "fast-check";
import { fetchCollection } from "../../src/install/collections/fetch.ts";
import { inspect } from "../../src/install/collections/inspect.ts";
import { filesIn } from "../../src/install/collections/revision.ts";
import { parseSource } from "../../src/install/collections/source.ts";
import { toBytes, toText } from "../../src/system/files.ts";
import { posixTest } from "../install/home.ts";
import { Sandbox } from "../support/sandbox.ts";
import { command, pluginHooks, Repository, rule } from "./support.ts";

const GUARD = { "hooks.d/a.toml": rule("a", 'block = "no"') };
const marketplace = (...plugins) => ({
  ".claude-plugin/marketplace.json": JSON.stringify({ plugins }),
});

async function fetched(box, typed, more = {}) {
  const { machine } = box;
  const wanted = { ...parseSource(typed, { machine, cwd: box.project }), ...more };
  return await inspect(await fetchCollection(wanted, { machine, base: box.project }), machine);
}

function folderWith(box, files) {
  const folder = new Repository(box, Deno.makeTempDirSync({ dir: box.root }));
  folder.write(files);
  return folder.path;
}

posixTest("a ref may be a branch, a tag or a commit, and never an option", async () => {
  using box = new Sandbox();
  const source = await Repository.create(box, "team guards.git", GUARD);
  const old = await source.head();
  await source.git("tag", "-a", "-m", "first", "v1");
  await source.git("branch", "stable");
  const newest = await source.commit();
  source.write({ "hooks.d/uncommitted.toml": rule("b", 'block = "no"') });
  for (const ref of ["v1", "stable", old, old.slice(0, 8)]) {
    assert.equal((await fetched(box, `${source.path}#${ref}`)).pin.commit, old, ref);
  }
  const { pin, hooks } = await fetched(box, source.path);
  assert.deepEqual([pin.commit, hooks.map(({ name }) => name)], [newest, ["team-guards/a"]]);

  const option = `--upload-pack=touch ${box.path("made")}`;
  for (
    const [typed, message] of [
      [option, /neither a git URL nor a folder/],
      [`ext::touch ${box.path("made")}`, /neither a git URL nor a folder/],
      [`${source.path}#${option}`, /not the name of a branch/],
      [`${source.path}#gone`, /no branch or tag "gone"/],
      [`${source.path}#${"0".repeat(40)}`, /has no commit 0{40}/],
      [`${box.root}/missing`, /missing: there is no such folder/],
      [`file://${box.root}/missing`, /cannot fetch it/],
      [`file://ann:${"hunter" + "2"}@${box.root}`, /^Error: the URL holds a credential/],
      [`${folderWith(box, GUARD)}#v1`, /not a git repository/],
    ]
  ) await assert.rejects(fetched(box, typed), message, typed);
  assert.equal(box.exists("made"), false);
});

posixTest("a collection with no hooks, a mistake or a way out is refused", async () => {
  using box = new Sandbox();
  const hook = (keys) => ({ "hooks.d/a.toml": rule("a", keys) });
  const out = /leads out of the collection's folder/;
  for (
    const [files, message] of [
      [{ "README.md": "", "pyproject.toml": 'name = "x"' }, /holds no hooks/],
      [{ "hooks/hooks.json": pluginHooks({ type: "http" }) }, /holds no hooks.*"http"/],
      [hook('blok = "no"'), /hooks\.d\/a\.toml: .*Did you mean "block"/],
      [{ ...GUARD, "hooks.d/b.toml": rule("a", 'ask = "x"') }, /another hook has that name/],
      [hook('source = "gone.sh"'), /gone\.sh is missing/],
      [hook('source = "../../x.sh"'), out],
      [hook('source = "~/x.sh"'), out],
      [hook(`command = 'sh "$NXTHOOKS_HOOK_DIR"/../../x.sh'`), out],
      [{ "hooks.d/a.hook.ts": 'import "../../x.ts";' }, out],
      [{ "hooks/hooks.json": pluginHooks(command("sh ${CLAUDE_PLUGIN_ROOT}/../x.sh")) }, out],
      [{ "hooks/hooks.json": "{" }, /hooks\/hooks\.json is not valid JSON/],
      [{ "hooks/hooks.json": '{"hooks":{"Stop":[{"command":"x"}]}}' }, /"Stop" must be a list/],
      [{ ".claude-plugin/plugin.json": '{"hooks":"../x.json"}' }, /which the plugin lacks/],
      [marketplace({ name: "a", source: "../a", hooks: { Stop: 1 } }), out],
      [marketplace({ name: "a", source: { source: "url", url: box.root } }), /leads out/],
    ]
  ) await assert.rejects(fetched(box, folderWith(box, files)), message, JSON.stringify(files));
  await assert.rejects(fetched(box, folderWith(box, GUARD), { path: "a/../.." }), out);
});

posixTest(
  "a link inside a collection becomes a copy, and one that leads out is refused",
  async () => {
    using box = new Sandbox();
    const source = await Repository.create(box, "guards", { ...GUARD, "lib/words": "inside" });
    Deno.symlinkSync("../lib", `${source.path}/hooks.d/_lib`);
    await source.commit();
    const { files } = await fetched(box, source.path);
    assert.equal(toText(files.get("hooks.d/_lib/words").bytes), "inside");
    await assert.rejects(fetched(box, source.path, { path: "hooks.d" }), /the link _lib leads out/);

    const folder = folderWith(box, GUARD);
    Deno.symlinkSync(box.write("private", "private"), `${folder}/link`);
    await assert.rejects(fetched(box, folder), /the link link leads out/);
  },
);

Deno.test("no tree gives a file outside the folder", async () => {
  const path = fc.array(fc.constantFrom("a", "b", "..", ".", "", ".GIT", "c:"), { maxLength: 4 })
    .map((steps) => steps.join("/"));
  const entry = fc.record({ path, target: path, kind: fc.constantFrom("file", "link") });
  const property = fc.asyncProperty(fc.array(entry, { maxLength: 4 }), async (entries) => {
    const contents = new Map(entries.map(({ path, target }) => [path, toBytes(target)]));
    const revision = { entries: entries.map((one) => ({ ...one, size: 1 })), read: () => contents };
    const files = await filesIn(revision, "").catch(() => new Map());
    return [...files.keys()].every((name) => /^[ab](\/([ab]|c:))*$/.test(name));
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

posixTest("a plugin's hooks are read from each place that may declare them", async () => {
  using box = new Sandbox();
  const on = (event, name) => ({ [event]: [{ hooks: [command(`sh ${name}.sh`)] }] });
  const elsewhere = await Repository.create(box, "elsewhere", {
    "in/hooks/hooks.json": pluginHooks(command("sh far.sh")),
  });
  const market = folderWith(box, {
    ...marketplace(
      { name: "near", source: "./", hooks: on("Stop", "entry") },
      {
        name: "far",
        source: { source: "git-subdir", url: `file://${elsewhere.path}`, path: "in" },
      },
      { name: "packed", source: { source: "npm", package: "x" } },
    ),
    ".claude-plugin/plugin.json": JSON.stringify({
      hooks: ["./hooks/hooks.json", "./more.json", on("SessionStart", "inline")],
    }),
    "hooks/hooks.json": `\uFEFF${pluginHooks(command("sh default.sh"))}\r\n`,
    "more.json": JSON.stringify({
      hooks: { ...on("Stop", "replaced"), ...on("PreCompact", "more") },
    }),
  });
  const names = async (plugin) =>
    (await fetched(box, market, { plugin })).hooks.map((it) => it.name);
  assert.deepEqual(await names("near"), ["near/default", "near/more", "near/inline", "near/entry"]);
  assert.partialDeepStrictEqual((await fetched(box, market, { plugin: "far" })).pin, {
    name: "far",
    path: "in",
    commit: await elsewhere.head(),
  });
  await assert.rejects(names("packed"), /its source is "npm"/);
  await assert.rejects(names("naer"), /Did you mean "near"/);
});
