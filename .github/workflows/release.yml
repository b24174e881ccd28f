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
        # An older Linux, so that the program runs with an older C library too.
        os: [ubuntu-22.04, ubuntu-22.04-arm, windows-latest, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: cargo xtask dist
      - name: The tag must be the version in Cargo.toml
        shell: bash
        run: ls dist/modpacker-"${GITHUB_REF_NAME#v}"-*.zip
      - run: .ci/installs
        if: matrix.os == 'ubuntu-22.04'
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist/modpacker-*
  publish:
    needs: [ci, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: sha256sum modpacker-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes modpacker-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
