// What PowerShell and cmd.exe have built in. mod.ts adds the parameters that all cmdlets share.
import type { Rows } from "./row.ts";

const path = (role: string): string => `-Path|-LiteralPath|-PSPath|-FilePath=${role}:given`;
const RECURSE = "-Recurse|--recursive|-r:recursive -Include=glob -Filter=glob";
const CONTENT = "known stores consumes -Value= -NoNewline -AsByteStream";
const WEB = `sends -Uri=host:given -OutFile=write -InFile=send -Method= -Body= -Headers=
  -ContentType= -UserAgent= -TimeoutSec= -UseBasicParsing <host>`;

export const POWERSHELL: Rows = {
  "Remove-Item|rm|del|erase|rd|rmdir|ri": `known ${path("")} ${RECURSE} -rf|-fr>-Recurse,-Force
    @items <delete...>`,
  "Get-Content|cat|type|gc": `known any-flag ${path("")} -TotalCount|-Head|-First= -Tail|-Last=
    -ReadCount= -Delimiter= -Raw -Wait @items <show...>`,
  "Set-Content|sc": `${CONTENT} ${path("write")} <write>`,
  "Add-Content|ac": `${CONTENT} ${path("touch")} <touch>`,
  "Clear-Content|clc": `known ${path("")} @items <write...>`,
  "Out-File Export-Csv": `${CONTENT} ${path("")} -Append:appends -NoClobber -InputObject= -Width=
    -NoTypeInformation @items <write>`,
  "Tee-Object|tee": `known stores ${path("")} -Append:appends -Variable= @items <write>`,
  "Copy-Item|cp|copy|cpi": `known ${path("")} ${RECURSE} -Destination= @copy-item`,
  "Move-Item|mv|move|mi": `known ${path("")} -Destination= @copy-item`,
  "Rename-Item|ren|rni": `known ${path("")} -NewName= @copy-item`,
  "New-Item|ni": `${CONTENT} ${path("")} -Name= -ItemType|-Type= -Target=:unknown @new-item`,
  "mkdir|md": `known ${path("")} -p @items <touch...>`,
  "Get-ChildItem|ls|dir|gci Get-Item|gi": `known any-flag ${path("")} ${RECURSE} -Depth= -File
    -Directory -Name -Attributes= @child-items`,
  "Select-String|sls": `known any-flag searches -Path|-LiteralPath=show -Pattern=:given -Context=
    -Quiet:quiet <text> <show...>`,
  "Import-Csv Format-Hex": `known any-flag ${path("show")} <show>`,
  "Get-FileHash": `known any-flag ${path("load")} -Algorithm= <load>`,
  "Set-Location|cd|chdir|sl": `known ${path("")} @cd`,
  "Push-Location|pushd": `known ${path("")} @pushd`,
  "Pop-Location|popd": "known @popd",
  "Get-Location|pwd|gl": "known @pwd",
  "Join-Path": `known ${path("")} -ChildPath= @join-path`,
  "Resolve-Path|rvpa Convert-Path": `known ${path("")} @realpath`,
  "Get-Command|gcm": "known any-flag -Name= @get-command",
  "Set-Alias|sal New-Alias|nal": "-Name= -Value= -Scope= -Option= -Description= @set-alias",
  "New-TemporaryFile": "@mktemp",
  "Write-Output|echo|write Write-Host": "known any-flag prints @echo",
  "Invoke-Expression|iex": "known consumes -Command= @invoke-expression",
  "Invoke-WebRequest|iwr|curl|wget": WEB,
  "Invoke-RestMethod|irm": WEB,
  "Start-Process|start|saps": "-FilePath= -ArgumentList|-Args= -WorkingDirectory=folder -Verb= " +
    "-Wait -NoNewWindow -WindowStyle= @start-process",
  "Compress-Archive": `recursive ${path("copy")} -DestinationPath=write <copy> <write>`,
  "Expand-Archive": `${path("load")} -DestinationPath=fill <load> <fill>`,
  "Where-Object|where|? Select-Object|select Sort-Object|sort": "known any-flag @filter",
  "Measure-Object|measure Out-Null": "known any-flag consumes",
  [
    `ForEach-Object|foreach|% Test-Path Split-Path Get-Date Get-Process|ps|gps
    Format-Table|ft Format-List|fl Out-String ConvertTo-Json ConvertFrom-Json Start-Sleep|sleep
    Write-Error Write-Warning Group-Object|group Get-Member|gm`
  ]: "known any-flag",
};

export const CMD: Rows = {
  "del|erase": "known is:rm /s|--recursive:recursive /f|--force /q /p /a=? <delete...>",
  "rd|rmdir": "known is:rm /s|--recursive:recursive /q|--force <delete...>",
  "type": "known is:cat <show...>",
  "copy": "known is:cp /y /b /v @copy",
  "move": "known is:mv /y @move",
  "ren|rename": "known @copy-item",
  "md|mkdir": "known @mkdir",
  "cd|chdir": "known /d @cd",
  "echo": "known any-flag prints @echo",
  "dir rem cls ver": "known any-flag",
  "call": "<command>",
};

const SWITCHES = "long-flags ignores-case slash-flags";

/** Programs of Windows, which any shell may start. */
export const WINDOWS_PROGRAMS: Rows = {
  "xcopy": `${SWITCHES} recursive /l:dry @remote-copy`,
  "robocopy": `${SWITCHES} /mir|/purge /move|/mov /l:dry @robocopy`,
  "findstr": `${SWITCHES} known any-flag searches /c=?:given <text> <show...>`,
};

/** .NET methods, as the cmdlets that do the same. `$0` is the first argument. */
export const DOTNET: readonly (readonly [method: RegExp, command: string])[] = [
  [/\bDirectory\.Delete$/i, "Remove-Item -Recurse $0"],
  [/\bFile\.Delete$/i, "Remove-Item $0"],
  [/\bFile\.(ReadAll\w+|ReadLines|OpenRead|OpenText)$/i, "Get-Content $0"],
  [/\bFile\.(WriteAll\w+|Create)$/i, "Set-Content $0 $1"],
  [/\bFile\.AppendAll\w+$/i, "Add-Content $0 $1"],
  [/\bFile\.Copy$/i, "Copy-Item $0 $1"],
  [/\b(File|Directory)\.Move$/i, "Move-Item $0 $1"],
  [/\.Download(String|Data)$/i, "Invoke-WebRequest $0"],
  [/\.DownloadFile$/i, "Invoke-WebRequest $0 -OutFile $1"],
  [/\bScriptBlock\.Create$/i, "Invoke-Expression $0"],
];
