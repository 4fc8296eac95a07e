"""Small runs in several formats, from a few words each."""

import json

from reports import case, failure, junit
from support import write


def report(path, **outcomes):
    """An outcome is "ok", "skip", or the message of a failure."""
    inner = {"ok": "", "skip": "<skipped/>"}
    return write(path, junit(*(case(name, inner.get(said, failure(said))) for name, said in outcomes.items())))


def pytest_log(passed, *failed, skipped=0):
    figures = [f"{len(failed)} failed"] * bool(failed) + [f"{passed} passed"] + [f"{skipped} skipped"] * bool(skipped)
    lines = ["=== test session starts ===", "=== short test summary info ==="]
    lines += [f"FAILED tests/test_cart.py::{name} - assert {name}" for name in failed]
    return "\n".join([*lines, f"=== {', '.join(figures)} in 0.10s ===\n"])


def sarif(path, *results):
    """A result is a rule, a message, a path and a line."""

    def result(rule, message, uri, line):
        place = {"artifactLocation": {"uri": uri}, "region": {"startLine": line}}
        return {"ruleId": rule, "message": {"text": message}, "locations": [{"physicalLocation": place}]}

    run = {"tool": {"driver": {"name": "lint"}}, "results": [result(*it) for it in results]}
    return write(path, json.dumps({"version": "2.1.0", "runs": [run]}))


def lcov(path, marks, source="a.py"):
    """A mark for each line: + ran, - did not, and a space is not measured."""
    lines = [f"DA:{number},{int(mark == '+')}" for number, mark in enumerate(marks, 1) if mark != " "]
    return write(path, "\n".join([f"SF:{source}", *lines, "end_of_record\n"]))


def counts(result):
    return {name: number for name, number in result.assert_valid().summary["counts"].items() if number}
