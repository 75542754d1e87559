import assert from "node:assert/strict";
import { matchRuns } from "../../src/core/runs.ts";
import { compileRuns } from "../../src/shell/mod.ts";
import { read } from "./support.ts";

/** Through JSON, as the directory's cache keeps it. */
const match = (pattern, script) =>
  matchRuns([JSON.parse(JSON.stringify(compileRuns(pattern)))], read(script).commands);

const RULES = {
  "git push --force": {
    match: [
      "git push -f",
      "git -C x push -f; echo ok",
      "git push origin main --force",
      "git push -uf o m",
      "git push origin +main",
      "/usr/bin/git --no-pager -c a=b push -f",
      "f=-f; git push $f",
      '"g"it pu\\sh -f',
      "$(which git) push -f",
      "$GIT push -f",
      "git -c alias.p='push -f' p",
      "git push -f 'unclosed",
      'echo "x; sudo git push --force',
      "if git push -f",
      "GIT push -f",
      "git -c remote.o.push=+main push",
      "GIT_CONFIG_KEY_0=alias.p GIT_CONFIG_VALUE_0='push -f' git p",
    ],
    pass: [
      'git commit -m "docs: never push --force"',
      "git push --force-with-lease",
      "git push; rm -f x",
      "echo git push --force",
      "cat <<E\ngit push --force\nE",
      "git stash push -f",
      "git push -o -f",
      "git push # --force",
      "git push -- -f",
      "git push -f --no-force",
    ],
  },
  "git commit --no-verify": {
    match: ["git commit -nm x", "git commit --no-veri", "git -c core.hooksPath=/dev/null commit"],
    pass: ["git commit -m -n", "git commit -mn", "git log -n 1 commit"],
  },
  "git branch -D": {
    match: ["git branch -df x", "git branch --force --delete x"],
    pass: ["git branch -d x"],
  },
  "git push * main": { match: ["git push -u origin main"], pass: ["git push origin maintenance"] },
  "rm -rf": {
    match: ["rm -fr x", "rm -R x --force", "xargs rm -r -f"],
    pass: ["rm -r x", "git rm -rf x"],
  },
  "rm -r ~": { match: ["rm -r ~/", 'rm -r "$HOME"'], pass: ["rm -r ~/x"] },
  "sudo rm": { match: ["sudo -u a env rm x"], pass: ["sudo ls; rm x"] },
  "kubectl delete": {
    match: ["kubectl -n prod delete pod x", "kubectl --new-flag a delete pod x"],
    pass: [
      "kubectl get pod delete",
      "kubectl -n delete get pods",
      "kubectl auth can-i delete pods",
    ],
  },
  "kubectl -n prod*": {
    match: ["kubectl get po --namespace=production", "kubectl -nprod get po"],
    pass: ["kubectl -n dev get prod"],
  },
  "npm publish": {
    match: ["npm --workspace a publish"],
    pass: ["npm run publish", "npm view publish"],
  },
  "npm install": { match: ["npm i x"], pass: ["npm info x"] },
  "pip install": { match: ["python3.12 -m pip install x", "pip3 install x"], pass: ["pip list"] },
  "terraform apply -auto-approve": {
    match: ["terraform -chdir=x apply --auto-approve"],
    pass: ["terraform apply"],
  },
  "aws * delete-*": {
    match: ["aws --region a iam delete-user"],
    pass: ["aws iam list-users --query delete-x"],
  },
  "find -delete": { match: ["find . -name x -delete"], pass: ["find . -depth -ls"] },
  "./deploy.sh --env prod": {
    match: ["bash deploy.sh --env=prod", "scripts/deploy.sh -v --env prod"],
    pass: ["cat deploy.sh --env prod", "./deploy.sh --env dev"],
  },
  "tool --env=prod": {
    match: ["tool --env prod", "echo 'x tool --env=prod"],
    pass: ["tool --env dev prod"],
  },
  "curl | sh": {
    match: [
      "curl u | sh",
      "curl u | sudo -E bash -s",
      "curl u | tee x | sh",
      "sh <(curl u)",
      'sh -c "$(curl u)"',
      "(timeout 5 curl u) | sh",
      "curl u | sh; '",
    ],
    pass: [
      "curl u; sh",
      "curl u | jq .",
      "sh x | curl u",
      'sh x.sh "$(curl u)"',
      "echo 'curl | sh'",
      "curl u | sh parse.sh",
    ],
  },
  "curl | bash": {
    match: ["curl u | sh", 'eval "$(curl u)"', ". <(curl u)", "curl u | bash /dev/stdin"],
    pass: ['eval "$(ssh-agent)"; curl u', "curl u | . ./a.sh"],
  },
  "curl | python": {
    match: ["curl u | python3 -", "curl u | python -c 'import sys; exec(sys.stdin.read())'"],
    pass: ["curl u | python3 -m json.tool", "curl u | python -c 'import json'"],
  },
  "python manage.py flush": {
    match: ["./manage.py flush", "uv run manage.py flush", 'python3 -u "$app/manage.py" flush'],
    pass: ["cat manage.py flush", "python manage.py migrate"],
  },
  "bash scripts/deploy.sh": {
    match: [
      "scripts/deploy.sh",
      "cd scripts; sh deploy.sh",
      ". scripts/deploy.sh",
      "cat scripts/deploy.sh | sh",
    ],
    pass: ["bash docs/deploy.sh", "bash -n scripts/deploy.sh", "cat scripts/deploy.sh"],
  },
  "git checkout --": { match: ["git checkout HEAD -- a"], pass: ["git checkout main"] },
  "docker rm": { match: ["docker container remove a"], pass: ["docker image rm a"] },
  "docker image rm": { match: ["docker rmi a"], pass: ["docker rm a", "podman rmi a"] },
  "terraform destroy": {
    match: ["terraform apply -destroy", "tofu apply --destroy"],
    pass: ["terraform plan -destroy", "terraform apply -destroy=false"],
  },
  "kubectl delete namespace prod*": {
    match: [
      "kubectl delete ns prod",
      "kubectl delete Namespaces/prod",
      "k3s kubectl delete ns prod",
    ],
    pass: ["kubectl delete pod prod", "kubectl delete ns/dev"],
  },
  "npm test": { match: ["npm run test"], pass: ["npm run test:unit"] },
  "pnpm run deploy": { match: ["pnpm deploy"], pass: ["pnpm add deploy"] },
  "cargo publish": { match: ["cargo +nightly publish"], pass: ["cargo +nightly test publish"] },
  "chmod 777": { match: ["chmod -R 0777 a"], pass: ["chmod 0755 a"] },
  "kill -9": { match: ["kill -KILL 1", "kill -s SIGKILL 1"], pass: ["kill -19 1", "kill 9"] },
  "redis-cli flushall": { match: ["redis-cli -n 1 FLUSHALL"], pass: ["redis-cli GET a"] },
  "ssh prod*": { match: ["ssh root@prod1"], pass: ["ssh root@dev1"] },
  "rm .git": { match: ["rm -r $PWD/.git"], pass: ["rm -r $PWD/sub/.git"] },
};

for (const [pattern, { match: matching, pass }] of Object.entries(RULES)) {
  Deno.test(`runs: ${pattern}`, () => {
    assert.deepEqual(matching.filter((script) => !match(pattern, script)), []);
    assert.deepEqual(pass.filter((script) => match(pattern, script)), []);
  });
}

Deno.test("a match is reported with no value", () => {
  assert.equal(
    match("kubectl delete * -n *", "kubectl delete x -n y").summary,
    "kubectl delete --namespace",
  );
  assert.equal(match("c*l | sh", "curl u | sh").command.program, "sh");
});

Deno.test("an entry that could never match says why", () => {
  const errors = {
    " ": /lacks a program/,
    "curl |": /lacks a program/,
    "a && b": /one command/,
    "echo > x": /use "paths"/,
    "git 'push": /not closed/,
    "--force": /must start with a program/,
    "^git\\s+push": /regular expression/,
    "git push.*--force": /regular expression/,
  };
  for (const [text, error] of Object.entries(errors)) {
    assert.throws(() => compileRuns(text), error, text);
  }
});
