from support import Sample


def sample():
    return Sample(["codex", "--command", "ls"], "a.py\n")
