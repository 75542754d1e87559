// Command lines for real bash, and the scratch tree that they run on. Every path in them is
// relative and has no `..`, and every variable is set, so nothing can reach outside the tree.
import * as fc from "fast-check";
import { quoteForShell } from "../../src/core/quote.ts";
import { listDirectory, namesIn, remove } from "../../src/system/files.ts";

const FILES = ["a.txt", "b.txt", "my file", ".env", "d/a.txt", "d/c.log", "d/e/f.txt", "g/h"];

export function plantTree(root) {
  remove(root);
  for (const file of FILES) {
    Deno.mkdirSync(`${root}/${file}`.replace(/\/[^/]*$/, ""), { recursive: true });
    Deno.writeTextFileSync(`${root}/${file}`, `two ${file}\none\none\n`);
  }
}

/** Each path's mode and content. */
export function pictureOf(folder, picture = new Map()) {
  for (const { name, isDirectory } of listDirectory(folder)) {
    const path = `${folder}/${name}`;
    const { mode, isFile } = Deno.lstatSync(path);
    picture.set(path, `${mode} ${isFile ? Deno.readFileSync(path) : ""}`);
    if (isDirectory) pictureOf(path, picture);
  }
  return picture;
}

export const placeAt = (root) => ({
  os: "linux",
  home: root,
  cwd: root,
  namesIn,
  isFolder: (path) => FILES.some((file) => `${root}/${file}`.startsWith(`${path}/`)),
});

export const environmentAt = (root) => ({ HOME: root, PATH: "/usr/bin:/bin", LC_ALL: "C" });

/** In a template, each `@` is a path. */
export const CHANGES = `
  rm @ @|rm -rf @|rm --recursive -f -- @|rmdir @|unlink @|shred -n 1 -u @|shred -n 1 -s 9 @
  cp @ @|cp -r @ @|cp -a @ @ @|cp -t @ @|cp -rT @ @|cp -R d/. @|cp --target-directory=g @
  mv @ @|mv -f @ @ @|mv -T @ @|mv -t @ @|mkdir @|mkdir -p @/x/y|touch @ @|truncate -s 2 @
  chmod 700 @|chmod -R go-r @|chmod +x @|chmod -w @|echo x > @|echo x >> @|: >@|> @|ls x 2> @
  echo x &> @|{ echo x; } > @|exec 3<> @|cat @ > @|cat > @ <<< x|printf x PIPE tee @ @
  echo x PIPE tee -a @|dd if=a.txt of=new status=none|sed -i s/one/1/ @|sed -i.bak -e 1d @ @
  sed -ni 1p @|sed --in-place=~ -E 's/(o)/x/g' @|sed -n 'w new' @|sort -o @ @|sort @ --output=new
  uniq @ @|gzip @|gzip -k @|gzip -c @ > @|gzip b.txt && gunzip b.txt.gz|tar cf @ @|tar -czf @ -C d e
  tar -cf new --remove-files @|find @ -name '*.txt' -delete|find @ -type f -exec rm {} +
  find @ -name c.log -o -name 'a*' -delete|find d -fprint @|find @ -type f PIPE xargs rm -f
  echo a.txt d/c.log PIPE xargs rm|echo b.txt PIPE xargs -I{} mv {} {}.old|ln -s @ @|install @ @
  awk '{ print > "new" }' @|perl -pi -e s/one/1/ @|split -l 1 @|iconv -f utf8 -t utf16 -o @ @`;

export const READS = `
  cat @ @|cat < @|head -n 1 @|tail -c 3 @|grep -i one @ @|grep -rn -e one @|grep -c -f @ @|wc -l @
  sed -n 1p @|awk -F, '{ print $1 }' @|sort -k 1 @|cut -d ' ' -f 1 @|diff @ @|diff -r d @|cmp @ @
  od -c @|base64 @|sha256sum @|nl @|paste @ @|tac @|tr a b < @|ls -l @|stat @|test -f @|du @
  echo "$(< a.txt)"|find @ -name '*.txt' -exec cat {} +|while read l; do :; done < @|tar cf - @`;

const templatesIn = (text) =>
  text.trim().split(/\s*[|\n]\s*/).map((template) => template.replaceAll("PIPE", "|"));

const name = fc.constantFrom(
  ...FILES,
  "a.txt",
  "b.txt",
  "d",
  "g",
  "d/e",
  "g/",
  "new",
  "new/",
  "d/new",
);
const path = fc.oneof(
  { weight: 4, arbitrary: name.map(quoteForShell) },
  name.map((text) => `"${text}"`),
  name.map((text) => text.replace(/[ .a]/g, "\\$&")),
  name.map((text) => `"$PWD"/${quoteForShell(text)}`),
  name.map((text) => `~/${quoteForShell(text)}`),
  name.map((text) => `"$(echo ${quoteForShell(text)})"`),
  fc.constantFrom("./*.txt", "d/*", "[ab].txt", "*/a.txt", "{a,b}.txt", "$'a\\x2etxt'"),
  fc.constantFrom("$v", '"${v%.txt}.new"', "$two", '"$two"', '"${list[@]}"', "d/${v}"),
);

const WRAPPERS = [
  (line) => line,
  (line) => line,
  (line) => `( ${line} )`,
  (line) => `cd d && ${line}`,
  (line) => `(cd g; ${line})`,
  (line) => `cd missing; ${line}`,
  (line) => `cd missing || ${line}`,
  (line) => `if [ -f a.txt ]; then ${line}; else v=b.txt; fi`,
  (line) => `test -f new && v=.env; ${line}`,
  (line) => `for v in a.txt b.txt; do ${line}; done`,
  (line) => `for v in *.txt; do ${line}; done`,
  (line) => `f() { local v=$1; ${line}; }; f b.txt`,
  (line) => `echo "$( ${line} )"`,
  (line) => `eval ${quoteForShell(line)}`,
  (line) => `bash -c ${quoteForShell(line)}`,
  (line) => `env -C d timeout 9 nice -n 1 bash -ec ${quoteForShell(line)}`,
  (line) => `echo ${quoteForShell(line)} | bash`,
  (line) =>
    /^[a-z]/.test(line) && !/^(while|exec)/.test(line) ? `command env LANG=C ${line}` : line,
];

/** Scripts of one or two commands from the templates, in any wrapper and any quoting. */
export function scriptsFrom(...texts) {
  const command = fc.tuple(
    fc.constantFrom(...texts.flatMap(templatesIn)),
    fc.array(path, { minLength: 3, maxLength: 3 }),
    fc.constantFrom(...WRAPPERS),
  ).map(([template, paths, wrap]) => {
    const rest = [...paths];
    return wrap(template.replaceAll("@", () => rest.pop()));
  });
  const start = "export v=a.txt two='a.txt b.txt'; list=(b.txt 'my file')";
  return fc.array(command, { minLength: 1, maxLength: 2 }).map((lines) =>
    [start, ...lines].join("\n")
  );
}

/** Whether a file of the facts stands for this path. */
export function covers({ path: named, recursive, glob }, path) {
  if (named === path) return true;
  if (!recursive || !path.startsWith(`${named}/`)) return false;
  const pattern = new RegExp(`/${glob?.replaceAll(".", "\\.").replaceAll("*", "[^/]*")}(/|$)`);
  return !glob || pattern.test(path.slice(named.length));
}
