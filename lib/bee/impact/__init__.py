"""What a change does to the tests.

- `change` reads a diff, or asks `worktree` for one, and `edits` splits it by declaration.
- `affected` walks the graph from every test to those edits.
- `suspects` is bee-suspect. It gathers `failures` from a stream; `evidence` finds what ties each edit to them, with the
  help of `words`, and weighs it.
"""
