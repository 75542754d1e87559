# The folder's name is the event, and the call is JSON on stdin.
# Exit 0 has no objection, and a line that starts with "CTX:" is context. Exit 2 blocks, with stderr as the reason.
$call = [Console]::In.ReadToEnd() | ConvertFrom-Json
if ($call.tool_name -eq 'Bash' -and $call.tool_input.command -match 'rm -rf /(\s|$)') {
    [Console]::Error.WriteLine('That would delete everything.')
    exit 2
}
