name: CI
on:
  pull_request:
  push:
    branches: [main]
  workflow_call:
permissions:
  contents: read
jobs:
  # The checks are defined in .ci/run alone.
  checks:
    strategy:
      fail-fast: false
      matrix:
        part: [core, oldest-rust, browsers, editors, engines, bevy]
    runs-on: ubuntu-latest
    env:
      CHROMIUM: /usr/bin/google-chrome
    steps:
      - uses: actions/checkout@v5
      - run: bash .github/toolchain
      - uses: mamba-org/setup-micromamba@v3
        if: matrix.part != 'core' && matrix.part != 'bevy'
      - run: .ci/run ${{ matrix.part }}
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: bash .github/toolchain
      - run: cargo test --locked --workspace
