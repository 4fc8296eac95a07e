"""The two ways in which a command fails, and how each is told."""

from typing import Final

from msgspec import Struct

OK: Final = 0
FINDINGS: Final = 1
INVALID_USAGE: Final = 4
INCOMPLETE: Final = 5


class Issue(Struct, omit_defaults=True, frozen=True):
    """Why an answer is not complete or, as a warning, an oddity that leaves it complete."""

    code: str
    message: str
    path: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.path, self.line) if part is not None)
        return f"{place}: {self.message}" if place else self.message


class BeeError(Exception):
    """Input that is missing, damaged, unsafe, unsupported, changing or over a limit."""

    exit_code: int = INCOMPLETE

    def __init__(self, code: str, message: str, path: str | None = None, line: int | None = None) -> None:
        super().__init__(code, message, path, line)
        self.issue = Issue(code, message, path, line)

    def __str__(self) -> str:
        return str(self.issue)

    def __reduce__(self) -> tuple[object, ...]:
        """For a pickle, which would pass these arguments to a subclass that takes others."""
        return type(self).__new__, (type(self), *self.args), vars(self)


class UsageError(BeeError):
    """The command was called wrongly."""

    exit_code = INVALID_USAGE

    def __init__(self, message: str, code: str = "invalid-usage") -> None:
        super().__init__(code, message)


class BudgetTooSmall(UsageError):
    """Not even the least that must be printed fits."""

    def __init__(self, needed: int) -> None:
        super().__init__(f"needs --budget {needed}", "budget-too-small")


def unreadable(error: OSError, path: str | None) -> BeeError:
    """Tell an operating system's refusal as an issue."""
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return BeeError("not-found", "no such file or folder; check the path", path)
    return BeeError("unreadable", f"{error.strerror or error}; check the path and its permissions", path)


def missing_extra(extra: str) -> BeeError:
    return BeeError("missing-extra", f"this needs the {extra} extra: run pip install '.[{extra}]' in Bee's checkout")
