import assert from "node:assert/strict";
import { dirname, join, resolvePath } from "../../src/core/paths.ts";
import { matchRuns } from "../../src/core/runs.ts";
import { toolCall } from "../../src/core/tools.ts";
import { compileRuns, readShell } from "../../src/shell/mod.ts";
import { effectsOf } from "./support.ts";

const place = { os: "windows", home: "C:/Users/ann", cwd: "C:/shop" };
const raw = String.raw;

function assertEffects(dialect, cases) {
  for (const [script, expected] of cases) {
    assert.equal(
      effectsOf(readShell(script, dialect, place)).replaceAll("C:/shop/", ""),
      expected,
      script,
    );
  }
}

Deno.test("Windows paths keep their drive or their server", () => {
  const expected = [
    [raw`\\srv\share\a\..\b`, "//srv/share/b"],
    [raw`\\wsl.localhost\Ubuntu\home\a`, "//wsl.localhost/Ubuntu/home/a"],
    [raw`\\?\C:\x`, "C:/x"],
    [raw`\\?\UNC\srv\share\x`, "//srv/share/x"],
    [raw`d:\..\x`, "D:/x"],
    [raw`\x`, "C:/x"],
    ["c:x", "C:/shop/x"],
    [raw`~\x`, "C:/Users/ann/x"],
  ];
  for (const [written, path] of expected) assert.equal(resolvePath(written, place), path, written);
  assert.equal(resolvePath("../../../b", { ...place, cwd: "//srv/share/a" }), "//srv/share/b");
  assert.equal(dirname(join("//srv/share/a", "b")), "//srv/share/a");
});

Deno.test("Git Bash's spellings mean the same files", () => {
  assertEffects("bash", [
    ["rm /c/shop/a; cd /c/shop/sub && echo x > b", "delete a, write sub/b"],
    [
      raw`rm 'C:\shop\a' "sub\b" //srv/share/c 2>NUL`,
      "delete a, delete sub/b, delete //srv/share/c",
    ],
    ["cmd //c 'del /s a'", "delete a/**"],
  ]);
});

Deno.test("PowerShell's commands feed the same table", () => {
  assertEffects("powershell", [
    [raw`rm private\a.txt; echo x > C:\shop\b 2>$null`, "delete private/a.txt, write b"],
    [raw`remove-item -Rec -Force "$env:USERPROFILE\x", b`, "delete C:/Users/ann/x/**, delete b/**"],
    [raw`Microsoft.PowerShell.Management\Remove-Item @('a', 'b'); rm c -wi`, "delete a, delete b"],
    [
      "$x = 'a', 'b'; foreach ($f in $x) { rm $f }; 'c','d' | rm",
      "delete a, delete b, delete c, delete d",
    ],
    ["ri a -WhatIf; ri b -WhatIf:$false; Remove-Item Env:X", "delete b"],
    [
      "Set-Content -Value x -Path a; 'x' | Out-File b; Add-Content c x",
      "write a, write b, write c",
    ],
    ["$f = '.env'; if (Test-Path $f) { gc $f } else { ni $F }", "shown .env, write .env"],
    [
      raw`Copy-Item a.x -Dest b; ren d\a.x c`,
      "copied a.x, write b from a.x, delete d/a.x, write d/c from d/a.x",
    ],
    ["gci d -r -Filter *.log | rm; gci e | % { rm $_.FullName }", "delete d/**/*.log, delete e/**"],
    [raw`cd sub; sls KEY .env; [IO.File]::Delete("a")`, "shown sub/.env, delete sub/a"],
    [raw`rm -r $env:TEMP\x, $other; cmd /c rd /s /q b`, "delete TEMP/**, delete ?/**, delete b/**"],
    ["git commit -m 'rm a' # rm b\n@'\nrm c\n'@ | Set-Content d", "write d"],
    [`pwsh -enc ${btoa("r\0m\0 \0a\0")}`, "delete a"],
  ]);
});

Deno.test("rules hold in PowerShell", () => {
  const cases = [
    ["git push --force", raw`& "C:\Program Files\Git\Git.exe" push -f`],
    ["git push --force", 'echo "a; git push -f'],
    ["rm -rf", "Remove-Item x -Recurse -Force"],
    ["Remove-Item -Recurse", "del -r x"],
    ["iwr | iex", "iex (Invoke-WebRequest u).Content"],
    ["curl | iex", "iex (New-Object Net.WebClient).DownloadString('u')"],
  ];
  for (const [pattern, script] of cases) {
    assert(
      matchRuns([compileRuns(pattern)], readShell(script, "powershell", place).commands),
      script,
    );
  }
});

Deno.test("a shell tool's language comes from its table, its name or the machine", () => {
  const Bash = { as: "Bash" };
  const tools = { Bash, PowerShell: Bash, shell: Bash, bash2: { ...Bash, dialect: "native" } };
  const dialects = (os) =>
    Object.keys(tools).map((name) =>
      toolCall(name, {}, { tools, place: { ...place, os } }).uses[0].shell.dialect
    );
  assert.deepEqual(dialects("windows"), ["bash", "powershell", "powershell", "powershell"]);
  assert.deepEqual(dialects("linux"), ["bash", "powershell", "bash", "bash"]);
});

Deno.test("PowerShell knows long paths, and the programs of Windows", () => {
  assertEffects("powershell", [
    [raw`rm \\?\C:\shop\a`, "delete a"],
    [raw`rm \\?\UNC\srv\share\a`, "delete //srv/share/a"],
    [raw`rm \\?\C:\shop\*.txt`, "delete *.txt"],
    [raw`findstr /i KEY private\a`, "shown private/a"],
    ["robocopy a b /MIR", "copied a/**, write b/** from a, delete b/** some"],
  ]);
});
