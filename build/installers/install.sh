#!/bin/sh
# Downloads nxthooks for this machine, checks it, and renames it into place. It wires no agent: `nxthooks install` does.
#   NXTHOOKS_RELEASE_URL   the folder that holds the release's files
#   NXTHOOKS_BIN_DIR       where the commands go (default: $XDG_BIN_HOME, else ~/.local/bin)
set -eu

# A release's copy of this script has its own address here.
release_url=''

fail() {
  printf 'install.sh: %s\n' "$1" >&2
  exit 1
}

has() {
  command -v "$1" >/dev/null 2>&1
}

find_target() {
  case $(uname -m) in
    x86_64 | amd64) processor=x86_64 ;;
    aarch64 | arm64) processor=aarch64 ;;
    *) fail "there is no build for $(uname -m) processors" ;;
  esac
  case $(uname -s) in
    Linux)
      if ldd --version 2>&1 | grep -q musl; then
        fail "nxthooks needs glibc, and this system has musl (as Alpine does)"
      fi
      target=$processor-unknown-linux-gnu
      ;;
    Darwin)
      # A shell under Rosetta says x86_64.
      if [ "$(sysctl -n hw.optional.arm64 2>/dev/null)" = 1 ]; then processor=aarch64; fi
      target=$processor-apple-darwin
      ;;
    MINGW* | MSYS* | CYGWIN*) fail "on Windows, use install.ps1" ;;
    *) fail "there is no build for $(uname -s)" ;;
  esac
}

download() {
  if has curl; then
    curl --fail --silent --show-error --location --proto-redir =https --output "$stage/$1" "$url/$1"
  elif has wget; then
    wget -q -O "$stage/$1" "$url/$1"
  else
    fail "curl or wget is needed"
  fi || fail "cannot download $url/$1"
}

checksum() {
  if has sha256sum; then sha256sum; else shasum -a 256; fi <"$1" | cut -d ' ' -f 1
}

main() {
  url=${NXTHOOKS_RELEASE_URL:-$release_url}
  url=${url%/}
  case $url in
    https://* | http://127.0.0.1:*) ;;
    *) fail "set NXTHOOKS_RELEASE_URL to the https:// address of a release's files" ;;
  esac
  has sha256sum || has shasum || fail "sha256sum or shasum is needed"
  find_target
  archive=nxthooks-$target.tar.gz
  folder=${NXTHOOKS_BIN_DIR:-${XDG_BIN_HOME:-$HOME/.local/bin}}

  # Staged beside its destination, so that the last step is a rename.
  { mkdir -p "$folder" && stage=$(mktemp -d "$folder/.nxthooks.XXXXXX"); } || fail "cannot write in $folder"
  trap 'rm -rf "$stage"' EXIT
  trap 'exit 1' HUP INT TERM

  download SHA256SUMS
  expected=$(awk -v name="$archive" '$2 == name { print $1 }' "$stage/SHA256SUMS")
  [ -n "$expected" ] || fail "this release has no $archive"
  download "$archive"
  [ "$(checksum "$stage/$archive")" = "$expected" ] || fail "$archive does not match its checksum; nothing was changed"
  tar -xzof "$stage/$archive" -C "$stage" || fail "cannot unpack $archive"
  version=$("$stage/nxthooks" --version </dev/null) || fail "the download does not run here; nothing was changed"

  for name in nxthooks nxtlint nxthooks-pack; do
    [ ! -d "$folder/$name" ] || fail "$folder/$name is a folder"
    mv -f "$stage/$name" "$folder/$name"
  done
  printf 'nxthooks %s is in %s\n' "$version" "$folder"
  case :$PATH: in
    *:"$folder":*) ;;
    *) printf 'Add %s to your PATH.\n' "$folder" ;;
  esac
  echo 'To wire your agents, or to bring them to this version, run: nxthooks install'
}

# Nothing runs until the whole script has arrived.
main
