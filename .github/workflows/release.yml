name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  ci:
    uses: ./.github/workflows/ci.yml
  build:
    strategy:
      matrix:
        include:
          # An older Linux, so that the program runs with an older C library too.
          - { os: ubuntu-latest, container: "rust:1.95.0-bullseye" }
          - { os: ubuntu-24.04-arm, container: "rust:1.95.0-bullseye" }
          - { os: windows-latest }
          - { os: macos-latest }
          - { os: macos-15-intel }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: bash .github/toolchain
      - run: cargo xtask dist program c
      - name: The tag must be the version in Cargo.toml
        shell: bash
        run: ls dist/modpacker-"${GITHUB_REF_NAME#v}"-*.zip
      - run: .ci/installs
        if: matrix.os == 'ubuntu-latest'
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.os }}
          path: |
            dist/modpacker-*
            dist/runtimes
  # Those for Unity and NuGet have the C library of every system.
  packages:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
          path: built
      - run: bash .github/toolchain --target wasm32-unknown-unknown
      - run: cargo xtask dist unity nuget npm --runtimes built/runtimes
      - uses: actions/upload-artifact@v6
        with:
          name: packages
          path: dist
  publish:
    needs: [ci, build, packages]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: rm -r runtimes && sums=$(sha256sum -- *) && echo "$sums" > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
