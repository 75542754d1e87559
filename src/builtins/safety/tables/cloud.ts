// The commands that destroy infrastructure, by what they destroy.
import type { Danger } from "../patterns.ts";

type Commands = Pick<Danger, "programs" | "runs" | "unless" | "others" | "operands">;

/** A thing that is called "delete" may be looked at, made or entered. */
const OTHER_VERBS = "list, describe, show, get, read, create, ssh, scp, start, stop, help";

const STACKS: readonly Commands[] = [
  {
    programs: "terraform, tf, tofu, terragrunt, terraspace, terramate",
    runs: `destroy, destroy-all, apply -destroy, run-all destroy, run-all apply -destroy,
      run destroy, run apply -destroy, state rm, state push -force, workspace delete`,
    others: "plan, show, output",
    unless: "-help, -h, -destroy=false, -dry-run",
  },
  {
    programs: "pulumi",
    runs: "destroy, down, stack rm, state delete",
    others: "preview, config",
    unless: "--preview-only, -h",
  },
  { programs: "cdk, aws-cdk, cdktf, cdklocal, vagrant, lando", runs: "destroy", unless: "-h" },
  { programs: "serverless, sls, sst", runs: "remove", others: "secret, secrets, plugin" },
  { programs: "sam, amplify, eksctl, kops, ecs-cli", runs: "delete", unless: "-h" },
  { programs: "azd", runs: "down" },
  { programs: "eb", runs: "terminate" },
];

const CLUSTERS: readonly Commands[] = [
  {
    programs: "kubectl, oc, k, kubecolor, microk8s, k3s",
    runs: "delete, replace --force, apply --prune",
    others: "can-i, get, describe, explain, logs, create, config, exec, wait",
    unless: "-h",
  },
  {
    programs: "helm",
    runs: "uninstall, delete, del, un",
    unless: "-h",
  },
  { programs: "helmfile, skaffold", runs: "destroy, delete" },
  { programs: "argocd, flux, velero, istioctl", runs: "delete, uninstall" },
  { programs: "minikube, kind, k3d", runs: "delete, cluster delete", unless: "-h" },
  { programs: "kubeadm, talosctl", runs: "reset" },
  { programs: "nomad", runs: "stop -purge, volume delete, namespace delete" },
  { programs: "docker", runs: "stack rm, stack remove, stack down, service rm, swarm leave" },
];

const STORAGE: readonly Commands[] = [
  { programs: "aws", runs: "s3 rm, s3 rb, s3 sync --delete" },
  { programs: "gsutil", runs: "rm, rb, rsync -d", unless: "rsync -n" },
  {
    programs: "gcloud",
    runs: `storage rm, alpha storage rm, beta storage rm,
      storage rsync --delete-unmatched-destination-objects`,
  },
  { programs: "rsync", runs: "--delete ?* *:*", unless: "?* *:/tmp/?*" },
  { programs: "azcopy", runs: "remove, rm, sync --delete-destination=true" },
  { programs: "s3cmd, s5cmd", runs: "rb, rm, del, sync --delete-removed, sync --delete" },
  { programs: "mc", runs: "rb, rm", others: "alias, config" },
  { programs: "rclone", runs: "purge, delete, deletefile, sync", others: "config", unless: "-n" },
];

const RESOURCES: readonly Commands[] = [
  {
    programs: "aws",
    runs: `* delete-*, * terminate-*, * *-delete-*, * purge-*, * deregister-*,
      kms schedule-key-deletion, organizations close-account`,
    unless: "--generate-cli-skeleton, s3, * delete-message*, * delete-tags",
    operands: 2,
  },
  {
    programs: "gcloud",
    runs: "delete, destroy, delete-all, delete-instances, bulk-delete",
    others: `configurations, ${OTHER_VERBS}`,
    unless: "-h",
  },
  {
    programs: "az",
    runs: "delete, delete-batch, delete-instances, purge, storage remove",
    others: `find, ${OTHER_VERBS}`,
    unless: "-h",
  },
  {
    programs: `doctl, hcloud, linode-cli, linode, vultr-cli, scw, oci, ibmcloud, openstack, civo,
      exo, yc, auth0`,
    runs: "delete, rm, destroy, terminate, delete-*, bulk-delete, *-delete",
    others: `auth, context, config, ${OTHER_VERBS}`,
    unless: "-h",
  },
  { programs: "remove-azresourcegroup, remove-azvm, remove-s3bucket, remove-ec2instance" },
  { programs: "virsh", runs: "undefine, vol-delete, vol-wipe, pool-delete" },
  { programs: "vault, bao", runs: "delete, kv destroy, secrets disable" },
  { programs: "consul", runs: "kv delete -recurse" },
];

