// Programs that download, upload, or run a command on another machine.
import type { Rows } from "./row.ts";

export const NETWORK: Rows = {
  "curl": `sends --output|-o= --output-dir= --remote-name|-O|--remote-name-all --url=host
    --remote-header-name|-J --request|-X= --header|-H= --data|-d|--data-ascii= --data-binary=
    --data-raw= --data-urlencode= --json= --form|-F= --form-string= --upload-file|-T=send
    --user|-u= --user-agent|-A= --referer|-e= --cookie|-b= --cookie-jar|-c=write --proxy|-x=host
    --dump-header|-D=write --trace=write --trace-ascii=write --stderr=write --config|-K=load
    --cert|-E=load --key=load --cacert=load --netrc-file=load --write-out|-w= --max-time|-m=
    --connect-timeout= --retry= --retry-delay= --retry-max-time= --max-redirs= --range|-r=
    --continue-at|-C= --limit-rate= --resolve= --connect-to= --unix-socket= --proto= --noproxy=
    --oauth2-bearer= --proxy-user|-U= --time-cond|-z= --insecure|-k --location|-L --silent|-s
    --show-error|-S --fail|-f --head|-I --include|-i --get|-G --verbose|-v @curl <host...>`,
  "wget": `sends --output-document|-O= --directory-prefix|-P= --output-file|-o=write
    --append-output|-a=touch --input-file|-i=load --post-file=send --body-file=send --post-data=
    --body-data= --header= --method= --user= --password= --user-agent|-U= --tries|-t= --timeout|-T=
    --execute|-e= --level|-l= --wait|-w= --quiet|-q --continue|-c --recursive|-r --spider
    --no-check-certificate @wget <host...>`,
  "http|https xh": `sends --output|-o=write --auth|-a= --auth-type|-A= --session= --verify=
    --timeout= --print|-p= @httpie`,
  "aria2c": "--out|-o=write --dir|-d=folder -x= -s= <host...>",
  "ssh": `sends elsewhere -i=load -F=load -E=touch -p= -l= -o= -J= -L= -R= -D= -W= -b= -c= -e= -m=
    -O= -S= -w= -B= -I= -Q= @ssh <host> <script...>`,
  "scp": `--recursive|-r:recursive -i=load -F=load -P= -o= -J= -l= -c= -S= @remote-copy`,
  "sftp": "sends -i=load -F=load -b=load -P= -o= -J= <host>",
  "rsync": `--recursive|-r:recursive --archive|-a>--recursive --dry-run|-n:dry --rsh|-e= --exclude=
    --include= --filter|-f= --exclude-from=load --include-from=load --files-from=load --port=
    --delete|--del|--delete-before|--delete-during|--delete-after|--delete-delay|--delete-excluded
    --remove-source-files --rsync-path= --chmod= --chown= --bwlimit= --timeout= --link-dest=
    --backup-dir= --password-file=load --log-file=touch @remote-copy`,
  "rclone": {
    "": "--config=load --dry-run|-n:dry --exclude= --include= --transfers=",
    "copy copyto sync move": "recursive @remote-copy",
    "delete purge deletefile ls lsd cat": "",
  },
  "nc|ncat|netcat telnet": "sends -p= -w= -s= -q= --exec|-e= --sh-exec|-c=script <host>",
  "socat": "sends @socat",
  "mail|mailx mutt sendmail": "sends -s= -a|-A=send",
  "ssh-keygen": "-f= -t= -b= -C= -N= -P= -R= -F= -m= -E= -l -y -e -p @ssh-keygen",
  "ssh-add": "-t= <load...>",
  "ssh-copy-id": "-i=load -p= -o= <host>",
};
