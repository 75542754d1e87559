// The calls that are looked for in a program that an interpreter is given as text.

export type CallKind =
  | "run" // a shell text, or a list of words
  | "run-words" // a program, then its arguments
  | "run-argv" // a program, the name that it sees as its own, then its arguments
  | "download"
  | "evaluate" // more code in the same language
  | "change-folder"
  | "delete"
  | "delete-tree"
  | "delete-as-told" // a tree if the arguments say "recursive"
  | "show"
  | "write"
  | "touch"
  | "open" // a path, then a mode
  | "copy"
  | "move";

export interface InlineLanguage {
  /** Each pattern is for the end of a dotted name. */
  readonly calls: Readonly<Partial<Record<CallKind, string>>>;
  /** The same, for methods that work on the path before the dot. */
  readonly methods?: Readonly<Partial<Record<CallKind, string>>>;
  readonly comment: string;
  /** What starts a variable or an expression inside double quotes. */
  readonly interpolation?: RegExp;
  /** Backticks hold a shell command, and a call needs no brackets. */
  readonly isPerlLike?: true;
}

export const INLINE: Readonly<Record<string, InlineLanguage>> = {
  python: {
    comment: "#",
    calls: {
      "run": "(?<!platform\\.)system|popen|Popen|(subprocess|sp)\\.(run|call)|check_call|" +
        "check_output|getoutput|getstatusoutput|pty\\.spawn",
      "run-argv": "os\\.((exec|spawn)[lv]p?e?|posix_spawnp?)",
      "download": "urlopen|(requests|httpx)\\.get",
      "evaluate": "^(exec|eval)",
      "change-folder": "os\\.chdir",
      "delete": "os\\.(remove|unlink|rmdir|removedirs)",
      "delete-tree": "rmtree",
      "show": "fileinput\\.input|linecache\\.getlines?|io\\.FileIO",
      "open": "^open|(io|codecs|builtins)\\.open",
      "write": "os\\.truncate",
      "copy": "shutil\\.copy(2|file|tree)?",
      "move": "shutil\\.move|os\\.(rename|replace)",
    },
    methods: {
      show: "read_text|read_bytes",
      write: "write_text|write_bytes",
      touch: "touch",
      delete: "unlink|rmdir",
      open: "open",
    },
  },
  javascript: {
    comment: "//",
    calls: {
      "run": "execSync|^exec|(child_process|cp)\\.exec",
      "run-words": "spawn(Sync)?|execFile(Sync)?",
      "download": "^fetch|(https?|axios)\\.get",
      "evaluate": "^(eval|Function)|runIn(This|New)Context",
      "change-folder": "(process|Deno)\\.chdir",
      "delete": "unlink(Sync)?",
      "delete-as-told": "rm(dir)?(Sync)?|(Deno|fs)\\.remove(Sync)?",
      "delete-tree": "rimraf(\\.sync|Sync)?",
      "show": "read(Text)?File(Sync)?|createReadStream|Bun\\.file",
      "write": "write(Text)?File(Sync)?|createWriteStream|truncateSync|Bun\\.write",
      "touch": "appendFile(Sync)?",
      "open": "openSync|(fs|promises)\\.open",
      "copy": "(copyFile|cp)(Sync)?",
      "move": "rename(Sync)?",
    },
  },
  perl: {
    comment: "#",
    interpolation: /[$@]/,
    isPerlLike: true,
    calls: {
      "run": "^(system|exec)",
      "delete": "^(unlink|rmdir)",
      "delete-tree": "rmtree|remove_tree",
      "show": "^(read_file|read_text|slurp)",
      "open": "^open",
      "move": "^(rename|move)",
    },
  },
  ruby: {
    comment: "#",
    interpolation: /#\{/,
    isPerlLike: true,
    calls: {
      "run": "^(Kernel\\.)?(system|exec|spawn)|IO\\.popen|Open3\\.\\w+",
      "download": "URI\\.open|HTTP\\.get",
      "evaluate": "^eval",
      "delete": "File\\.(delete|unlink)|FileUtils\\.rm(_f)?",
      "delete-tree": "FileUtils\\.(rm_rf?|rmtree|remove_dir|remove_entry(_secure)?)",
      "show": "(File|IO)\\.(read|binread|readlines|foreach)",
      "write": "(File|IO)\\.(write|binwrite)",
      "open": "^(File\\.)?open|File\\.new",
      "copy": "FileUtils\\.cp(_r)?",
      "move": "FileUtils\\.mv|File\\.rename",
    },
  },
  php: {
    comment: "//",
    interpolation: /\$/,
    isPerlLike: true,
    calls: {
      run: "^(system|exec|shell_exec|passthru|popen)",
      delete: "^(unlink|rmdir)",
      show: "^(file_get_contents|readfile|file|show_source|highlight_file)",
      write: "^file_put_contents",
      open: "^fopen",
      copy: "^copy",
      move: "^rename",
    },
  },
  lua: {
    comment: "--",
    calls: { run: "os\\.execute|io\\.popen", delete: "os\\.remove", open: "io\\.open" },
  },
  Rscript: {
    comment: "#",
    calls: { "run": "^system", "delete-as-told": "^unlink|file\\.remove", "show": "^readLines" },
  },
  osascript: { comment: "--", isPerlLike: true, calls: { run: "^script" } },
  awk: { comment: "#", calls: { run: "^system" } },
};

/** Calls that give their arguments back as a path, in any of the languages. */
export const BUILDS_PATH =
  /(^|\.)(Path|str|join|joinpath|resolve|expanduser|expand_path|absolute|(abs|real|norm)path)$/;
export const GIVES_HOME = /(^|\.)(homedir|home)$|\benv\.(HOME|USERPROFILE)$/;
export const GIVES_CWD = /(^|\.)(getcwd|cwd|pwd)$/;
export const GIVES_TEMPORARY = /(mkdtemp|mkstemp|mktmpdir|makeTempDir|gettempdir|tmpdir)(Sync)?$/;
export const READS_ENVIRONMENT = /(^|\.)(environ|environ\.get|getenv|env\.get|ENV|env)$/;
