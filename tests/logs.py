"""What real tools printed, in tests/console/captured/TOOL/.

A file's name starts with how its run ended: `fails`, `passes`, or `unfinished` if it was killed.
"""

from pathlib import Path

from support import run

CAPTURED = Path(__file__).parent / "console" / "captured"
EXIT_CODES = {"passes": 0, "fails": 1, "unfinished": 5}


def captured(name):
    """`captured("make/fails-no-rule")`"""
    return (CAPTURED / f"{name}.txt").read_bytes()


def read(name):
    return run("log", stdin=captured(name)).assert_valid()


def leaders(result):
    return [it for it in result.records if it["type"] != "text" and not it.get("minor")]


def causes(result):
    """Each cause as `path:line` and the first line of its message, in the order of the records."""
    return [(f"{it.get('path')}:{it.get('line')}", it.get("message", "").partition("\n")[0]) for it in leaders(result)]


def totals(result):
    return result.summary["counts"]["passed"], result.summary["counts"]["failed"]
