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

export const CONTAINERS: Rows = {
  "docker podman nerdctl": {
    "": "own-flags --host|-H= --context|-c= --config= --log-level|-l=",
    "exec": EXEC,
    "run create": RUN,
    "compose": COMPOSE,
    "build": BUILD,
    "buildx builder": { "build": BUILD, "prune": PRUNE },
    "rm rmi": REMOVE,
    "cp": "recursive @remote-copy",
    "container": { "exec": EXEC, "run": RUN, "rm|remove": REMOVE, "prune": PRUNE, "ls|list": "" },
    "volume image network": { "rm|remove": REMOVE, "prune": PRUNE, "ls|list create inspect": "" },
    "system": { "prune reset": PRUNE, "df info": "" },
    "login": "sends --username|-u= --password|-p= --password-stdin",
    "save export": "--output|-o=write",
    "load": "--input|-i=load",
    "ps images logs inspect pull push tag start stop restart kill stack service swarm info": "",
  },
  "docker-compose": { ...COMPOSE, "": `${COMPOSE[""]} is:docker/compose` },
  "podman-compose": { ...COMPOSE, "": `${COMPOSE[""]} is:podman/compose` },
  "kubectl|oc": {
    "": `--namespace|-n= --context= --cluster= --user= --kubeconfig=load --server|-s= --token= --as=
      --request-timeout= -v= --output|-o= --selector|-l= --field-selector= --container|-c=
      --filename|-f=load --kustomize|-k= --all-namespaces|-A --all --force --dry-run=? --timeout=
      --grace-period= --help|-h`,
    "exec": "elsewhere --stdin|-i --tty|-t <text> <command>",
    "run debug": "elsewhere --image= --restart= --env=variable @after-dashes",
    "logs": "--follow|-f --tail= --since= --previous|-p",
    "cp": "recursive @remote-copy",
    "create": "--from-file= --from-env-file=send --from-literal= --image= @from-file",
    "scale": "--replicas=",
    "patch": "--patch|-p= --type=",
    "config": { "view": "--raw --minify --flatten", "use-context get-contexts set-context": "" },
    "rollout": { "undo restart status history pause resume": "" },
    [
      `delete get describe apply replace edit drain cordon uncordon taint label annotate diff top
      auth explain port-forward set wait expose version api-resources`
    ]: "",
  },
  "helm": {
    "": `--namespace|-n= --kube-context= --kubeconfig=load --values|-f=load --set= --set-string=
      --version= --timeout= --output|-o= --dry-run=? --help|-h`,
    "uninstall|delete|del|un": "--keep-history",
    "install upgrade rollback list|ls status template lint get history repo dependency show": "",
  },
  "kind k3d minikube": { "": "--name= --profile|-p=", "delete create start stop cluster": "" },
  "vagrant": { "destroy": "--force|-f", "up halt status ssh": "" },
};
