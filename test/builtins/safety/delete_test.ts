import assert from "node:assert/strict";
import { Sandbox } from "../../support/sandbox.ts";
import {
  assertAnswers,
  createJudge,
  git,
  lines,
  powershell,
  startRepository,
  startWithLargeFile,
} from "./judge.ts";

const rule = "delete";

Deno.test("wiping the root, the home or a disk is blocked", async () => {
  using box = new Sandbox();
  await assertAnswers(createJudge(box.machine, box.project), {
    rule,
    block: [
      ...lines(`
        rm -rf /
        sudo rm -r --no-preserve-root /*
        rm -rf ~
        rm -rf "$HOME"/
        cd ~ && rm -rf *
        cd; rm -rf .
        rm -rf ~/..
        find ~ -delete
        python3 -c "import shutil, os; shutil.rmtree(os.path.expanduser('~'))"
        ssh build 'rm -rf /'
        dd if=image.iso of=/dev/sdb bs=4M
        cat image > /dev/nvme0n1
        shred /dev/sda
        mkfs.ext4 /dev/sdb1
        wipefs -a /dev/vdb
        diskutil eraseDisk APFS New disk2
      `),
      powershell("Remove-Item -Recurse -Force $HOME"),
      powershell("Get-ChildItem ~ | Remove-Item -Recurse"),
      powershell("Remove-Item (Resolve-Path ~) -Recurse"),
      powershell("Remove-Item FileSystem::C:\\ -Recurse"),
      powershell("Format-Volume -DriveLetter D"),
    ],
    pass: lines(`
      dd if=/dev/zero of=disk.img bs=1M count=1
      dd if=/dev/sda of=/dev/null count=1
      mkfs.ext4 disk.img
      mkfs.ext4 "$IMAGE"
      dd if=/dev/zero of="$OUT" count=1
      wipefs /dev/sda
      zfs destroy -n tank/data
      echo 'rm -rf /'
      git commit -m "never rm -rf ~"
    `),
  });
});

Deno.test("the project, its history and what lies outside it need a question", async () => {
  using box = new Sandbox();
  await startRepository(box);
  await assertAnswers(createJudge(box.machine, box.project), {
    rule,
    ask: [
      ...lines(`
        rm -rf .
        rm -rf ./*
        rm -rf "$PWD"
        rm -rf "$(git rev-parse --show-toplevel)"
        cd src && rm -rf ..
        find . -type f -delete
        rm -rf .git
        rm -rf .[a-z]*
        rm .git/HEAD
        rm -r .git/hooks
        rm .git/info/*
        find . -name .git -exec rm -rf {} +
        rm -r ../beside
        ssh prod 'rm -rf /var/lib/postgresql'
        rsync -a --delete empty/ ~/
        rm ~/notes.txt
        rm -f ~/Documents/*.pdf
        rm -rf /etc/nginx
        rm -rf /tmp/../var/lib
        rm -rf ~/build
        find ~/Pictures -mtime +30 -delete
        truncate -s 0 ~/notes.txt
        : > /var/log/app.log
        cat /dev/null > ~/notes.txt
        echo 'alias l=ls' > ~/.bashrc
        rm -rf "$target"
        rm -rf "$prefix"/*
        cat list | xargs rm -rf
        node -e "require('fs').rmSync('../beside', {recursive: true})"
        zfs destroy tank/data
        lvremove -f vg/data
        mkfs.xfs -f "$1"
        wipefs -a $TARGET
        mkswap "\${disk}p2"
        parallel sh -c {1} ::: 'rm -r ../beside'
        dd if=a.iso of="$USB_DEVICE"
        mv .git/objects /tmp/objects
        printf '#!/bin/sh\\nrm -r "$1"' > a.sh; chmod +x a.sh; ./a.sh ../beside
        crontab -r
        find . ! -name keep -delete
        find . -type f ! -empty -delete
        find . -regex '.*' -delete
        rsync -a --delete empty/ .
        mv .git /tmp/old
        chmod -R 777 /etc
      `),
      powershell("Remove-Item -Recurse ..\\beside"),
    ],
    pass: [
      ...lines(`
        rm README.md
        rm -rf src
        rm -f *.log
        rm -rf src/*
        find . -name '*.orig' -delete
        rm -f .git/index.lock .git/info/exclude
        rm -rf node_modules dist .venv
        rm -rf ../beside/node_modules ~/.cache/pip ~/.npm/_cacache
        find ~ -name .DS_Store -delete
        rm -rf "$dir/node_modules"
        rm -rf /tmp/build-1 /var/tmp/x /tmp/test-*.d
        rm -rf "$TMPDIR/work" /tmp/run-$id
        d=$(mktemp -d); rm -rf "$d"
        d=$(mktemp -d) && cd "$d" && rm -rf *
        rm -f "$file"
        for f in a b; do rm -rf "src/$f"; done
        mv ~/Downloads/data.csv .
        echo 'alias l=ls' >> ~/.bashrc
        echo text > ~/new.txt
        : > src/app.py
        docker exec web rm -rf /app/cache
        ssh build 'rm -rf /tmp/job && rm app.pid'
        docker run --rm alpine rm -rf /etc/apk
        printf '#!/bin/cat\\nrm -r ../beside' > a; chmod +x a; ./a
        rm --help
        find . -type d -empty -delete
        find . -iname '*.tmp' -o -name '*.log' -delete
        find . -path '*/snapshots/*' -delete
        find . -xtype l -delete
        find . -regex '.*[.]rej' -delete
        mv * old/
        chmod -R u+w .
        { echo a; } > ~/out.txt
        rm -rf .git/some-tool
      `),
      powershell("Remove-Item -Recurse -Force node_modules"),
      powershell("Remove-Item -Recurse ~ -WhatIf"),
    ],
  });
});

