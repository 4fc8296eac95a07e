"""Bee between a coding agent and its shell: long output is condensed before the model reads it.

1. A client's settings run `gate`, which hands the event to that client's module: `claude`, `codex`, `gemini` or
   `opencode`. That module knows how to get a command's output and how to put an answer in its place. For Codex,
   `relay` does so while the command runs, and `codex_rules` says which commands must be left alone.
2. Small output passes, and that is the end of most calls. Up to here Python runs without `site`, and imports little
   more than `light`, which holds what the clients' modules share.
3. Larger output goes to `rules`, which decides what the model reads. `asking` tells it whether the command asked to see
   something, such as a file, and `cuts` what the client would cut by itself.

When a conversation starts, `briefing` gives it the rules in the project's store.
"""
