import assert from "node:assert/strict";
import * as fc from "fast-check";
import { write } from "../../support/sandbox.ts";
import { posixTest, Workshop } from "./support.ts";

for (const indexed of [false, true]) {
  posixTest(
    `undo brings back exact bytes, modes and links after shell commands (indexed: ${indexed})`,
    async () => {
      using box = new Workshop();
      if (indexed) box.fill();
      box.write("src/big.bin", crypto.getRandomValues(new Uint8Array(65_530)));
      box.write("src/full-block.bin", new Uint8Array(65_524).fill(255));
      for (const name of ["a b\n'c\".txt", ":magic", "-rf", "__proto__", "é*[x]", "back\\slash"]) {
        box.write(`src/${name}`, name);
      }
      box.write("\ufeffmarked", "1");
      box.sh(
        `ln -s \ufeffmarked src/marked; mkdir -m 700 src/keys
        printf 'a\\r\\n\\377' > src/keys/id; chmod 600 src/keys/id; : > src/empty
      echo run > src/run.sh; chmod 750 src/run.sh; ln -s keys/id src/link
      ln -s nowhere src/dangling; echo 1 > top`,
      );
      const before = box.tree();
      await box.agentRuns(
        "rm -r src *marked; echo 2 >> top; mkdir -p new/deep; echo n > new/deep/file; chmod +x top",
      );
      const after = box.tree();
      const { id, left } = await box.undo();
      assert.deepEqual([box.tree(), left], [before, {}]);
      await box.undo({ id });
      assert.deepEqual(box.read("new/deep/file"), "n\n");
      assert.deepEqual(box.tree(), after);
      box.sh(`git --git-dir='${box.store().folder}/git' fsck --strict`);
    },
  );

  posixTest(
    `files, folders and links that swap places are swapped back (indexed: ${indexed})`,
    async () => {
      using box = new Workshop();
      if (indexed) box.fill();
      box.sh(
        `mkdir dir linked ~/elsewhere; echo 1 > dir/x; echo 2 > file; echo 3 > linked/y
        echo 4 > ~/elsewhere/y`,
      );
      const before = box.tree();
      await box.agentRuns(
        `rm -r dir file linked; echo f > dir; mkdir -p file/sub; echo z > file/sub/z
        ln -s ~/elsewhere linked`,
      );
      await box.undo();
      assert.deepEqual(box.tree(), before);
      assert.equal(box.read("~/elsewhere/y"), "4\n");
    },
  );
}

posixTest(
  "each undo goes one changing call further back, and an undone undo counts for nothing",
  async () => {
    using box = new Workshop();
    for (const version of ["1", "2", "3"]) {
      await box.agentWrites("a", version, { ids: false });
      await box.agentRunsScript(":");
    }
    await box.undo({ id: (await box.undo()).id });
    assert.equal(box.read("a"), "3");
    for (const expected of ["2", "1", undefined]) {
      await box.undo();
      assert.equal(box.read("a"), expected);
    }
    assert.equal(await box.undo(), undefined);
  },
);

posixTest("naming a file steps back through its versions and leaves the others", async () => {
  using box = new Workshop();
  for (const version of [1, 2, 3]) await box.agentRuns(`echo ${version} | tee a > b`);
  for (const expected of ["2\n", "1\n", undefined]) {
    await box.undo({ paths: ["a"] });
    assert.deepEqual([box.read("a"), box.read("b")], [expected, "3\n"]);
  }
  assert.equal(await box.undo({ paths: ["a"] }), undefined);
});

posixTest(
  "edits to ignored files, files outside and through links are undone, reported ends or not",
  async () => {
    using box = new Workshop();
    box.sh(
      `echo .env > .gitignore; echo secret > .env; echo rc > ~/.rc; echo real > ~/real
      ln -s ~/real link`,
    );
    for (const path of [".env", "~/.rc", "link"]) {
      const original = box.read(path);
      await box.agentWrites(path, "first");
      await box.begin(write(box.path(path)));
      box.write(path, "second");
      for (const expected of ["first", original]) {
        await box.undo();
        assert.equal(box.read(path), expected);
      }
    }
    assert.ok(Deno.lstatSync(box.path("link")).isSymlink);
  },
);

