// Programs whose job is to start another command.
import type { Rows } from "./row.ts";

export const WRAPPERS: Rows = {
  "sudo": `known assigns --user|-u= --group|-g= --host|-h= --prompt|-p= --close-from|-C=
    --chdir|-D=folder --chroot|-R=:unknown --command-timeout|-T= --other-user|-U= --role|-r=
    --type|-t= --preserve-env=? -E --set-home|-H --non-interactive|-n --stdin|-S -k -b
    --login|-i:unknown --shell|-s --list|-l --edit|-e @sudo <command>`,
  "doas": "known -u= -n <command>",
  "pkexec run0": "--user|-u= <command>",
  "su runuser": "--command|-c=script --shell|-s= --user|-u= --group|-g= --login|-l @su",
  "env": `known assigns consumes --ignore-environment|-i - --unset|-u= --chdir|-C=folder --null|-0
    --split-string|-S=:last-flag --argv0|-a=:unknown -P=:unknown @env <command>`,
  "command": "known -p -v -V @command <command>",
  "builtin": "known @command <command>",
  "exec": "known -a= -c -l <command>",
  "time": "known --portability|-p --verbose|-v --format|-f= --output|-o=write -l <command>",
  "timeout|gtimeout": `known --signal|-s= --kill-after|-k= --preserve-status --foreground
    --verbose|-v <text> <command>`,
  "nice": "known any-flag --adjustment|-n= <command>",
  "ionice": "known --class|-c= --classdata|-n= -t <command>",
  "stdbuf": "known --input|-i= --output|-o= --error|-e= <command>",
  "setsid": "known --fork|-f --wait|-w <command>",
  "nohup unbuffer chronic fakeroot noglob nocorrect torsocks valgrind catchsegv": "<command>",
  "firejail prlimit dbus-run-session rtk setpriv numactl": "<command>",
  "sg": "-c=script <text> <script...>",
  "at batch": "-f=load -t= -q= consumes @shell-on-input",
  "screen": "-S= -c=load -t= <command>",
  "tmux": {
    "": "own-flags -L= -S= -f=load",
    "new-session|new new-window|neww split-window|splitw run-shell|run respawn-pane":
      "-s= -n= -t= -c=folder -e=variable -x= -y= -l= -F= <script...>",
    "send-keys|send": "-t= -N= @send-keys",
  },
  "busybox toybox": "known <command>",
  "caffeinate": "-t= -w= <command>",
  "chrt taskset gosu su-exec setarch faketime": "<text> <command>",
  "chroot": "elsewhere --userspec= <text> <command>",
  "flock": "--timeout|-w= --conflict-exit-code|-E= --command|-c=script <touch> <command>",
  "strace ltrace": "-o=write -e= -p= -s= -u= -E= -P= <command>",
  "unshare nsenter": "--target|-t= --setuid|-S= --setgid|-G= --wd|-w=? <command>",
  "systemd-run": "--unit|-u= --property|-p= --setenv|-E=variable --uid= <command>",
  "proxychains|proxychains4": "-f=load <command>",
  "sshpass": "-p= -f=load -d= -P= <command>",
  "xvfb-run": "--server-args|-s= --server-num|-n= <command>",
  "script": "--command|-c=script <write> <command>",
  "watch": "--interval|-n= --differences|-d=? <script...>",
  "entr shx": "<command>",
  "hyperfine": "--warmup|-w= --runs|-r= --prepare|-p=script --setup|-s=script @each-script",
  "concurrently": "--names|-n= --prefix-colors|-c= --prefix|-p= @each-script",
  "xargs|gxargs": `known --null|-0 --no-run-if-empty|-r --verbose|-t -I= -J= --replace|-i=?
    --max-args|-n= -L= --max-lines|-l=? --max-procs|-P= --max-chars|-s= --delimiter|-d= -E=
    --arg-file|-a=show --process-slot-var= -R= -S= -x @xargs <command>`,
  "parallel":
    `--jobs|-j= -n= -N= -I= --arg-file|-a=load --halt= --colsep|-C= --quote|-q --dry-run:dry
    --sshlogin|-S=:elsewhere --workdir|--wd=folder --delay= --timeout= --joblog=write --results=
    --retries= --max-args= --max-procs|-P= --delimiter|-d= --env= --tagstring= --arg-sep=
    --arg-file-sep= @parallel <command>`,
  "sem": "--jobs|-j= --id= <script...>",
  "cross-env": "assigns <command>",
  "dotenv": {
    "": "-e=load --file|-f=load -c= -v=variable <command>",
    "run": "<command>",
    "list get set unset": "",
  },
  "dotenvx": { "": "--env-file|-f=load --env|-e=variable", "run": "<command>" },
  "direnv": { "exec": "<text> <command>", "allow deny reload status": "" },
  "op doppler infisical": { "": "--env-file=load --project|-p= --config|-c=", "run": "<command>" },
  "aws-vault": { "exec": "--duration|-d= <text> <command>" },
  "mise": {
    "": "runs-project",
    "exec|x": "--command|-c=script @after-dashes",
    "run install use": "",
  },
  "asdf rbenv pyenv": { "exec": "<command>" },
  "nix-shell": "--run=script --command=script",
  "nix": { "develop shell": "--command|-c:last-flag @after-dashes", "run build flake": "" },
  "wsl": "elsewhere --distribution|-d= --user|-u= --cd= --exec|-e <command>",
};
