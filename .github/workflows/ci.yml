name: ci
on: [push, pull_request]
permissions:
  contents: read
jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - run: bash .ci/run
  platforms:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - run: pip install --editable ".[dev]"
      - run: puzzleproof verify --bundled --junit junit.xml --html report.html
      - run: puzzleproof check proofs
      - run: puzzleproof experiment --family hanoi --sizes 3,4 --out runs.csv
      # The other tests send POSIX signals, set POSIX limits or need a POSIX shell.
      - run: pytest tests/pencil tests/encodings tests/certificates tests/solvers --ignore tests/pencil/render
        env:
          PYTHONUTF8: "1"
