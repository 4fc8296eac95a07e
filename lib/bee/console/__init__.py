"""Findings from what tools print.

- `scanner` takes text in pages. Its `sieve` picks the lines that some reader has a rule for, and the scanner calls that
  rule. Of the `rules`, only those are loaded whose `clues` the text has.
- A `reader` knows one tool. Its rule takes the `lines` that belong together, and reports what they say. Each file in
  `tools/` is one reader: Python where a failure takes a block, and `patterns` in TOML where it takes a line.
- The `account` keeps the runs and their totals, and feeds the findings pipeline.
- The lines that no reader took go to the `events`, which count what a service says, and to an excerpt of the text.
- `reading` joins all these. bee-log prints one reading (`summarize`), and so does a cut.
"""
