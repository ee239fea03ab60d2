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
  # Every test on Linux. Elsewhere the linters, and the unit and Rust tests.
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/tools
      - run: .ci/run
      - name: Keep what failed tests left
        if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: failures-${{ runner.os }}
          path: tests/artifacts
          if-no-files-found: ignore

  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          # This packages, installs the .deb, and does the main job as a new user.
          - { os: ubuntu-24.04, command: test-install deb }
          - { os: macos-latest, command: package }
          - { os: windows-latest, command: package }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/tools
      - run: ./dev ${{ matrix.command }}
      - uses: actions/upload-artifact@v7
        with:
          name: vitrine-${{ runner.os }}
          path: |
            target/release/bundle/deb/*.deb
            target/release/bundle/rpm/*.rpm
            target/release/bundle/dmg/*.dmg
            target/release/bundle/nsis/*.exe
          if-no-files-found: error
      - name: Draw a view with this system's engine
        if: runner.os != 'Linux'
        run: |
          echo '{ "mcpServers": { "demo": { "command": "vitrine", "args": ["demo-server"] } } }' > "$RUNNER_TEMP/settings.json"
          target/release/vitrine --config "$RUNNER_TEMP/settings.json" test demo/orders.review --screenshot "$RUNNER_TEMP/view.png"
