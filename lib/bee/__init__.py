"""Bee: Unix filters that fit tool output into a budget without hiding a failure."""

# The hook starts before every command of an agent, and `typing` would double its time.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from bee.agent.runtime import Runtime, RuntimeArguments, RuntimeResult
    from bee.tools.manager import Tool, ToolCall, ToolManager, ToolResult

__version__ = "0.1.0"
__all__ = ["Runtime", "RuntimeArguments", "RuntimeResult", "Tool", "ToolCall", "ToolManager", "ToolResult"]


def __getattr__(name: str) -> object:
    # Every command imports this package, and few need these.
    if name not in __all__:
        raise AttributeError(f"module 'bee' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module("bee.agent.runtime" if name.startswith("Runtime") else "bee.tools.manager"), name)
