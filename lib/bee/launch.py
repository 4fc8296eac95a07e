"""Entry points: `bee.launch:trx` is bee-trx, and so for every module in bee.commands."""

import atexit
import gc
import os
import sys
from collections.abc import Callable
from importlib import import_module
from types import ModuleType

_SELDOM_USED = ("msgspec.inspect", "msgspec.toml", "msgspec.yaml", "platform", "textwrap")


def __getattr__(name: str) -> Callable[[], int]:
    if name.startswith("_"):
        raise AttributeError(name)
    return lambda: _launch(name)


def _launch(name: str) -> int:
    exit_codes: list[int] = []
    # A program that calls an entry point ends in its own way.
    if os.path.basename(sys.argv[0]).startswith("bee") and sys.argv[0] in sys.orig_argv:
        # Registered first, so that it runs after all other handlers.
        atexit.register(_end_at_once, exit_codes)
    exit_codes.append(_run(name))
    return exit_codes[0]


def _end_at_once(exit_codes: list[int]) -> None:
    """Taking every module apart would add a tenth to a small run. The output has been flushed by now."""
    if exit_codes:
        # For the `finally` clauses of generators that an error left in a cycle.
        gc.collect()
        os._exit(exit_codes[0])


def _run(name: str) -> int:
    # Importing makes many objects and no garbage; not looking at them saves a tenth of the start-up.
    gc.disable()
    _import_msgspec_alone()
    from bee.cli.definition import load_command
    from bee.cli.runner import run_as_process

    command = None if name == "bee" else load_command(name)
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)
    gc.enable()
    # Once it has freed a large block, glibc reuses smaller ones in place of mapping each chunk of input anew.
    bytes(1 << 24)
    if command is None:
        from bee.cli.front_door import main

        return main(sys.argv[1:])
    return run_as_process(command, sys.argv[1:])


class _Postponed(ModuleType):
    """Stands in for a module, and loads it when something in it is first used."""

    def __getattr__(self, name: str) -> object:
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(import_module(self.__name__), name)


def _import_msgspec_alone() -> None:
    """Without the modules that it takes in and Bee does not need, which would add a quarter to a small run."""
    stand_ins: dict[str, ModuleType | None] = {name: _Postponed(name) for name in _SELDOM_USED}
    if sys.platform == "linux":
        # All that uuid asks of it.
        vars(stand_ins["platform"])["system"] = lambda: "Linux"
    # msgspec does without it if it is missing.
    stand_ins["typing_extensions"] = None
    stand_ins = {name: it for name, it in stand_ins.items() if name not in sys.modules}
    sys.modules.update(stand_ins)  # type: ignore[arg-type]
    import_module("msgspec")
    for name, stand_in in stand_ins.items():
        if sys.modules[name] is stand_in:
            del sys.modules[name]
