#!/usr/bin/env bash
# Signs the executable $1 if APPLE_CERTIFICATE holds a .p12 in base64, and notarises it if APPLE_ID is set too.
set -euo pipefail
binary=$1

if [ -n "${APPLE_CERTIFICATE:-}" ]; then
  work=$(mktemp -d)
  keychain=$work/signing.keychain-db
  password=$(uuidgen)
  trap 'security delete-keychain "$keychain"; rm -rf "$work"' EXIT
  base64 --decode <<<"$APPLE_CERTIFICATE" >"$work/certificate.p12"
  security create-keychain -p "$password" "$keychain"
  security unlock-keychain -p "$password" "$keychain"
  security import "$work/certificate.p12" -k "$keychain" -P "${APPLE_CERTIFICATE_PASSWORD:-}" -T /usr/bin/codesign
  security set-key-partition-list -S apple-tool:,apple: -s -k "$password" "$keychain" >/dev/null
  security list-keychains -d user -s "$keychain" login.keychain-db
  codesign --force --timestamp --options runtime --entitlements "$(dirname "$0")/entitlements.plist" \
    --keychain "$keychain" --sign "Developer ID Application" "$binary"

  if [ -n "${APPLE_ID:-}" ]; then
    ditto -c -k "$binary" "$work/nxthooks.zip"
    xcrun notarytool submit "$work/nxthooks.zip" --wait --output-format json \
      --apple-id "$APPLE_ID" --team-id "$APPLE_TEAM_ID" --password "$APPLE_APP_PASSWORD" >"$work/verdict.json"
    cat "$work/verdict.json"
    grep -q '"Accepted"' "$work/verdict.json"
  fi
else
  echo "No certificate: $binary keeps the ad hoc signature that Deno gave it"
fi
codesign --verify --strict "$binary"