const HOSTING: readonly Commands[] = [
  { programs: "heroku", runs: "destroy, *:destroy, apps:delete, addons:remove" },
  {
    programs: "fly, flyctl",
    runs: "destroy, delete, apps rm, apps remove, vol* rm, machine* rm, machine* remove",
  },
  { programs: "vercel, vc", runs: "remove, rm", others: "alias, env" },
  { programs: "netlify, ntl", runs: "sites:delete" },
  { programs: "railway", runs: "delete, down" },
  { programs: "wrangler", runs: "delete", others: "secret", unless: "--local" },
  { programs: "firebase", runs: "*:delete, hosting:disable", unless: "hosting:channel:delete" },
  { programs: "supabase", runs: "projects delete, branches delete, functions delete, storage rm" },
  { programs: "render, koyeb, modal, databricks, confluent", runs: "delete, destroy" },
  { programs: "cf", runs: "delete, delete-*" },
  { programs: "dokku", runs: "*:destroy" },
];

const VOLUMES: readonly Commands[] = [
  {
    programs: "docker, podman, nerdctl, finch",
    runs: `volume rm, volume remove, volume prune, system prune --volumes, system reset,
      compose down --volumes, compose down -v, machine rm, machine reset`,
  },
  { programs: "docker-compose, podman-compose", runs: "down --volumes, down -v" },
];

const PUBLISHED: readonly Commands[] = [
  {
    programs: "gh, glab",
    runs: `repo delete, release delete, release delete-asset, project delete, issue delete,
      gist delete, codespace delete, secret delete, ssh-key delete, gpg-key delete,
      variable delete, repo deploy-key delete`,
    unless: "-h",
  },
  {
    programs: "gh, glab",
    runs: "api --method=DELETE, api --method=delete",
    unless: `api */comments/*, api */reactions/*, api */labels/*, api */caches*, api */subscription,
      api */requested_reviewers, api */assignees, api */reviews/*`,
  },
  {
    programs: "curl",
    runs: `-X DELETE *api.github.com/repos/*, -X DELETE *.googleapis.com/*,
      -X DELETE *management.azure.com/*, -X DELETE *api.cloudflare.com/*,
      -X DELETE *api.digitalocean.com/*, -X DELETE *api.heroku.com/*,
      -X DELETE *gitlab.com/api/*`,
    unless: "*/comments/*, */reactions/*, */labels/*",
  },
  { programs: "hub", runs: "delete" },
  { programs: "npm, pnpm", runs: "unpublish" },
  { programs: "gem", runs: "yank" },
];

function losing(loss: string, safer: string, rows: readonly Commands[]): Danger[] {
  return rows.map((commands) => ({ ...commands, loss, safer }));
}

export const CLOUD_COMMANDS: readonly Danger[] = [
  ...losing(
    "destroys deployed infrastructure, or the record of it",
    "show the user a plan or a preview first",
    STACKS,
  ),
  ...losing(
    "deletes what runs in a cluster, and may take its data along",
    "show the user what would go, with a dry run",
    CLUSTERS,
  ),
  ...losing(
    "deletes files in remote storage",
    "show the user what would go, with a dry run or a listing",
    STORAGE,
  ),
  ...losing(
    "deletes a cloud resource for good",
    "describe it to the user, and let them confirm the account and the name",
    RESOURCES,
  ),
  ...losing(
    "deletes a hosted application or its data",
    "name it to the user, and let them confirm",
    HOSTING,
  ),
  ...losing(
    "deletes container volumes, with the data in them",
    "stop or remove only the containers, which keeps the volumes",
    VOLUMES,
  ),
  ...losing(
    "deletes something that is published, for everyone",
    "archive or deprecate it instead, or leave it to the user",
    PUBLISHED,
  ),
];
