"""Bee between a coding agent and its shell. `rules` decides what the model reads; the rest gets the output to it."""
