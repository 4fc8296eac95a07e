"""A failure as its tool told it."""

from msgspec import Struct

from bee.findings.records import Outcome


class Result(Struct, omit_defaults=True):
    """A test result, a run-level error or an exception."""

    name: str = ""
    outcome: Outcome = "failed"
    class_name: str = ""
    reported_outcome: str = ""
    execution_id: str = ""
    seconds: float | None = None
    # The exception's class, if the message does not start with it.
    kind: str = ""
    message: str = ""
    trace: str = ""
    # Captured output, which stands in for a message or a place that is missing.
    output: str = ""
    # The place, for a failure whose trace has none.
    file: str = ""
    line: str = ""
    # The runner, where it is known, and the test's name in the runner's own terms.
    runner: str = ""
    method: str = ""
    # The selector for this test, where the runner itself printed one.
    rerun: str = ""
    flaky: bool = False
