"""From failures to records, for reports, SARIF and console output alike.

A reader hands over a `Result` (a test or an exception, as its tool told it) or a `Diagnostic`.

- `frames` finds the frames of a trace, `libraries` tells which are not the project's, and `diagnosis` works out the
  message, the place and a fingerprint.
- `causes` groups by that fingerprint: the first of each cause leads, and its repeats wait on disk.
- `order` arranges the leaders so that the first few cover as many bugs as they can.
- `rerun` names the one test to run again, and `changed_lines` keeps only the diagnostics that a diff touches.
- `gist` shortens a message to its wrong value, when a budget asks a record for that.

`pipeline.Findings` joins these, and is all that a reader needs.
"""
