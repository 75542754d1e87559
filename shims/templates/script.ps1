# The folder's name is the event, and the call is JSON on stdin.
# Exit 0 has no objection, and a line that starts with "CTX:" is context.
# Exit 2 blocks, with stderr as the reason.
$call = [Console]::In.ReadToEnd() | ConvertFrom-Json
# `commands` has each program that a shell call would run, and `files` what any call touches.
if ($call.commands | Where-Object { $_.program -eq 'rm' -and $_.args -contains '/' }) {
    [Console]::Error.WriteLine('That would delete everything.')
    exit 2
}
