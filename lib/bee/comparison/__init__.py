"""bee-compare: what one run has that an earlier one had not.

- `reading` recognises an input and hands it to its subject's reader; `gathering` makes a `Run` of the items that come,
  and notes each failure that its findings do not explain.
- `matching` pairs the findings of two runs, and `absence` says what became of those that have no partner.
- `coverage` finds the lines that are no longer run, and `flakiness` the tests that come and go.
- `history` keeps what `--last` needs, with `code_state` to tell whether the code was the same.

`compare` joins these.
"""
