# For .github/workflows/. It runs tests, coverage and lint on a pull request and on its base, and fails only on what is
# new. Set the repository variable BEE_SOURCE to the git URL that you install Bee from.
name: tests
on: pull_request
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          # The checkout is the pull request merged into its base, which is the first parent.
          fetch-depth: 2
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - name: Install
        run: pip install pytest pytest-cov ruff "git+$BEE_SOURCE"
        env:
          BEE_SOURCE: ${{ vars.BEE_SOURCE }}
      - name: Check the base and the change
        run: |
          # The stream holds the verdict. Leave bee-lcov out if a line that no test runs should not fail the job.
          check() {
            rm -f junit.xml lcov.info
            bee-exec --timeout 0 --budget none -- pytest -q --tb=short --junitxml=junit.xml --cov --cov-report=lcov:lcov.info \
              | bee-trx --chain junit.xml --include-passed \
              | bee-lcov --chain lcov.info --detail \
              | bee-analyze --chain --engine ruff || true
          }
          git checkout -q HEAD^
          check > "$RUNNER_TEMP/base.jsonl"
          git checkout -q -
          check > "$RUNNER_TEMP/change.jsonl"
      - name: Report
        run: |
          compare() {
            bee-compare "$RUNNER_TEMP/base.jsonl" "$RUNNER_TEMP/change.jsonl" --fail-on new "$@"
          }
          compare --as markdown --budget 60000 >> "$GITHUB_STEP_SUMMARY" || true
          compare --as github --budget 8000
