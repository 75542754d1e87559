// Programs that spell one word in several ways. A rule may use any of them.
import type { Handler, Invocation } from "../invocation.ts";
import { applyOperands } from "../roles.ts";
import { isKnown } from "../value.ts";

const KUBERNETES_KINDS = `namespace|ns pod|po service|svc deployment|deploy statefulset|sts
  daemonset|ds replicaset|rs configmap|cm secret job cronjob|cj node|no persistentvolume|pv
  persistentvolumeclaim|pvc serviceaccount|sa customresourcedefinition|crd|crds
  ingress|ing|ingresses role rolebinding clusterrole clusterrolebinding`;

/** `ns`, `Namespace` and `namespaces` are one kind, and `deployments.apps` is `deploy`. */
function namesOfKind(written: string): string[] {
  const kind = written.toLowerCase().split(".")[0]!;
  const kinds = KUBERNETES_KINDS.split(/\s+/).map((names) => names.split("|"));
  return kinds.map((names) => [...names, `${names[0]}s`]).find((it) => it.includes(kind)) ?? [kind];
}

/** The first operand may be a kind, several with commas, or `kind/name`, which counts as both. */
function kubernetesKinds(run: Invocation): void {
  const [first] = run.operands;
  if (!first) return;
  const [kinds = "", name] = first.text.split("/");
  const kind = name === undefined ? first : { text: kinds };
  run.alsoMeans.set(kind, [...new Set(kinds.split(","))].flatMap(namesOfKind));
  if (name === undefined) return;
  run.alsoMeans.set(first, [name]);
  run.operands.unshift(kind);
}

function chmod(run: Invocation): void {
  applyOperands(run);
  const [mode] = run.operands;
  if (!mode || run.traits.has("given")) return;
  const digits = /^0*([0-7]{3})$/.exec(mode.text)?.[1];
  // `+x` is part of `u+x`.
  const change = /^[ugoa]+([+=-]\w+)$/.exec(mode.text)?.[1];
  if (digits) run.alsoMeans.set(mode, [digits, `0${digits}`]);
  else if (change) run.alsoMeans.set(mode, [change]);
}

export const SPELLINGS: Readonly<Record<string, Handler>> = {
  "kubernetes-kinds": kubernetesKinds,
  chmod,
  "any-case"({ operands, alsoMeans }) {
    for (const word of operands.filter(isKnown)) {
      alsoMeans.set(word, [word.text.toLowerCase(), word.text.toUpperCase()]);
    }
  },
  /** A last word `help` asks for it, unless it may be a flag's value. */
  "help-word"(run) {
    const [before, last] = run.words.slice(-2);
    if (last?.text === "help" && !before!.text.startsWith("-")) run.imply("--help");
  },
  kill(run) {
    if (run.values("--signal").some(({ text }) => /^(9|(sig)?kill)$/i.test(text))) run.imply("-9");
  },
  "terraform-apply"(run) {
    const destroys = run.has("-destroy") && run.values("-destroy")[0]?.text !== "false";
    if (destroys) run.alsoRuns.push("./destroy");
  },
};
