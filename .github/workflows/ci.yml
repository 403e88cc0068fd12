name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    # The baselines in .ci/ are those of Debian 12's drivers.
    container:
      image: debian:12
      options: --init
    timeout-minutes: 60
    steps:
      - name: Install git, without which the checkout is no repository
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates git
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      - name: Install micromamba, without which the tests on PoCL 7.1 and Intel's runtime skip
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: micromamba --version
      - run: .ci/run
