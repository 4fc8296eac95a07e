"""Unified diffs.

- `reading` is the one reader. It takes `lines` and gives the pieces of `model`, with file names as `names` finds them.
  It refuses nothing: bee-diff, bee-lcov and bee-patch each decide what a stray line or a fault means to them.
- `summarize` is bee-diff. It makes `records`, with `commits` and `declarations`. `relevance` tells which are minor, and
  `ordering` holds the hunks until every file is known. `shortening` is what a budget does to a hunk.
"""
