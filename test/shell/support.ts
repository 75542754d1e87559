import { dirname } from "pathe";
import { readShell } from "../../src/shell/mod.ts";

const DISK = ["/p/.git/HEAD", "/p/.env", "/p/a.txt", "/p/b.txt", "/p/sub/c.txt", "/p/out/old"];

/** A made-up machine with a project at /p. Nothing on it is ever run. */
export const PLACE = {
  os: "linux",
  home: "/home/a",
  cwd: "/p",
  isFolder: (path) => DISK.some((file) => dirname(file) === path),
  namesIn: (folder) => [
    ...new Set(
      DISK.filter((file) => file.startsWith(`${folder}/`))
        .map((file) => file.slice(folder.length + 1).split("/")[0]),
    ),
  ],
};

export const read = (text) => readShell(text, "bash", PLACE);

/** Each effect in a few words, as in "delete sub/** some". Paths in /p are relative. */
export function effectsOf({ commands }) {
  const short = (path) => path.replace(/^\/p(\/|$)/, "") || ".";
  return commands.flatMap(({ effects }) => effects).map((effect) => {
    const { action, use, target, path, recursive, glob, partial, from } = effect;
    const name = { unknown: `${path.replace(/^\/p\//, "")}?`, temporary: "TEMP" }[target];
    const below = recursive ? `/**${glob ? `/${glob}` : ""}` : "";
    const words = [use ?? action, (name ?? short(path)) + below, partial && "some"];
    return [...words, from && `from ${short(from)}`].filter(Boolean).join(" ");
  }).join(", ");
}

export const linesOf = ({ commands }) =>
  commands.filter(({ program }) => program)
    .map(({ program, args }) => [program, ...args.map(({ text }) => text)].join(" "));
