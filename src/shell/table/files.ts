// Programs that make, copy, move, delete or find files.
import type { Rows } from "./row.ts";

const GNU = "known abbreviates --help --verbose|-v";
const INTO = `--target-directory|-t= --no-target-directory|-T --force|-f --interactive|-i
  --backup=?:unknown -b:unknown --suffix|-S=:unknown`;
const OWNERSHIP = `${GNU} --recursive|-R:recursive --changes|-c --silent|-f|--quiet
  --reference=:given`;

export const FILES: Rows = {
  "rm|grm": `${GNU} --recursive|-r|-R:recursive --force|-f --dir|-d -i -I --interactive=?
    --one-file-system --no-preserve-root --preserve-root=? <delete...>`,
  "rmdir": `${GNU} --parents|-p:unknown --ignore-fail-on-non-empty <delete...>`,
  "unlink": "known <delete>",
  "shred": `${GNU} --remove=? -u>--remove --iterations|-n= --size|-s= --zero|-z --force|-f @shred`,
  "trash trash-put rimraf del-cli": "recursive <delete...>",
  "srm wipe": "--recursive|-r|-R:recursive --force|-f <delete...>",
  "ddrescue": "--force|-f <copy> <write> <touch>",
  "cp|gcp": `${GNU} ${INTO} --recursive|-r|-R:recursive --archive|-a>--recursive --no-clobber|-n
    --update=? -u -p --preserve=? --no-preserve= --dereference|-L --no-dereference|-P -d
    --parents:unknown --reflink=? @copy`,
  "mv|gmv": `${GNU} ${INTO} --no-clobber|-n --update=? -u @move`,
  "install": `abbreviates --help ${INTO} --mode|-m= --owner|-o= --group|-g= --directory|-d -D
    @install`,
  "ln": `abbreviates --help ${INTO} --symbolic|-s --no-dereference|-n --relative|-r @link`,
  "link": "<copy> <write>",
  "ditto": "recursive @copy",
  "rename": "--no-act|-n:dry <text> <edit...>",
  "mkdir": `${GNU} --parents|-p --mode|-m= @mkdir`,
  "mkfifo": "known --mode|-m= <touch...>",
  "touch": `${GNU} -a -m --no-create|-c --date|-d= -t= --reference|-r= <touch...>`,
  "truncate|gtruncate": `${GNU} --size|-s= --reference|-r= --no-create|-c <write...>`,
  "fallocate": "known --length|-l= --offset|-o= <touch>",
  "dd|gdd|dcfldd": "known abbreviates --help stores @dd",
  "split csplit": "--lines|-l= --bytes|-b= --number|-n= -a= <copy>",
  "chmod": `${OWNERSHIP} -x|-w|-r|-rw|-rwx|-wx|-rx:given @chmod <text> <mark...>`,
  "chown chgrp": `${OWNERSHIP} --no-dereference|-h <text> <mark...>`,
  "chattr chflags": "-R:recursive -i|-a:given <text> <mark...>",
  "setfacl": "--recursive|-R:recursive --modify|-m= --remove|-x= <mark...>",
  "find|gfind": "known any-flag long-flags -delete:unknown @find",
  "fd|fdfind": `known any-flag --extension|-e= --type|-t= --max-depth|-d= --exclude|-E= --size|-S=
    --changed-within= --changed-before= --glob|-g --hidden|-H --base-directory=folder
    --exec|-x|--exec-batch|-X:last-flag:unknown @fd`,
};
