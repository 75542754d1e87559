# Downloads nxthooks for this machine, checks it, and renames it into place. It wires no agent: `nxthooks install` does.
#   NXTHOOKS_RELEASE_URL   the folder that holds the release's files
#   NXTHOOKS_BIN_DIR       where the commands go (default: ~\.local\bin)

# In a block of its own, so that `irm | iex` leaves the caller's session as it was.
& {
    $ErrorActionPreference = 'Stop'

    # A release's copy of this script has its own address here.
    $url = ''
    if ($env:NXTHOOKS_RELEASE_URL) { $url = $env:NXTHOOKS_RELEASE_URL.TrimEnd('/') }
    if ($url -notmatch '^(https://|http://127\.0\.0\.1:)') {
        throw 'Set NXTHOOKS_RELEASE_URL to the https:// address of the release files'
    }

    # A 32-bit shell has the real processor in the first variable.
    $processor = if ($env:PROCESSOR_ARCHITEW6432) { $env:PROCESSOR_ARCHITEW6432 } else { $env:PROCESSOR_ARCHITECTURE }
    $archive = switch ($processor) {
        'AMD64' { 'nxthooks-x86_64-pc-windows-msvc.zip' }
        'ARM64' { 'nxthooks-aarch64-pc-windows-msvc.zip' }
        default { throw "There is no Windows build for the processor '$processor'. On Linux and macOS, use install.sh" }
    }

    $folder = if ($env:NXTHOOKS_BIN_DIR) { $env:NXTHOOKS_BIN_DIR } else { Join-Path $env:USERPROFILE '.local\bin' }
    $folder = $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($folder)
    # Staged beside its destination, so that the last step is a rename.
    $stage = [IO.Directory]::CreateDirectory((Join-Path $folder ".nxthooks.$([Guid]::NewGuid())")).FullName
    try {
        $zip = Join-Path $stage $archive
        $sums = Join-Path $stage 'SHA256SUMS'
        $client = New-Object Net.WebClient
        $client.DownloadFile("$url/SHA256SUMS", $sums)
        $line = Get-Content -LiteralPath $sums | Where-Object { $_.EndsWith("  $archive") }
        if (-not $line) { throw "This release has no $archive" }
        $client.DownloadFile("$url/$archive", $zip)
        if ((Get-FileHash -LiteralPath $zip -Algorithm SHA256).Hash -ne $line.Split(' ')[0]) {
            throw "$archive does not match its checksum; nothing was changed"
        }
        Add-Type -AssemblyName System.IO.Compression.FileSystem
        [IO.Compression.ZipFile]::ExtractToDirectory($zip, $stage)
        $version = & (Join-Path $stage 'nxthooks.exe') --version
        if ($LASTEXITCODE -ne 0) { throw 'The download does not run here; nothing was changed' }

        foreach ($name in 'nxthooks.exe', 'nxtlint.cmd', 'nxthooks-pack.cmd') {
            $path = Join-Path $folder $name
            # A program that is running can be renamed, but not replaced.
            $old = Join-Path $stage "$name.old"
            if ([IO.File]::Exists($path)) { [IO.File]::Move($path, $old) }
            try {
                [IO.File]::Move((Join-Path $stage $name), $path)
            } catch {
                if ([IO.File]::Exists($old)) { [IO.File]::Move($old, $path) }
                throw
            }
        }
    } finally {
        # An old program that was still running at an earlier upgrade goes now.
        Get-ChildItem -LiteralPath $folder -Force -Directory |
            Where-Object { $_.FullName -eq $stage -or ($_.Name -like '.nxthooks.*' -and $_.CreationTime -lt (Get-Date).AddDays(-1)) } |
            ForEach-Object { Remove-Item -LiteralPath $_.FullName -Recurse -Force -ErrorAction SilentlyContinue }
    }

    "nxthooks $version is in $folder"
    if ($env:PATH.Split([IO.Path]::PathSeparator) -notcontains $folder) { "Add $folder to your PATH." }
    'To wire your agents, or to bring them to this version, run: nxthooks install'
}
