name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    # The tests drive Debian 12's desktops and editors, and the bundle needs no newer C library than its.
    container:
      image: python:3.11-bookworm
      options: --init --shm-size 1g
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: Trust the checkout, which belongs to the runner's user
        run: git config --global --add safe.directory '*'
      - name: Test, and try the wheel, a git URL and the bundle
        run: bash .ci/run
      # An artifact keeps neither links nor modes, and an archive does.
      - run: tar -czf wherewasi-linux.tar.gz -C dist wherewasi
      - uses: actions/upload-artifact@v4
        with:
          name: wherewasi-linux
          path: wherewasi-linux.tar.gz
          if-no-files-found: error

  others:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.system }}-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - system: macos
            program: dist/wherewasi.app/Contents/MacOS/wherewasi
            pack: ditto -c -k --keepParent dist/wherewasi.app wherewasi-macos.zip
            editor: brew install --cask visual-studio-code
          - system: windows
            program: dist/wherewasi/wherewasi.exe
            pack: 7z a wherewasi-windows.zip ./dist/wherewasi
            editor: choco install --yes vscode && echo 'C:\Program Files\Microsoft VS Code\bin' >> "$GITHUB_PATH"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: packaging/constraints.txt
      - run: python -m pip install --constraint packaging/constraints.txt --editable '.[dev]'
      - run: python -m pytest -m portable
      - name: Build the bundle
        if: ${{ !cancelled() }}
        run: python -m PyInstaller --noconfirm packaging/bundle/wherewasi.spec
      - name: Try the bundle
        if: ${{ !cancelled() }}
        run: python packaging/smoke.py ${{ matrix.program }}
      - name: Install an editor
        run: ${{ matrix.editor }}
      # A runner may refuse the Accessibility permission or made-up key presses, so this only reports.
      - name: Go through doctor --live
        continue-on-error: true
        run: python packaging/live_check.py wherewasi code
      - run: ${{ matrix.pack }}
      - uses: actions/upload-artifact@v4
        with:
          name: wherewasi-${{ matrix.system }}
          path: wherewasi-${{ matrix.system }}.zip
          if-no-files-found: error
