// The command lines of clouds, hosts and infrastructure tools.
import type { Rows } from "./row.ts";

const PLANS = `-var= -var-file=load -target= -replace= -state= -parallelism= -lock-timeout=
  -auto-approve -destroy -help|-h`;
const BUCKET_COPY = "@remote-copy";

export const CLOUD: Rows = {
  "terraform|tofu terragrunt": {
    "": `long-flags -chdir=folder ${PLANS}`,
    "plan": "-out=write",
    "state": { "rm mv push pull list show": "-dry-run:dry" },
    "workspace": { "delete new select list show": "-force" },
    "run-all run": { "apply destroy plan init output validate": "" },
    "apply": "@terraform-apply",
    "destroy init validate fmt output show import taint refresh force-unlock": "",
  },
  "pulumi": {
    "": "--stack|-s= --cwd|-C=folder --yes|-y --force|-f --target|-t= --preview-only --help|-h",
    "stack": { "rm|remove ls init select output export import": "" },
    "state": { "delete unprotect": "" },
    "destroy|down|dn up|update preview refresh config login": "",
  },
  "cdk cdktf sam serverless|sls sst": {
    "": "--profile= --region= --stage|-s= --app|-a= --context|-c= --stack-name= --force|-f",
    "destroy delete remove deploy diff synth build list|ls bootstrap": "",
  },
  "aws": {
    "": `--profile= --region= --output= --query= --endpoint-url= --ca-bundle=load --color=
      --cli-read-timeout= --cli-connect-timeout= --no-cli-pager --dry-run|--dryrun:dry --force
      --help @@help-word @file-urls`,
    "s3": {
      "": "--recursive:recursive --exclude= --include= --acl= --storage-class= --content-type=",
      "cp mv": BUCKET_COPY,
      "sync": `recursive --delete ${BUCKET_COPY}`,
      "rm rb mb ls presign": "",
    },
  },
  "gcloud": {
    "": `--project= --account= --configuration= --region= --zone= --format= --filter= --quiet|-q
      --verbosity= --impersonate-service-account= --key-file=load --command= --help|-h`,
    "storage": {
      "": "--recursive|-r|-R:recursive",
      "cp mv rsync": BUCKET_COPY,
      "rm ls cat buckets objects": "",
    },
  },
  "gsutil": {
    "": "-m -o= -h= -u= --recursive|-r|-R:recursive",
    "cp mv": BUCKET_COPY,
    "rsync": `--delete|-d -n:dry ${BUCKET_COPY}`,
    "rm rb mb ls cat": "",
  },
  "az": `--resource-group|-g= --name|-n= --subscription= --output|-o= --query= --location|-l=
    --yes|-y --help|-h`,
  "gh": {
    "": "--repo|-R= --yes|-y --jq|-q= --json= --help",
    "api": `sends --method|-X= --header|-H= --field|-F= --raw-field|-f= --input=send --hostname=`,
    "pr issue": {
      "": `--title|-t= --body|-b= --body-file|-F=send --base|-B= --head|-H= --label|-l=
        --assignee|-a=`,
      "merge": "--squash|-s --merge|-m --rebase|-r --admin --auto --delete-branch|-d",
      "checkout": "git-files",
      "create|new edit close delete comment review list|ls view diff checks status reopen": "",
    },
    "repo": { "delete archive create clone fork view edit rename sync list": "" },
    "release": {
      "": "--title|-t= --notes|-n= --notes-file|-F=send",
      "create upload": "<text> <send...>",
      "delete delete-asset list view download edit": "",
    },
    "gist": { "create|new": "sends --desc|-d= --filename|-f= <send...>", "delete list view": "" },
    "secret variable": { "set": "sends --body|-b= --env-file|-f=send", "delete|remove list": "" },
    "auth": { "token login logout status refresh": "" },
    "run workflow cache": { "list view watch rerun cancel delete run enable disable": "" },
  },
  "glab": { "": "--repo|-R= --yes|-y --method|-X=", "repo|project mr issue release api ci": "" },
  "heroku": "--app|-a= --remote|-r= --confirm|-c=",
  "fly|flyctl": "--app|-a= --config|-c=load --org|-o= --yes|-y",
  "vercel": "--token|-t= --scope|-S= --cwd=folder --yes|-y --prod",
  "netlify": "--site|-s= --auth= --dir|-d= --force|-f --prod",
  "wrangler": "--config|-c=load --env|-e= --name= --command= --file=load",
  "firebase": "--project|-P= --token= --only= --force|-f",
  "doctl": "--access-token|-t= --context= --output|-o= --force|-f",
  "eksctl": "--name|-n= --region|-r= --cluster= --profile|-p= --config-file|-f=load",
  "ansible ansible-playbook": `--inventory|-i= --module-name|-m= --args|-a= --extra-vars|-e=
    --limit|-l= --user|-u= --private-key=load --vault-password-file=load --check|-C`,
};
