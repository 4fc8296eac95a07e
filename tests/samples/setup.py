import shutil

from support import Sample


def sample():
    shutil.rmtree(".opencode", ignore_errors=True)
    return Sample(["opencode"])
