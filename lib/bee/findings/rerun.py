"""Each runner's own way to select one test."""

import re

from bee.findings.frames import Trace
from bee.findings.result import Result

_RUNNER_OF_LANGUAGE = {
    "pytest": "pytest", "python": "unittest", "jvm": "jvm", "go": "go", "rust": "nextest", "php": "phpunit",
    "dotnet": "dotnet",
}  # fmt: skip
# A file that could not be loaded stands in for its tests.
_SCRIPT = r"\S+\.[cm]?[jt]sx?"
_QUALIFIED = r"[\w.+`$]+"


def _escaped(text: str) -> str:
    return re.sub(r"[\\^$.|?*+()\[\]{}]", r"\\\g<0>", text)


def _pytest(result: Result, trace: Trace) -> str | None:
    parts = result.class_name.split(".")
    if not result.class_name:
        # A module that could not be collected.
        return result.name.replace(".", "/") + ".py" if re.fullmatch(_QUALIFIED, result.name) else None
    files = [result.file, *(frame.path for frame in trace.frames)]
    for length in range(len(parts), 0, -1):
        module = "/".join(parts[:length]) + ".py"
        is_seen = any(f"/{file}".replace("\\", "/").endswith(f"/{module}") for file in files)
        if is_seen or re.fullmatch(r"test_\w+|\w+_test", parts[length - 1]):
            return "::".join([module, *parts[length:], result.name])
    return None


def _dotnet(result: Result) -> str | None:
    method = (result.method or result.name).partition("(")[0].strip()
    full_name = method if method.startswith(f"{result.class_name}.") else f"{result.class_name}.{method}"
    if not result.class_name or not re.fullmatch(_QUALIFIED, full_name):
        return None
    # Some adapters make the arguments part of the name, so data rows are selected by their method.
    return f"FullyQualifiedName{'~' if '(' in result.name else '='}{full_name}"


def rerun_selector(result: Result, trace: Trace) -> str | None:
    runner = result.runner or _RUNNER_OF_LANGUAGE.get(trace.language)
    name, class_name = result.name, result.class_name
    method = re.match(r"[\w$]+(?=$|[(\[{]| with data set)", name)
    if not name:
        return None
    if runner == "pytest":
        return _pytest(result, trace)
    if runner == "dotnet":
        return _dotnet(result)
    if runner == "go" and name.startswith(("Test", "Example", "Fuzz")) and name != "TestMain":
        return "/".join(f"^{_escaped(part)}$" for part in name.split("/"))
    if runner == "nextest":
        return f"test(={name})"
    if runner == "jest" and class_name != "Test suite failed to run" and not re.fullmatch(_SCRIPT, name):
        return _escaped(name.replace(" > ", " ").strip())
    if method and re.fullmatch(r"[\w.$\\]+", class_name):
        if runner == "jvm":
            return f"{class_name}#{method[0]}"
        if runner == "unittest" and "." in class_name:
            return f"{class_name}.{method[0]}"
        if runner == "phpunit":
            return re.split(r"[.\\]", class_name)[-1] + f"::{method[0]}"
    return None
