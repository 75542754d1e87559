// Programs that show, search or change text.
import type { Rows } from "./row.ts";

const READER = "known any-flag abbreviates --help";

export const TEXT: Rows = {
  "cat|gcat": `${READER} prints @cat <show...>`,
  "head|ghead tail|gtail":
    `${READER} --lines|-n= --bytes|-c= --follow=? -f --pid= --sleep-interval|-s=
    @filter <show...>`,
  "grep|egrep|fgrep|ggrep zgrep": `${READER} searches --regexp|-e=:given --file|-f=load:given
    --recursive|-r|-R|--dereference-recursive:recursive:here --include=glob --exclude=
    --exclude-dir= --exclude-from=load --max-count|-m= --after-context|-A= --before-context|-B=
    --context|-C= --directories|-d= --devices|-D= --label= --binary-files= --color|--colour=?
    --quiet|-q|--silent:quiet --count|-c:quiet --files-with-matches|-l:quiet
    --files-without-match|-L:quiet --ignore-case|-i --invert-match|-v --only-matching|-o
    --line-number|-n @grep <text> <show...>`,
  "rg": `known any-flag searches recursive here prefers-input partial --regexp|-e=:given
    --file|-f=load:given --glob|-g=glob --iglob=glob --type|-t= --type-not|-T= --type-add=
    --max-count|-m= --max-depth|-d= --after-context|-A= --before-context|-B= --context|-C=
    --replace|-r= --encoding|-E= --threads|-j= --max-columns|-M= --max-filesize= --sort= --sortr=
    --color= --colors= --engine= --ignore-file=load --hidden|-. --unrestricted|-u --no-ignore
    --pre=:unknown --hostname-bin=:unknown --files --quiet|-q:quiet --count|-c:quiet
    --count-matches:quiet --files-with-matches|-l:quiet --files-without-match:quiet --ignore-case|-i
    --line-number|-n @grep <text> <show...>`,
  "ag ack ugrep":
    `searches recursive here prefers-input partial -A= -B= -C= -G= -m= --ignore= --hidden
    -l:quiet -c:quiet <text> <show...>`,
  "sed|gsed": `known abbreviates --help --expression|-e=:given --file|-f=load:given:unknown
    --in-place|-i|-I=?:in-place --quiet|-n|--silent --regexp-extended|-E|-r --separate|-s
    --null-data|-z --unbuffered|-u --line-length|-l= --posix @sed <text> <show...>`,
  "awk|gawk|mawk|nawk": `known stops --field-separator|-F= --assign|-v= --file|-f=load:given:unknown
    --source|-e=:given --include|-i=:unknown @awk <text> <show...>`,
  "wc": `${READER} quiet --files0-from=load <show...>`,
  "md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum cksum md5":
    `${READER} quiet <show...>`,
  "shasum": "known any-flag quiet --algorithm|-a= <show...>",
  "file": "known quiet --brief|-b --mime|-i --mime-type --dereference|-L <show...>",
  "cmp": `${READER} --silent|-s|--quiet:quiet --bytes|-n= --ignore-initial|-i= <show> <show>`,
  "diff": `${READER} --recursive|-r:recursive --brief|-q:quiet -U= -C= --exclude|-x= --label= -I=
    --width|-W= --from-file=show --to-file=show <show...>`,
  "sort": `known abbreviates --help --output|-o=write --key|-k= --field-separator|-t=
    --buffer-size|-S= --reverse|-r --numeric-sort|-n --unique|-u --human-numeric-sort|-h
    --version-sort|-V --ignore-case|-f --zero-terminated|-z --stable|-s -b -d -g -M -R
    --temporary-directory|-T= @filter <show...>`,
  "uniq": `${READER} --skip-fields|-f= --skip-chars|-s= --check-chars|-w= @filter <show> <write>`,
  "shuf": `known --output|-o=write --head-count|-n= --input-range|-i= <show...>`,
  "cut": `${READER} --delimiter|-d= --fields|-f= --characters|-c= --bytes|-b= <show...>`,
  "tr": READER,
  "nl": `${READER} -b= -n= -s= -w= -v= -i= <show...>`,
  "paste": `${READER} --delimiters|-d= <show...>`,
  "join": `${READER} -t= -1= -2= -j= -a= -v= -o= -e= <show...>`,
  "fold fmt": `${READER} --width|-w= <show...>`,
  "expand unexpand": `${READER} --tabs|-t= <show...>`,
  "column": `${READER} --separator|-s= -c= -o= <show...>`,
  "od": `${READER} -A= -t= -N= -j= <show...>`,
  "hexdump|hd": `${READER} -n= -s= -e= <show...>`,
  "strings": `${READER} -n= -t= -e= <show...>`,
  "tac rev comm pr zcat bzcat xzcat zstdcat": `${READER} <show...>`,
  "xxd": "known -l= -s= -c= -g= -p -r -i -b -u <show> <write>",
  "base64 base32": `known prints --decode|-d|-D --wrap|-w= -i --output|-o=write @base64 <show...>`,
  "iconv": "known --from-code|-f= --to-code|-t= -c --output|-o=write <show...>",
  "less more most zless view code ccat sdiff colordiff vimdiff basenc": "-p= -x= -c= <show...>",
  "uuencode": "<show> <text>",
  "delta difft tsort pygmentize highlight glow": "<show...>",
  "pandoc": "--output|-o=write --from|-f= --to|-t= <show...>",
  "look": "known any-flag <text> <show>",
  "bat|batcat": "--language|-l= --line-range|-r= --style= --theme= --paging= --color= <show...>",
  "jq": `known any-flag --arg== --argjson== --slurpfile==show --rawfile==show --indent=
    --from-file|-f=library:given <text> <show...>`,
  "yq": {
    "": `--inplace|-i|--in-place:in-place --output-format|-o= --input-format|-p= --indent|-I=
      --from-file=library:given <text> <show...>`,
    "eval|e eval-all|ea": "<text> <show...>",
  },
  "tee": `known any-flag abbreviates --help stores --append|-a:appends @tee <write...>`,
  "sponge": "known stores consumes -a:appends @tee <write>",
  "envsubst": "known",
  "pbcopy xclip xsel wl-copy clip": "sends long-flags -selection|-sel= <copy...>",
  "vi|vim|nvim ex nano emacs": "-c= --cmd= -u= -S=load --eval= @editor",
  "ed": "-p= @editor",
  "sd": "--preview|-p:dry --flags|-f= -n= stores <text> <text> <edit...>",
  "dos2unix unix2dos": "<edit...>",
  "patch": `--input|-i=load --output|-o=write --directory|-d=folder --strip|-p= --dry-run:dry
    --reverse|-R stores @patch <edit> <load>`,
  "apply_patch|applypatch": "known stores @apply-patch",
  "openssl": {
    "": `long-flags -in=load -out=write -keyout=write -key=load -inkey=load -CA=load -CAkey=load
      -config=load -subj= -days= -newkey= -passin= -passout= -connect=host`,
    "rsa ec pkey pkcs8 pkcs12 enc base64": "-in=show -pubout:quiet -noout",
    "x509 req genrsa genpkey rand dgst s_client verify": "",
  },
  "gpg|gpg2": `--output|-o=write --recipient|-r= --local-user|-u= --homedir= --passphrase=
    --passphrase-file=load --decrypt|-d --symmetric|-c --encrypt|-e --sign|-s --clearsign --store
    --enarmor @gpg`,
  "age|rage": `--output|-o=write --recipient|-r= --recipients-file|-R=load --identity|-i=load
    --decrypt|-d:given <copy> <load>`,
  "prettier": `--write|-w:in-place --check|-c:quiet --list-different|-l:quiet --config=load
    --ignore-path=load --parser= --log-level= --plugin= quiet recursive partial <show...>`,
  "black isort rustfmt": `recursive partial --check:dry --diff:dry --line-length|-l= --config=load
    --edition= --profile= --exclude= <edit...>`,
  "ruff": {
    "": "--config= --line-length= --select= --ignore= --exclude= --output-format=",
    "format": "recursive partial --check:dry --diff:dry <edit...>",
    "check": "recursive partial quiet --fix:in-place <show...>",
  },
  "eslint": `recursive partial quiet --fix:in-place --config|-c=load --ext= --format|-f= --rule=
    --max-warnings= --output-file|-o=write <show...>`,
  "json.tool": "--indent= <show> <write>",
  "gofmt": "-w:in-place -r= quiet recursive partial <show...>",
  "clang-format": "-i:in-place --style= quiet <show...>",
};
