// `install --print`: what install would add to each harness's files, for whoever declares those
// files elsewhere, in Nix or in an administrator's policy.
import { chooseHarnesses } from "./choose.ts";
import type { Finding } from "./finding.ts";
import type { Installation } from "./installation.ts";
import { findLocalHarnesses, isLibrary, localHarnessOf } from "./local_harness.ts";
import { planHarness } from "./plan_harness.ts";

export interface PrintedFile {
  readonly harness: string;
  readonly path: string;
  /** Where an administrator can put the same text for every user. */
  readonly managedPath?: string;
  /** Only what is ours, in the file's own syntax. */
  readonly text: string;
}

export async function printFiles(
  installation: Installation,
  { harnesses, approve }: { harnesses?: readonly string[]; approve?: boolean },
): Promise<{ files: PrintedFile[]; findings: Finding[] }> {
  const { chosen } = await chooseHarnesses(
    await findLocalHarnesses(installation),
    installation,
    harnesses,
  );
  const asked = chosen.filter((local) => !isLibrary(local))
    .filter(({ harness }) => harnesses?.includes(harness.id) ?? true);
  const files: PrintedFile[] = [];
  const findings: Finding[] = [];
  for (const { harness, policy } of asked) {
    // The policy may hold our entries already, and they are printed all the same.
    const local = localHarnessOf(
      { ...harness, consent: approve ? harness.consent : undefined },
      installation,
    );
    for (const plan of await planHarness({ ...local, otherTargets: [] }, "print", installation)) {
      findings.push(...plan.findings);
      for (const { path, text = "" } of plan.edits) {
        const managedPath = path === plan.target.path ? policy?.file : undefined;
        files.push({ harness: harness.id, path, managedPath, text });
      }
    }
  }
  return { files, findings };
}
