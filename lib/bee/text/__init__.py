"""Plain text that has no known format: which of its lines are worth keeping.

An `excerpt` takes text of any length and remembers the lines that have a chance: the start, the end, and the
surroundings of `alarms`, of odd lines and of the failing `steps` of a CI job. `worth` ranks those by what each adds.
A `page` sorts its lines by kind, so that the excerpt's `watch` and the readers look at each kind once.
A `line` is kept as a `terminal` would show it.
"""