posixTest("restoring first stores an ignored or oversized file that it overwrites", async () => {
  using box = new Workshop();
  box.settings.max_file_mb = 0.001;
  box.sh("echo .env > .gitignore; echo 1 > .env");
  await box.agentRuns("rm .env");
  box.write(".env", "x".repeat(5000));
  const { id } = await box.undo({ paths: [".env"] });
  assert.equal(box.read(".env"), "1\n");
  await box.undo({ id });
  assert.equal(box.read(".env"), "x".repeat(5000));
});

posixTest("a file that the snapshot could not see is never deleted", async () => {
  using box = new Workshop();
  box.settings.max_file_mb = 0.001;
  box.sh(`git init -q; echo 'data/' > .gitignore; echo local > .git/info/exclude; mkdir data cache
    echo '*' > cache/.gitignore; touch data/a cache/b local; head -c 5000 /dev/zero > big`);
  await box.agentRuns(
    "rm .gitignore cache/.gitignore; : > .git/info/exclude; truncate -s 1 big; touch added",
  );
  const [{ id }] = await box.listed();
  const { plan } = await box.plan({ id, paths: [""] });
  assert.deepEqual(plan.restores.filter(({ to }) => !to).map(({ key }) => key), ["added"]);
  assert.match((await box.undo()).left.big, /not stored/);
  assert.equal(box.sh("ls big cache/b data/a local cache/.gitignore | wc -l").trim(), "5");
  assert.ok(!box.exists("added"));
});

posixTest(
  "newly ignoring a file is not deleting it, and a tool's self-ignoring cache stays whole",
  async () => {
    using box = new Workshop();
    box.write("log", "1");
    await box.agentRunsScript(
      "echo log > .gitignore; c=.cache; mkdir $c; echo '*' > $c/.gitignore; touch $c/x",
    );
    assert.deepEqual((await box.listed())[0].changed, [".gitignore"]);
  },
);

posixTest(
  "nothing is written through a link or over a folder that someone put in the way",
  async () => {
    using box = new Workshop();
    box.sh("mkdir dir ~/elsewhere; echo 1 > dir/a; echo 2 > file");
    await box.agentRuns("rm -r dir file");
    box.sh("ln -s ~/elsewhere dir; mkdir file; echo mine > file/x");
    assert.deepEqual(Object.keys((await box.undo()).left), ["dir/a", "file"]);
    assert.deepEqual([box.exists("~/elsewhere/a"), box.read("file/x")], [false, "mine\n"]);
  },
);

posixTest("a move is reversed, but a file moved in from out of sight is not deleted", async () => {
  using box = new Workshop();
  box.sh("echo data/ > .gitignore; mkdir data; echo only > data/copy; echo 1 > a");
  if (!Deno.lstatSync(box.path("a")).birthtime?.getTime()) return;
  box.clockAhead = 1000;
  await box.agentRunsScript("mv a b; mv data/copy seen");
  assert.deepEqual((await box.undo()).left, {
    seen: "it may be the only copy of a file that was moved here, which cannot come back",
  });
  assert.equal(box.sh("ls; cat seen"), "a\ndata\nseen\nonly\n");
});

posixTest("undoing the move of a folder leaves no empty one behind", async () => {
  using box = new Workshop();
  box.write("old/deep/a", "1");
  const before = box.tree();
  await box.agentRuns("mv old new");
  await box.undo();
  assert.deepEqual(box.tree(), before);
});

posixTest(
  "what rm -r, mv or git clean -x takes from out of git's sight comes back too",
  async () => {
    using box = new Workshop();
    box.fill("app/bulk");
    box.sh(
      `git init -q; printf '.env\\nkeys/\\n' > .gitignore
      mkdir -pm 700 app/keys/old ~/notes; chmod 700 app/keys
    echo 1 | tee .env app/.env app/keys/id app/keys/old/id > ~/notes/a; git add .`,
    );
    const look = () => [box.tree(box.path("app")), box.read(".env"), box.tree(box.path("~/notes"))];
    const before = look();
    const commands = [
      "rm -r app",
      "rm -r app/keys/old ~/notes",
      "mv app/keys ~/moved",
      "git clean -qfdx",
      "rm -rf * .e*",
      "cd app; rm -r k?ys/*",
      "echo 2 > a; mv a ~/notes",
    ];
    for (const command of commands) {
      await box.agentRuns(command);
      assert.deepEqual((await box.undo()).left, {}, command);
      assert.deepEqual(look(), before, command);
    }
  },
);

