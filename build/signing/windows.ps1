# Signs an executable if WINDOWS_CERTIFICATE holds a .pfx in base64. WINDOWS_TIMESTAMP_URL is its issuer's time server.
param([Parameter(Mandatory)] [string] $Binary)
$ErrorActionPreference = 'Stop'

if (-not $env:WINDOWS_CERTIFICATE) {
    "No certificate: $Binary stays unsigned"
    return
}
if (-not $env:WINDOWS_TIMESTAMP_URL) { throw 'Set WINDOWS_TIMESTAMP_URL, or the signature expires with the certificate' }

$bytes = [Convert]::FromBase64String($env:WINDOWS_CERTIFICATE)
$certificate = [Security.Cryptography.X509Certificates.X509Certificate2]::new($bytes, "$env:WINDOWS_CERTIFICATE_PASSWORD")
$signature = Set-AuthenticodeSignature -LiteralPath $Binary -Certificate $certificate -HashAlgorithm SHA256 `
    -TimestampServer $env:WINDOWS_TIMESTAMP_URL
if ($signature.Status -ne 'Valid') { throw "Cannot sign ${Binary}: $($signature.StatusMessage)" }
