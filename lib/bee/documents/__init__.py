"""Showing a JSON document of any size, so that every start of the output is a good view of it.

- `walk` reads it once. It writes the text to disk as short lines, in which a marker stands for each large member, and
  tallies in `shapes` what occurs at each place, with the items of an array taken together.
- From the tallies, `outline` tells what the items have in common, and `odd` finds those that differ.
- `order` goes through the lines, and gives them as records, the most useful first.
"""