posixTest(
  "an ignored file that a command might have deleted, and did not, is left as it is",
  async () => {
    using box = new Workshop();
    box.fill("node_modules");
    box.sh("git init -q; echo log > .gitignore; echo 1 > log");
    if (!Deno.lstatSync(box.path("log")).birthtime?.getTime()) return;
    box.clockAhead = 1000;
    await box.agentRuns(
      "git clean -fqx -e log -e node_modules -e .gitignore; echo 2 > $(ls | grep og)",
    );
    assert.equal(await box.undo(), undefined);
  },
);

posixTest("the loss of a file whose name is not UTF-8 is told", async () => {
  using box = new Workshop();
  box.sh("echo 1 > \"$(printf 'a\\377')\"");
  await box.agentRuns("find . -type f -delete");
  assert.match((await box.undo()).left["a\ufffd"], /not UTF-8/);
}, { ignore: Deno.build.os !== "linux" });

posixTest(
  "a deleted folder that was not stored is named, and undo does not slip past its call",
  async () => {
    using box = new Workshop();
    box.fill("node_modules");
    box.sh("git init -q; git init -q inner; echo 1 > inner/a");
    await box.agentWrites("wanted", "1");
    await box.agentRuns("rm -rf node_modules .git inner");
    assert.deepEqual(Object.keys((await box.undo()).left), [".git", "inner/.git", "node_modules"]);
    assert.equal(box.sh("ls -A . inner | xargs"), ".: inner wanted inner: a\n");
  },
);

posixTest("a stale lock that an agent took out of the repository is not put back", async () => {
  using box = new Workshop();
  box.sh("git init -q; touch .git/index.lock");
  await box.agentRuns("rm -f .git/index.lock");
  assert.equal(await box.undo(), undefined);
});

posixTest("an empty folder older than the snapshot stays", async () => {
  using box = new Workshop();
  box.sh("mkdir out");
  await box.agentWrites("out/a", "1");
  await box.undo();
  assert.equal(box.sh("find out"), "out\n");
});

posixTest(
  "a change after the preview stops the undo, and lost content is named",
  async () => {
    using box = new Workshop();
    box.sh("echo 1 > a; echo 2 > b");
    await box.agentRuns("rm a; echo 3 > b; touch c");
    const { plan, apply } = await box.plan();
    box.write("b", "typed just now");
    const before = box.tree();
    await assert.rejects(apply(), /b has changed since the preview/);
    const { blob } = plan.restores[0].to;
    Deno.removeSync(`${box.store().folder}/git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`);
    assert.deepEqual(box.tree(), before);
    assert.match((await box.undo()).left.a, /no longer in the store/);
  },
);

posixTest("any run of changes is undone step by step, and all of it can be redone", async () => {
  const path = fc.constantFrom("a", "b", "d", "d/a", "d/e", "d/e/f");
  const clear = (to) =>
    `for p in d d/e; do case ${to} in $p/*) [ -d $p -a ! -L $p ] || { rm -f $p; mkdir $p
    };; esac; done; rm -rf ${to}`;
  const action = fc.oneof(
    fc.tuple(path, fc.nat(3)).map(([to, text]) => `${clear(to)}; echo ${text} > ${to}`),
    fc.tuple(path, path).map(([to, target]) => `${clear(to)}; ln -s ${target} ${to}`),
    path.map(clear),
    fc.constantFrom(600, 755).map((mode) => `find . -type f -name a -exec chmod ${mode} {} +`),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(action, { minLength: 3, maxLength: 6 }), async (commands) => {
      using box = new Workshop();
      const look = () =>
        box.sh(
          `find . ! -type d -exec ls -ld {} + | awk '{ print $1, $9, $11 }' | sort
          grep -r . . | sort`,
        );
      const states = [look()];
      for (const command of commands) {
        await box.agentRuns(command);
        if (look() !== states.at(-1)) states.push(look());
      }
      const undos = [];
      for (const expected of states.slice(0, -1).reverse()) {
        undos.push(await box.undo());
        assert.equal(look(), expected);
      }
      if (undos.length > 0) await box.undo({ id: undos[0].id });
      assert.equal(look(), states.at(-1));
    }),
    { seed: 4, numRuns: 6 },
  );
});
