# Save as .github/workflows/puzzles.yml, and set the repository variable PUZZLEPROOF_URL to the
# git URL that you install puzzleproof from, with @ and a commit at its end.
name: puzzles
on: [push, pull_request]
permissions:
  contents: read
jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.15"
      - run: pip install "git+$PUZZLEPROOF_URL"
        env:
          PUZZLEPROOF_URL: ${{ vars.PUZZLEPROOF_URL }}
      - run: puzzleproof verify puzzles --junit reports/junit.xml --html reports/index.html
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: puzzle-reports
          path: reports
