// git. The effects of most sub-commands on the work tree cannot be named, and are left unknown.
import type { Rows } from "./row.ts";

const HELP = "--help|-h";
const LOOKS = "known any-flag --help";
/** What log, show and diff share. Some flags write a file or start a program. */
const DIFFS = `${LOOKS} --output=write --ext-diff:unknown --textconv:unknown -n= -S= -G= -L= -O=
  --grep= --author= --since= --until= --stat=?:quiet --name-only:quiet --name-status:quiet
  --numstat:quiet --shortstat:quiet --quiet:quiet --no-patch|-s:quiet --patch|-p --no-index
  --cached|--staged @git-show`;
const STATE = `git-state ${HELP} --quiet|-q`;
const FILES = `git-files ${HELP} --quiet|-q`;
const MERGES =
  `${FILES} --abort --continue --skip --strategy|-s= --strategy-option|-X= --no-verify`;

export const GIT: Rows = {
  "git": {
    "": `own-flags abbreviates -C=folder -c=:unknown --git-dir=load:unknown --work-tree=folder
      --namespace= --config-env=:unknown --exec-path=?:unknown --no-pager|-P --paginate|-p:unknown
      --no-optional-locks --literal-pathspecs --bare --version --help @@git-settings @git`,
    "status": `${LOOKS} --short|-s --porcelain=? --branch|-b`,
    "diff show whatchanged": DIFFS,
    "log": `${DIFFS} searches`,
    "blame|annotate": `${LOOKS} -L= --contents=show @git-show`,
    "cat-file": `${LOOKS} -p -t:quiet -s:quiet -e:quiet --textconv:unknown --filters:unknown
      @git-show`,
    "grep": `${LOOKS} searches recursive partial --regexp|-e=:given --file|-f=load:given -A= -B= -C=
      -m= --open-files-in-pager|-O=?:unknown --textconv:unknown --invert-match|-v
      --files-with-matches|-l|--name-only:quiet --count|-c:quiet --quiet|-q:quiet @git-grep`,
    "rev-parse": `${LOOKS} --show-toplevel @git-root`,
    "ls-files": `${LOOKS} --exclude|-x= @git-ls-files`,
    [
      `ls-tree rev-list describe shortlog merge-base show-ref for-each-ref name-rev
      check-ignore check-attr count-objects cherry version`
    ]: LOOKS,
    "ls-remote help fsck format-patch bundle init": HELP,
    "archive": `${HELP} --output|-o=write --format= --prefix= --remote= --add-file=copy
      <text> <copy...>`,
    "add|stage": `${STATE} --all|-A --update|-u --force|-f --patch|-p --dry-run|-n:dry --chmod=
      @git-add`,
    "commit": `${STATE} --message|-m= --file|-F=load --all|-a --amend --no-verify|-n --no-edit
      --author= --date= --reuse-message|-C= --reedit-message|-c= --fixup= --squash= --trailer=
      --template|-t= --gpg-sign|-S=? --no-gpg-sign --signoff|-s --allow-empty --dry-run:dry
      --untracked-files|-u=? --verbose|-v`,
    "push": `${STATE} --force|-f --force-with-lease=? --force-if-includes --delete|-d --mirror
      --all --tags --follow-tags --prune --set-upstream|-u --dry-run|-n:dry --no-verify --repo=
      --push-option|-o= --receive-pack|--exec= --verbose|-v @git-push`,
    "fetch": `${STATE} --all --prune|-p --force|-f --tags|-t --depth= --dry-run:dry`,
    "pull": `${MERGES} --rebase|-r=? --force|-f --ff-only --depth=`,
    "merge": `${MERGES} --message|-m= --file|-F=load --squash --no-ff --ff-only`,
    "rebase": `${MERGES} --interactive|-i --onto= --exec|-x=script --autostash --root`,
    "cherry-pick revert": `${FILES} --abort --continue --skip --mainline|-m= --no-commit|-n`,
    "am": `${FILES} --abort --continue --skip <load...>`,
    "apply": `${STATE} --check:dry --stat:dry --reverse|-R -p= --directory=folder --cached:dry
      @git-apply <load...>`,
    "checkout": `${FILES} --force|-f -b= -B= --orphan= --detach --track|-t=? --ours --theirs
      --patch|-p --merge|-m --conflict= --unified|-U= --inter-hunk-context=
      --pathspec-from-file=load @git-checkout`,
    "switch": `${FILES} --force|-f|--discard-changes --create|-c= --force-create|-C= --orphan=
      --detach|-d --merge|-m`,
    "restore": `${FILES} --source|-s= --staged|-S --worktree|-W --patch|-p --ours --theirs
      --unified|-U= --inter-hunk-context= --pathspec-from-file=load @git-restore`,
    "reset": `${STATE} --hard:git-files --merge:git-files --keep:git-files --soft --mixed
      --patch|-p`,
    "clean": `${HELP} --force|-f -d -x -X --dry-run|-n:dry --exclude|-e= --interactive|-i
      --quiet|-q @git-clean`,
    "rm": `${STATE} --force|-f -r:recursive --cached --dry-run|-n:dry --ignore-unmatch @git-rm`,
    "mv": `${STATE} --force|-f -k --dry-run|-n:dry @move`,
    "branch": `${STATE} --delete|-d --force|-f -D>--delete,--force --move|-m -M>--move,--force
      --copy|-c -C>--copy,--force --list|-l --all|-a --remotes|-r --verbose|-v --show-current
      --set-upstream-to|-u= --unset-upstream --edit-description --contains= --merged=? --no-merged=?
      --sort= --format= --points-at= @git-list`,
    "tag": `${STATE} --delete|-d --force|-f --annotate|-a --sign|-s --message|-m= --file|-F=load
      --list|-l --contains= --sort= --format= --points-at= @git-list`,
    "stash": {
      "": `${FILES} --message|-m= --include-untracked|-u --all|-a --keep-index|-k --patch|-p`,
      "push": "git-files @git-stash",
      "save pop apply branch": "git-files",
      "drop clear store create": "git-state",
      "list show": "known --stat --name-only",
    },
    "worktree": {
      "": `${HELP} --force|-f`,
      "add": "git-files -b= -B= --detach|-d",
      "remove": "git-state recursive <delete>",
      "move prune lock unlock repair": "git-state --dry-run|-n:dry",
      "list": "known --porcelain",
    },
    "remote": {
      "": `known ${HELP} --verbose|-v @git-list`,
      "add remove|rm rename set-url set-head prune update": "git-state",
      "get-url": "known",
      "show": "",
    },
    "reflog": {
      "": `known ${HELP} -n= --all --date= --oneline`,
      "show": "known",
      "expire delete drop": "git-state --expire= --expire-unreachable= --dry-run|-n:dry",
    },
    "submodule": {
      "": `${HELP} --quiet|-q --recursive --force|-f`,
      "add update deinit sync init": "git-files --init --remote --all",
      "foreach": "git-files <script...>",
      "status summary": "",
    },
    "config": `${HELP} --global --system --local --file|-f= --get --get-all --get-regexp --list|-l
      --unset --unset-all --add --replace-all --edit|-e --type= --show-origin @git-config`,
    "clone": `${FILES} --branch|-b= --depth= --origin|-o= --config|-c= --filter= --reference=
      <host> <fill>`,
    "bisect": { "": FILES, "run": "git-files <command>", "start good bad reset skip": "git-files" },
    "gc": `${STATE} --prune=? --aggressive`,
    "prune": `${STATE} --expire= --dry-run|-n:dry`,
    "update-ref": `${STATE} -d -m=`,
    "symbolic-ref update-index notes replace repack maintenance": STATE,
    "filter-branch filter-repo read-tree checkout-index sparse-checkout lfs": `${FILES} --force|-f`,
  },
  [
    `git-reset git-checkout git-restore git-switch git-clean git-rm git-stash git-branch git-push
    git-commit git-worktree git-reflog git-gc git-prune git-update-ref git-filter-branch
    git-filter-repo`
  ]: "@git-dashed",
};
