// What the shell has built in, and programs that only tell about the machine.
import type { Rows } from "./row.ts";

export const SYSTEM: Rows = {
  "cd": "known -L -P -e @cd",
  "pushd": "known @pushd",
  "popd": "known @popd",
  "echo": "known any-flag prints @echo",
  "printf": "known any-flag prints stops -v= @printf",
  "pwd": "known any-flag @pwd",
  "export": "known any-flag consumes @export",
  "declare|typeset local readonly": "known consumes -a -A -g -r -x -p @declare",
  "read": "known any-flag -a= -d= -n= -N= -p= -t= -u= @read",
  "mapfile|readarray": "known -t -d= -n= -s= -u= @read",
  "unset": "known any-flag @unset",
  "set": "known -e -u -x -v -E +e +u +x -o= +o= @set",
  "shift": "known @shift",
  "shopt": "@shopt",
  "eval": "known any-flag consumes @eval",
  "source|.": "consumes stops @source",
  "trap": "consumes stops @trap",
  "alias": "@alias",
  "which": "known any-flag @which",
  "dirname": "known any-flag @dirname",
  "basename": "known any-flag @basename",
  "realpath readlink": "known any-flag --canonicalize|-f @realpath",
  "mktemp": "--directory|-d -p= --tmpdir=? --suffix= @mktemp",
  "ls": "known any-flag --all|-a --almost-all|-A --recursive|-R @list",
  [
    `: true false test [ exit return break continue wait sleep type hash jobs dirs seq expr yes
    stat du df id whoami groups uname arch nproc uptime free ps pgrep printenv whereis tty locale
    getconf lsof lsblk clear cal`
  ]: "known any-flag consumes",
  "date": "known --utc|-u --date|-d= --iso-8601|-I=? --reference|-r= -R --rfc-3339= -v= -j",
  "hostname": "known -f -s -i -I",
  "tree": "known -a -d -f -i -h -s -p -C -F -L= -I= -P= --dirsfirst --gitignore -o=write",
  "kill pkill killall": "--signal|-s= -9|-KILL|-SIGKILL --full|-f @kill",
  "crontab": "-r -l -e -u= <load>",
  "systemctl": {
    "": "--user --now --force|-f --host|-H= --type|-t= --signal|-s=",
    "start stop restart reload enable disable mask status cat show poweroff reboot": "",
  },
  "mkfs mkfs.ext2 mkfs.ext3 mkfs.ext4 mkfs.xfs mkfs.btrfs mkfs.vfat mkfs.fat mkfs.ntfs mkswap":
    "is:mkfs --type|-t= -L= -b= -n= -F= <write>",
  "wipefs": "--all|-a --force|-f --no-act|-n:dry --offset|-o= --types|-t=",
};
