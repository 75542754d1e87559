name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false }
      # On Linux, some tests mount files in a namespace of their own.
      - uses: ./.github/actions/setup
        with: { tools: "${{ runner.os == 'Linux' }}" }
      # First, since it is the test that runs our entries in this system's own shells.
      - run: deno task build && deno test -A --no-check test/install/this_system_test.ts
        shell: bash
      - if: runner.os == 'macOS'
        run: plutil -lint build/signing/entitlements.plist
      - run: deno task test

  linux:
    strategy:
      fail-fast: false
      matrix:
        command: [.ci/check, "deno task test:release", "deno task test:live --ci"]
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        # The release tests build the previous release from the history.
        with: { persist-credentials: false, fetch-depth: 0 }
      - uses: ./.github/actions/setup
        with: { tools: "true" }
      - run: ${{ matrix.command }}
