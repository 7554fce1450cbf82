name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          # The compatibility check and the upgrade test need the last release's commit.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache-dependency-path: "**/go.sum"
      - uses: actions/cache@v4
        with:
          path: ~/.cache/shipkeeper
          key: tools-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles('hack/**/*.mk', 'hack/**/*.sh', 'hack/tools/go.*') }}
          # Tools are cached by version, so an older cache still saves most builds.
          restore-keys: tools-${{ runner.os }}-${{ runner.arch }}-
      # The test cluster needs root. HOME is kept, so that root uses the caches above.
      - run: sudo env "PATH=$PATH" "HOME=$HOME" .ci/run
      - name: Make the caches readable for the cache actions
        if: always()
        run: sudo chown -R "$USER" ~/.cache ~/go

  # The race detector needs every dependency compiled again, for which the hour of .ci/run has no room.
  race:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          # It would share its key with the other job's cache, which holds other packages.
          cache: false
      - run: sudo env "PATH=$PATH" "HOME=$HOME" CI=true make test-unit RACE=1
