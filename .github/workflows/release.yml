# A tag such as v1.2.3 drafts a release with every archive. Started by hand, it only builds them.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { target: x86_64-unknown-linux-musl, os: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-musl, os: ubuntu-24.04 }
          - { target: x86_64-pc-windows-gnu, os: ubuntu-24.04 }
          - { target: aarch64-apple-darwin, os: macos-15 }
          - { target: x86_64-apple-darwin, os: macos-15 }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Check that the tag is the package's version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(cargo pkgid | sed 's/.*[#@]//')"
      - run: rustup target add "$TARGET"
      - name: Install Zig
        if: contains(matrix.target, 'musl')
        run: |
          python3 -m venv "$RUNNER_TEMP/zig"
          "$RUNNER_TEMP/zig/bin/pip" install cargo-zigbuild==0.24.1 ziglang==0.17.1
          echo "$RUNNER_TEMP/zig/bin" >> "$GITHUB_PATH"
      - name: Install MinGW-w64
        if: contains(matrix.target, 'windows')
        run: sudo apt-get update && sudo apt-get install -y gcc-mingw-w64-x86-64
      - run: release/build "$TARGET"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: target/dist/*
          if-no-files-found: error

  # Each program must run on its own system, and search the same nodes as the others.
  try:
    needs: build
    strategy:
      matrix:
        include:
          - { target: x86_64-unknown-linux-musl, os: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-musl, os: ubuntu-24.04-arm }
          - { target: x86_64-pc-windows-gnu, os: windows-2022 }
          - { target: aarch64-apple-darwin, os: macos-15 }
          - { target: x86_64-apple-darwin, os: macos-15-intel }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: ${{ matrix.target }}
      - shell: bash
        run: |
          if [ "$RUNNER_OS" = Windows ]; then unzip -q ./*.zip; else tar -xzf ./*.tar.gz; fi
          cd waystone-*/
          ./waystone bench | tail -n 1 | cut -d ' ' -f 1 > "../$TARGET.nodes"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}-nodes
          path: "*.nodes"

  draft:
    needs: try
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Compare the checksums and the node counts
        run: |
          sha256sum --check ./*.sha256
          grep . ./*.nodes
          test "$(sort -u ./*.nodes | wc -l)" = 1
      - if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes waystone-*
