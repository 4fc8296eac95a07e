"""How a command declares its flags: as the attributes of a class, so that each has a type.

class _Options(Options):
    files = argument("FILE", "what to read").repeated()  # list[str]
    depth = option("--depth", "how far to go", "N", whole_number(1)).or_else(1)  # int
"""

from collections.abc import Callable
from typing import Any, Generic, Literal, TypeVar, overload

from msgspec import Struct
from msgspec.structs import replace

from bee.cli.values import OneOf

T = TypeVar("T")
U = TypeVar("U")


class Flag(Struct, Generic[T], frozen=True):
    """An option such as `--full`, or a positional argument such as `FILE`, whose value has the type `T`.

    `value` is the value's name in the help; an option without one is a switch. `parse` raises ValueError with what it
    expected.
    """

    name: str
    help: str
    value: str | None = None
    parse: Callable[[str], Any] = str
    default: Any = None
    count: Literal["*", "+"] | None = None
    is_required: bool = False
    aliases: tuple[str, ...] = ()
    is_long_only: bool = False

    def __get__(self, options: object, owner: type) -> T:
        """Its value if it was not given. One that was is in the options' own `__dict__`, which Python prefers."""
        value: Any = [] if self.count else self.default
        return value  # type: ignore[no-any-return]

    def or_else(self: "Flag[U | None]", default: U) -> "Flag[U]":
        return self._but(default=default)

    def required(self: "Flag[U | None]") -> "Flag[U]":
        return self._but(is_required=True)

    def repeated(self: "Flag[U | None]") -> "Flag[list[U]]":
        """It may be given any number of times."""
        return self._but(count="*")

    def several(self: "Flag[U | None]") -> "Flag[list[U]]":
        """It takes one or more words in a row."""
        return self._but(count="+", is_required=not self.is_option)

    def also(self, *aliases: str) -> "Flag[T]":
        return self._but(aliases=aliases)

    def long_only(self) -> "Flag[T]":
        """Only the command's long spelling has it."""
        return self._but(is_long_only=True)

    def _but(self, **changes: object) -> "Flag[Any]":
        return replace(self, **changes)

    @property
    def is_option(self) -> bool:
        return self.name.startswith("-")

    @property
    def is_switch(self) -> bool:
        return self.is_option and self.value is None

    @property
    def choices(self) -> tuple[str, ...] | None:
        return self.parse.choices if isinstance(self.parse, OneOf) else None


def switch(name: str, help: str) -> Flag[bool]:
    return Flag(name, help, default=False)


@overload
def option(name: str, help: str, value: str) -> Flag[str | None]: ...
@overload
def option(name: str, help: str, value: str, parse: Callable[[str], T]) -> Flag[T | None]: ...
def option(name: str, help: str, value: str, parse: Callable[[str], Any] = str) -> Flag[Any]:
    return Flag(name, help, value, parse)


@overload
def argument(name: str, help: str) -> Flag[str | None]: ...
@overload
def argument(name: str, help: str, parse: Callable[[str], T]) -> Flag[T | None]: ...
def argument(name: str, help: str, parse: Callable[[str], Any] = str) -> Flag[Any]:
    return Flag(name, help, None, parse)
