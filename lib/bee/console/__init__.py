"""Findings from what tools print.

- `scanner` takes text in pages, finds the lines that some reader has a rule for, and calls that rule.
- A `reader` knows one tool. Its rule takes the `lines` that belong together, and reports what they say. Each file in
  `tools/` is one reader: Python where a failure takes a block, and `patterns` in TOML where it takes a line.
- The `account` keeps the runs and their totals, and feeds the findings pipeline.
- `reading` joins these with an excerpt of the lines that no reader took. bee-log prints one, and so does a cut.
"""
