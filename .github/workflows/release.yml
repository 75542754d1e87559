name: Release

on:
  push:
    tags: ["v*"]
  # A rehearsal: everything is built and run, and nothing is published.
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, os: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-gnu, os: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, os: macos-15-intel }
          - { target: aarch64-apple-darwin, os: macos-15 }
          - { target: x86_64-pc-windows-msvc, os: windows-2025, suffix: .exe }
          - { target: aarch64-pc-windows-msvc, os: windows-11-arm, suffix: .exe }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      TARGET: ${{ matrix.target }}
      NXTHOOKS_BINARY: ${{ github.workspace }}/dist/${{ matrix.target }}/nxthooks${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false }
      - uses: ./.github/actions/setup
      - run: deno install --frozen
      - run: deno task compile --target "$TARGET"
      - name: Sign, if there is a certificate
        if: runner.os == 'macOS'
        run: build/signing/macos.sh "$NXTHOOKS_BINARY"
        env:
          APPLE_CERTIFICATE: ${{ secrets.APPLE_CERTIFICATE }}
          APPLE_CERTIFICATE_PASSWORD: ${{ secrets.APPLE_CERTIFICATE_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
          APPLE_APP_PASSWORD: ${{ secrets.APPLE_APP_PASSWORD }}
      - name: Sign, if there is a certificate
        if: runner.os == 'Windows'
        shell: pwsh
        run: build/signing/windows.ps1 $env:NXTHOOKS_BINARY
        env:
          WINDOWS_CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          WINDOWS_CERTIFICATE_PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
          WINDOWS_TIMESTAMP_URL: ${{ vars.WINDOWS_TIMESTAMP_URL }}
      - name: Run the binary end to end
        run: deno test -A --no-check test/release/binary_test.ts
      - name: Time the binary beside an empty compiled script
        run: |
          set -o pipefail
          deno task bench --executable "$NXTHOOKS_BINARY" --rounds 15 | tee -a "$GITHUB_STEP_SUMMARY"
      - run: deno run -A build/archive.ts --target "$TARGET"
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: ${{ matrix.target }}
          path: dist/release
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: [ci, build]
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: write
      id-token: write
      attestations: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false }
      - uses: ./.github/actions/setup
      - name: The tag names this version
        run: test "$GITHUB_REF_NAME" = "v$(deno task --quiet nxthooks --version)"
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with: { path: dist/release, merge-multiple: true }
      - name: Checksums, install scripts, package manifests and the npm package
        run: |
          home=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY
          deno run -A build/release.ts --homepage "$home" --url "$home/releases/download/$GITHUB_REF_NAME"
          npm pkg set repository.type=git "repository.url=git+$home.git"
          npm pack --pack-destination dist/release
      - uses: actions/attest@f7c74d28b9d84cb8768d0b8ca14a4bac6ef463e6 # v4.2.0
        with: { subject-path: dist/release/* }
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/release/*
        env:
          GH_TOKEN: ${{ github.token }}
      - name: Publish to npm, if there is a token
        run: |
          [ -n "$NPM_TOKEN" ] || exit 0
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          npm publish --provenance --access public ./dist/release/*.tgz
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
