# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Runs a project's tests on a simulated fabric. Copy it to .github/workflows/, and set two variables
# of the repository: MADLAB_REPOSITORY to madlab's OWNER/NAME, and MADLAB_COMMIT to a commit of it.
name: InfiniBand tests
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.MADLAB_REPOSITORY }}
          ref: ${{ vars.MADLAB_COMMIT }}
          path: .madlab/source
      - name: Install packages
        run: |
          .madlab/source/scripts/install-packages build pytest
      - uses: actions/cache@v4
        id: cache
        with:
          path: .madlab/prefix
          key: madlab-ubuntu-24.04-${{ vars.MADLAB_COMMIT }}
      - name: Build madlab
        if: steps.cache.outputs.cache-hit != 'true'
        run: |
          meson setup .madlab/build .madlab/source --prefix "$PWD/.madlab/prefix" -Dtests=false
          meson install -C .madlab/build
      - name: Test
        run: |
          PATH="$PWD/.madlab/prefix/bin:$PATH" pytest-3 tests