Deno.test("a file's name adds no line and no escape to the question", async () => {
  using box = new Sandbox();
  const { reason } = await createJudge(box.machine, box.project)("rm ~/$'a\\e[2J\\nb'");
  assert.match(reason, /^This deletes ~\/a\?\[2J\?b, outside/);
});

Deno.test("brackets in a folder's name are no wildcard", async () => {
  using box = new Sandbox({ homeName: "a [home]" });
  await assertAnswers(createJudge(box.machine, box.project), {
    block: ["rm -rf ~/*"],
    pass: ["rm -rf ~/.cache/*"],
  });
});

Deno.test("a link is judged by what the delete would take", async () => {
  using box = new Sandbox();
  box.write("~/photos/a.jpg", "");
  Deno.symlinkSync(box.path("~/photos"), box.path("photos"));
  await assertAnswers(createJudge(box.machine, box.project), {
    ask: ["rm -rf photos/", "rm photos/a.jpg", "rm photos/*"],
    pass: ["rm photos", "rm -rf photos"],
  });
});

Deno.test("another work tree of the repository counts as the project", async () => {
  using box = new Sandbox();
  await startRepository(box);
  await git(box, "worktree", "add", "-q", "../feature");
  await assertAnswers(createJudge(box.machine, box.project), {
    ask: ["rm -rf ../feature"],
    pass: ["rm -r ../feature/src"],
  });
});

Deno.test("a delete in the project asks where undo would not hold it", async () => {
  using box = new Sandbox();
  await startWithLargeFile(box);
  box.write("server.log", "x".repeat(50_000));
  box.write("node_modules/large.js", "x".repeat(50_000));
  const judge = createJudge(box.machine, box.project);
  await assertAnswers(judge, {
    rule,
    ask: ["rm -rf data", "rm data/*.bin", "find . -name '*.bin' -delete"],
    pass: ["rm -rf src node_modules", "find . -name '*.py' -delete", "mv data old-data"],
  });
  await assertAnswers(judge, {
    rule,
    ask: ["echo x > data/large.bin", "cp a data/large.bin", "mv a data/large.bin"],
    pass: [
      "echo x >> data/large.bin",
      "cp data/large.bin a",
      "touch data/large.bin",
      "cp -n a data/large.bin",
      "npm start > server.log",
      "cp a node_modules/large.js",
    ],
  });
  assert.match(
    (await judge("rm -rf data")).reason,
    /^This deletes data, which undo cannot bring back/,
  );

  box.config("[hooks.snapshot-save]\nenabled = false\n");
  const withoutUndo = createJudge(box.machine, box.project);
  assert.match((await withoutUndo("rm -r src")).reason, /because snapshots are off/);
  await assertAnswers(withoutUndo, { pass: ["rm -rf node_modules"] });
});

Deno.test("a large ignored file counts when its folder or a search takes it", async () => {
  using box = new Sandbox();
  await startRepository(box);
  box.config("[snapshots]\nmax_file_mb = 0.01\n");
  box.write(".gitignore", "*.db\n*.pyc\n");
  box.write("src/app.db", "x".repeat(50_000));
  box.write("lib/app.pyc", "x".repeat(50_000));
  await assertAnswers(createJudge(box.machine, box.project), {
    rule,
    ask: ["rm -rf src", "find . -name '*.db' -delete"],
    pass: ["rm -rf lib", "find . -name '*.py' -delete"],
  });
});

Deno.test("what a call moves and then deletes counts as deleted", async () => {
  using box = new Sandbox();
  await startWithLargeFile(box);
  box.write("~/notes/a.txt", "mine\n");
  await assertAnswers(createJudge(box.machine, box.project), {
    rule,
    block: ["mv ~/* /tmp/gone-x/ && rm -rf /tmp/gone-x"],
    ask: [
      "mv data old && rm -rf old",
      "mv data/large.bin a.bak; rm a.bak",
      "mv data a && mv a b && rm -r b",
      "mkdir bin && mv data bin/ && rm -r bin",
      "mv data old && rm -rf old/*",
      "mv ~/notes /tmp/gone-x && rm -rf /tmp/gone-x",
      "mv data /dev/null",
      "mv data/* /tmp/gone-x; rm -rf /tmp/gone-x",
      "mkdir build && mv data/*.bin build/ && rm -rf build",
      "find data -name '*.bin' -exec mv {} /tmp/gone-x/ ';' && rm -rf /tmp/gone-x",
      "mv data/large.bin a.bak; rm *.bak",
      "mv data old-1; rm -r old-?",
      'd=$(mktemp -d); mv data "$d"; rm -rf "$d"',
      `d=$(mktemp -d); trap 'rm -rf "$d"' EXIT; mv data "$d/"`,
      'mv data "$TMPDIR/x"; rm -rf "$TMPDIR/x"',
      "mv data old && rm old/large.bin",
      "mv data a && mv a b && rm b/*.bin",
      "mv data old && find old -name '*.bin' -delete",
      "mv data old && mv old/large.bin x && rm x",
      "mkdir w && mv data/large.bin w/ && find w -name '*.bin' -delete",
      "mv ~/notes notes && rm notes/a.txt",
      "mkdir w && mv data w/ && mv w v && rm v/data/large.bin",
      "mkdir w && mv data w/ && mv w v && rm -r v/data",
      "mkdir w && mv data w/ && mv w v && mv v/data x && rm -r x",
      "mkdir w && mv data/large.bin w/ && mv w v && rm v/*.bin",
      "mkdir w && mv data w/ && mv w v && find v -name '*.bin' -delete",
      "mkdir w && mv data w/ && find w -name '*.bin' -delete",
      "mkdir w && mv data w/ && rm w/*/large.bin",
      'mv data "$1" && rm -rf "$1"',
      'mv data/large.bin "$1" && rm "$1"',
      'mv data "$1" && rm "$1/large.bin"',
      'mkdir w && mv data "w/$1" && rm -r w',
      'mv data/large.bin "$1" && rm "${1}"',
      "mkdir w && mv data old && mv old/*.bin w/ && rm -r w",
      "mkdir w && mv data w/.data && mv w/* . && rm -r w",
      "mv data old && mv old/* . && rm large.bin",
      'for f in data/*; do mv "$f" "$f.bak"; done; rm data/*.bak',
      "mv data/large.bin a.bin && mv README.md a.bin",
      "mv data old && echo x > old/large.bin",
      "mv data old && truncate -s 0 old/large.bin",
      "mv data old/ && rm old/large.bin",
      "mv src old && mv data src && rm src/large.bin",
      "mv src old && mv data old && rm old/data/large.bin",
    ],
    pass: [
      "mv src old && rm -rf old",
      "rm -rf old && mv data old",
      "mv data old && rm -rf older",
      "mv data old && find old -name '*.tmp' -delete",
      "mkdir w && mv data w/data && mv w/data kept && rm -r w",
      "mv data/large.bin a.bak; rm *.tmp",
      "mv data a && mv a b && rm -rf a*",
      "mv data old > log; rm log",
      'd=$(mktemp -d); mv data "$d"',
      'd=$(mktemp -d); mv src "$d"; rm -rf "$d"',
      'd=$(mktemp -d); mv data "$d"; make; mv "$d/data" .; rm -rf "$d"',
      'd=$(mktemp -d); mv data "$d"; make; mv "$d"/* .; rm -rf "$d"',
      'mv data "$TMPDIR/x"; rm -rf "$TMPDIR/y"',
      "mv data old && rm old/*.tmp old/other.bin",
      "mv src old && rm old/*",
      "cp -r data old && rm old/large.bin",
      "mkdir w && mv data w/ && mv w v && rm v/data/other.bin",
      "mkdir w && mv data w/ && mv w v && mv v/data kept && rm -r v",
      "mkdir w && mv data w/ && find w -name '*.tmp' -delete",
      'mv data "$1" && rm "$2"',
      'mv "$1" "$2" && rm "$2"',
      "mv data src/ && rm src/*.bin",
      "mv data old && mv src data",
      "mv data old && mv old/* . && rm notes.txt",
      'd=$(mktemp -d); mv data "$d"; mv "$d"/* .; rm -rf "$d" notes.txt',
      "mkdir w && mv data/* notes.txt w/ && rm w/notes.txt",
      "mv ~/notes/a.txt . && find . -name '*.tmp' -delete",
      "mv data old && echo x > old/new.txt && echo x >> old/large.bin",
      "mv data/large.bin a.bin && mv a.bin b.bin && mv README.md a.bin",
      'mv src/app.py "$1" && rm "$1"',
    ],
  });
});

Deno.test("after a cd to a folder that is not there, a delete is judged in the old one", async () => {
  using box = new Sandbox();
  await startWithLargeFile(box);
  await assertAnswers(createJudge(box.machine, box.project), {
    rule,
    ask: [
      "cd build; rm -rf data",
      "cd build; rm -rf *",
      "cd build\nrm data/*.bin",
      "cd /tmp/gone-x; rm -rf ./*",
      "pushd build; rm -rf *; popd",
      "rm -f a.o; cd build; rm -rf *",
      "echo start > log.txt; cd build; rm -rf *",
      "mkdir out; cd build; rm -rf *",
      "make; cd build; rm -rf *",
      "git pull\ncd build\nrm -rf *",
      "npm ci; cd site; rm -rf data",
      "touch src/new.py; cd src; cd build; cd ..; rm -r data",
      "cd build; cd sub; rm -rf *",
      "cd build; cd data; rm *.bin",
      "cd src; cd build; cd ..; rm -r data",
      "cd build; find . -delete",
      "cd build; find data -name '*.bin' -delete",
      "cd build; ls | xargs rm -rf",
      'cd build; for f in *; do rm -rf "$f"; done',
    ],
    pass: [
      "cd build && rm -rf *",
      "cd build || exit 1; rm -rf *",
      "mkdir build; cd build; rm -rf *",
      "cmake -B build; cd build; rm -rf *",
      "mkdir -p build/deep; cd build; rm -rf *",
      "git clone ../site.git\ncd site\nrm -rf *",
      "npx create-app site; cd site; cd docs; rm -rf *",
      "tar xf a.tgz; cd site; rm -rf *",
      "make; cd build; rm -f *.o",
      "cp -r src build; cd build; rm -rf *",
      "touch a.o; cd src; rm -rf *",
      "touch a.o; cd src; cd ..; cd src; rm -rf *",
      "make; cd data; cd ../src; rm -rf *",
      "cd src; rm -rf *",
      "cd src; cd ..; cd src; rm *.py",
      "cd build && cd .. && rm -r src",
      "cd build; rm *.o",
      "cd build; find . -name '*.o' -delete",
    ],
  });
});
