// Each harness's model, in the file of its name, and its fixtures.
import type { Harness } from "../../../src/harnesses/harness.ts";
import { allHarnesses } from "../../../src/harnesses/mod.ts";
import { listDirectory, stat } from "../../../src/system/files.ts";
import { describeMachine } from "../../../src/system/machine.ts";
import { REPOSITORY } from "../sandbox.ts";
import { HOME, type Json, type Model } from "./model.ts";

export interface Subject {
  harness: Harness;
  model: Model;
  /**
   * By name. A file named `<name>.doc.json` was built from documentation; the others were captured.
   */
  payloads: Record<string, Json>;
}

/** The machine that the fixtures came from. */
export const MACHINE = describeMachine("linux", (name) => name === "HOME" ? HOME : undefined);

const modelFile = ({ id }: Harness) => `${id.replaceAll("-", "_")}.ts`;
const modelled = (await allHarnesses()).filter((harness) =>
  stat(`${import.meta.dirname}/${modelFile(harness)}`)
);

export const SUBJECTS: Subject[] = await Promise.all(modelled.map(async (harness) => {
  const folder = `${REPOSITORY}/test/fixtures/payloads/${harness.id}`;
  const payloads = listDirectory(folder).map(({ name }) => [
    name.replace(/(\.doc)?\.json$/, ""),
    JSON.parse(Deno.readTextFileSync(`${folder}/${name}`)),
  ]);
  const model = (await import(`./${modelFile(harness)}`)).default;
  return { harness, model, payloads: Object.fromEntries(payloads) };
}));

export function subject(id: string): Subject {
  return SUBJECTS.find(({ harness }) => harness.id === id)!;
}

/** Every fixture, decoded, in the order of the model's table. */
export function callsOf({ harness, model, payloads }: Subject) {
  return Object.entries(model.fixtures).map(([name, [wired, expected]]) => {
    const payload = payloads[name];
    return { name, wired, expected, payload, call: harness.decode(payload, wired, MACHINE) };
  });
}
