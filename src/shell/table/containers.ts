// Containers and clusters.
import type { Rows } from "./row.ts";

const IN_CONTAINER = `elsewhere --env|-e=variable --env-file=load --user|-u= --workdir|-w=
  --interactive|-i --tty|-t --detach|-d --privileged`;
const EXEC = `${IN_CONTAINER} --index= --detach-keys= <text> <command>`;
const RUN = `${IN_CONTAINER} --rm --name= --volume|-v= --mount= --publish|-p= --network|--net=
  --entrypoint= --platform= --label|-l= --hostname|-h= --memory|-m= --cpus= --gpus= --restart=
  --add-host= --cap-add= --cap-drop= --device= --dns= --expose= --link= --pull= --pid= --ipc=
  --security-opt= --shm-size= --tmpfs= --ulimit= --volumes-from= --log-driver= --log-opt=
  --health-cmd= --group-add= --runtime= <text> <command>`;
const PRUNE = "--force|-f --all|-a --volumes --filter=";
const REMOVE = "--force|-f --volumes|-v";
const BUILD = "--file|-f=load --tag|-t= --build-arg= --target= --platform= --secret= --push";

const COMPOSE: Rows = {
  "": `--file|-f=load --project-name|-p= --env-file=load --profile= --project-directory=
    --dry-run:dry`,
  "exec": EXEC,
  "run": RUN,
  "down": "--volumes|-v --rmi= --timeout|-t= --remove-orphans",
  "rm": `${REMOVE} --stop|-s`,
  "logs": "--follow|-f --tail|-n=",
  "up": "--detach|-d --build --renew-anon-volumes|-V --scale=",
  "build ps pull push start stop restart kill config cp": "",
};

/** These have two forms, such as `docker rm` and `docker container rm`. */
const CONTAINER = {
  "exec": EXEC,
  "run": RUN,
  "rm|remove": REMOVE,
  "cp": "recursive @remote-copy",
  "start": "",
  "stop": "",
  "restart": "",
  "kill": "",
};
const IMAGE = { build: BUILD, pull: "", push: "", tag: "" };

/** Says of each row that it is also the sub-command of that name under `parent`. */
function alsoUnder(parent: string, rows: Record<string, string>): Rows {
  return Object.fromEntries(
    Object.entries(rows).map(([key, row]) => [key, `${row} is:${parent}/${key.split("|")[0]}`]),
  );
}

export const CONTAINERS: Rows = {
  "docker podman nerdctl": {
    "": "own-flags --host|-H= --context|-c= --config= --log-level|-l=",
    ...alsoUnder("./container", CONTAINER),
    ...alsoUnder("./image", IMAGE),
    "create": RUN,
    "compose": COMPOSE,
    "buildx builder": { "build": `${BUILD} is:./build`, "prune": PRUNE },
    "rmi": `${REMOVE} is:./image/rm`,
    "container": { ...alsoUnder(".", CONTAINER), "prune": PRUNE, "ls|list": "" },
    "image": {
      ...alsoUnder(".", IMAGE),
      "rm|remove": `${REMOVE} is:./rmi`,
      "prune": PRUNE,
      "ls|list inspect": "",
    },
    "volume network": { "rm|remove": REMOVE, "prune": PRUNE, "ls|list create inspect": "" },
    "system": { "prune reset": PRUNE, "df info": "" },
    "login": "sends --username|-u= --password|-p= --password-stdin",
    "save export": "--output|-o=write",
    "load": "--input|-i=load",
    "ps images logs inspect stack service swarm info": "",
  },
  "docker-compose": { ...COMPOSE, "": `${COMPOSE[""]} is:docker/compose` },
  "podman-compose": { ...COMPOSE, "": `${COMPOSE[""]} is:podman/compose` },
  "kubectl|oc|kubecolor": {
    "": `--namespace|-n= --context= --cluster= --user= --kubeconfig=load --server|-s= --token= --as=
      --request-timeout= -v= --output|-o= --selector|-l= --field-selector= --container|-c=
      --filename|-f=load --kustomize|-k= --all-namespaces|-A --all --force --dry-run=? --timeout=
      --grace-period= --help|-h`,
    "exec": "elsewhere --stdin|-i --tty|-t <text> <command>",
    "run debug": "elsewhere --image= --restart= --env=variable @after-dashes",
    "logs": "--follow|-f --tail= --since= --previous|-p",
    "cp": "recursive @remote-copy",
    "create": "--from-file= --from-env-file=send --from-literal= --image= @from-file",
    "scale": "--replicas= @kubernetes-kinds",
    "patch": "--patch|-p= --type= @kubernetes-kinds",
    "config": { "view": "--raw --minify --flatten", "use-context get-contexts set-context": "" },
    "delete get describe edit label annotate": "@kubernetes-kinds",
    "rollout": { "undo restart status history pause resume": "" },
    [
      `apply replace drain cordon uncordon taint diff top auth explain port-forward set wait expose
      version api-resources`
    ]: "",
  },
  "helm": {
    "": `--namespace|-n= --kube-context= --kubeconfig=load --values|-f=load --set= --set-string=
      --version= --timeout= --output|-o= --dry-run=? --output-dir=fill --help|-h`,
    "uninstall|delete|del|un": "--keep-history",
    "install upgrade rollback list|ls status template lint get history repo dependency show": "",
  },
  "microk8s k3s k0s": "<command>",
  "kustomize": { "build": "--output|-o=write" },
  "kind k3d minikube": { "": "--name= --profile|-p=", "delete create start stop cluster": "" },
  "vagrant": { "destroy": "--force|-f", "up halt status ssh": "" },
};
