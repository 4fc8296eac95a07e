"""Printing a stream within a budget.

- `output` takes a command's items, and saves them for `recall` while `cut` gathers them.
- Records wait in the pools of `offers`, which keep only those that have a chance. Of a `Batch`, the others are
  not even decoded.
- Text waits in `stream_text`, which hands it to the readers of console output if it cannot all be printed, and its
  lines become `passages`. A diff or a JSON document gets one of the `views` instead.
- A `plan` fills a given room from estimated costs, and a `choice` is what that prints and leaves out. The cut renders
  it with its receipt, measures it, and tries another room until it fits.
"""
