"""Bee between a coding agent and its shell.

`rules` decides what the model reads. A module per client gets a command's output there and the answer back. Those run
for every command, so they start without `site` and import next to nothing until output is large: see `light`.
"""
