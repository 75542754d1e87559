// Archivers and compressors.
import type { Rows } from "./row.ts";

const COMPRESS = `known abbreviates --help --stdout|-c|--to-stdout --decompress|-d|--uncompress
  --keep|-k --force|-f --quiet|-q --verbose|-v --test|-t --list|-l --fast|-1 --best|-9 -2 -3 -4 -5
  -6 -7 -8 --recursive|-r:unknown --threads|-T= --suffix|-S=:unknown @compress`;

export const ARCHIVES: Rows = {
  "tar|gtar|bsdtar": `known abbreviates --help --create|-c --extract|-x|--get --list|-t --append|-r
    --update|-u --file|-f= --directory|-C= --gzip|-z --bzip2|-j --xz|-J --zstd --auto-compress|-a
    --verbose|-v --to-stdout|-O --exclude= --exclude-from|-X=load --files-from|-T=load
    --strip-components= --transform= --owner= --group= --mode= --mtime= --preserve-permissions|-p
    --dereference|-h --remove-files --use-compress-program|-I=:unknown --to-command=script
    --checkpoint-action=:unknown @tar`,
  "gzip pigz gunzip bzip2 bunzip2 xz unxz": COMPRESS,
  "zstd unzstd": `${COMPRESS} -o= --rm`,
  "zip": `--recurse-paths|-r:recursive --move|-m --exclude|-x --include|-i --password|-P= -b= -n=
    --delete|-d @zip`,
  "cpio": "--create|-o --pass-through|-p --format|-H= --file|-F= -O=write -I=load @cpio",
  "unzip": "-d= -P= -x -l -t -v -Z -p -c -o -q @unzip",
  "7z|7za|7zz": {
    "a u": "recursive <touch> <copy...>",
    "x e": "-o=?fill <load>",
    "l t": "<load>",
    "d": "<edit>",
  },
};
