// Shells and the interpreters of other languages.
import type { Rows } from "./row.ts";

const SHELL = `known consumes stops -c -s -e -u -x -v -n:dry +e +u +x -o= +o= -O=:unknown +O=
  --login|-l:unknown -i:unknown --rcfile|--init-file=load:unknown --norc --noprofile --posix
  @shell`;
const SCRIPT = "consumes stops @interpreter";
const NODE = `${SCRIPT} --eval|-e=code --print|-p=code -pe=code --require|-r=library
  --import=library --loader=library
  --env-file=load --env-file-if-exists=load --input-type= --conditions|-C= --check|-c:dry`;

export const INTERPRETERS: Rows = {
  "sh": SHELL,
  "bash zsh dash ksh ash mksh rbash yash": `${SHELL} is:sh`,
  "fish csh tcsh": `${SHELL} unknown --command>-c`,
  "python|python3|python2|py|pypy|pypy3":
    `${SCRIPT} -c=code:last-flag -m=:last-flag:runs-project -W= -X=`,
  "node|nodejs": NODE,
  "tsx ts-node": `${NODE} is:node --project|-P= --tsconfig=`,
  "deno": {
    "": `${SCRIPT} --config|-c=load --env-file=?load --import-map= --lock=? --location=`,
    "run": SCRIPT,
    "eval": "consumes @interpreter <code>",
    "task test": "runs-task",
    "fmt lint check compile install add remove publish bundle bench doc info": "",
  },
  "perl": `${SCRIPT} -e|-E=code -i=?:in-place -n -p -a -l -w -0 -I= -M=? -m=? -F=? -c:dry`,
  "ruby": `${SCRIPT} -e=code -i=?:in-place -n -p -a -l -w -I= -r= -C=folder -F=? -c:dry`,
  "php": `${SCRIPT} -r=code -d= -c= -S= -t= -l:dry`,
  "lua|luajit": `${SCRIPT} -e=code -l=`,
  "Rscript osascript": `${SCRIPT} -e=code`,
  "pwsh|powershell": `consumes stops long-flags abbreviates ignores-case -Command|-c:last-flag
    -File|-f:last-flag -EncodedCommand|-e|-ec|-enc= -ExecutionPolicy|-ep|-ex= -NoProfile|-nop
    -NoLogo -NonInteractive -NoExit -WindowStyle|-w= -WorkingDirectory|-wd=folder -OutputFormat=
    -InputFormat= @powershell`,
  "cmd": "consumes long-flags ignores-case slash-flags /c|//c|/k:last-flag @cmd <script...>",
};
