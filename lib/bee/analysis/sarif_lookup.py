"""Finding the descriptor that a result or a notification refers to, and with it its level and its message.

The section numbers are those of SARIF 2.1.0.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, TypeVar

from msgspec import Struct

from bee.analysis.sarif_model import (
    Component,
    ComponentReference,
    Descriptor,
    DescriptorReference,
    Message,
    Override,
    SarifTool,
)

T = TypeVar("T")

_ESCAPE_OR_PLACEHOLDER = r"\{\{|\}\}|\{([0-9]{1,6})\}"
# A single brace, or an expression of GitHub Actions, shows that the writer does not escape.
_UNESCAPED = r"\$\{\{ |\A(?:[^{}]++|\{\{|\}\})*+[{}]"


def at(items: Sequence[T] | None, index: int | None) -> T | None:
    return items[index] if items and index is not None and 0 <= index < len(items) else None


class Described(Struct):
    """What a tool says of one rule or kind of notification. `levels` holds the overrides, by invocation."""

    component: Component
    descriptor: Descriptor
    levels: dict[int, str] = {}

    def level(self, invocation: int | None) -> str:
        """For what has no level of its own (3.27.10, 3.58.6)."""
        default = self.descriptor.default_configuration
        return (invocation is not None and self.levels.get(invocation)) or (default and default.level) or "warning"

    def text(self, message: Message | str | None) -> str:
        """The message with its arguments filled in (3.11.5, 3.11.7), or else the descriptor's description."""
        if not isinstance(message, Message):
            return message or self._description()
        template = message
        for strings in (self.descriptor.message_strings, self.component.global_message_strings):
            if not template.text and strings and message.id in strings:
                template = strings[message.id]
        text = template.text or message.markdown or template.markdown
        return _filled(text, message.arguments or ()) if text else self._description()

    def _description(self) -> str:
        description = self.descriptor.short_description
        return (description and (description.text or description.markdown)) or ""


def _filled(text: str, arguments: Sequence[object]) -> str:
    def replacement(found: re.Match[str]) -> str:
        if found[1] is None:
            return found[0][0]
        return str(arguments[int(found[1])]) if int(found[1]) < len(arguments) else found[0]

    if not arguments and (("{{" not in text and "}}" not in text) or re.search(_UNESCAPED, text)):
        return text
    return re.sub(_ESCAPE_OR_PLACEHOLDER, replacement, text)


class Descriptors:
    """A tool's rules or its notifications. `overrides` has those of each invocation."""

    def __init__(
        self,
        tool: SarifTool | None,
        kind: Literal["rules", "notifications"],
        overrides: Sequence[list[Override] | None],
    ) -> None:
        tool = tool or SarifTool()
        self._components = [tool.driver or Component(), *(tool.extensions or ())]
        self._described = [[Described(part, it) for it in getattr(part, kind) or ()] for part in self._components]
        self._component_by_guid = {it.guid.lower(): number for number, it in enumerate(self._components) if it.guid}
        # Each is listed under its component's number, and under None for a reference that names the wrong one.
        self._by_name: dict[tuple[int | None, str, str], Described] = {}
        for number, described in enumerate(self._described):
            for it in described:
                for key, name in (("id", it.descriptor.id), ("guid", (it.descriptor.guid or "").lower())):
                    for scope in (number, None) if name else ():
                        self._by_name.setdefault((scope, key, name or ""), it)
        self.find = lru_cache(maxsize=4096)(self._find)
        for invocation, listed in enumerate(overrides):
            for override in listed or ():
                if override.descriptor and override.configuration and override.configuration.level:
                    self.find(override.descriptor).levels[invocation] = override.configuration.level

    def _component(self, reference: ComponentReference | None) -> int:
        """By index, else by guid, else the driver (3.54.2)."""
        if reference is None:
            return 0
        if reference.index is not None and 0 <= reference.index < len(self._components) - 1:
            return reference.index + 1
        return self._component_by_guid.get((reference.guid or "").lower(), 0)

    def _find(self, reference: DescriptorReference) -> Described:
        """By index or guid (3.52.3), and by id, which is all that many tools give."""
        number, name = self._component(reference.tool_component), reference.id or ""
        # An id may go on below its descriptor's, as in `CA5350/md5`.
        names = (name, name.rpartition("/")[0])
        indexed = at(self._described[number], reference.index)
        if indexed and (not name or (indexed.descriptor.id or name) in names):
            return indexed
        for scope in (number, None):
            for key in (("guid", (reference.guid or "").lower()), ("id", names[0]), ("id", names[1])):
                if found := self._by_name.get((scope, *key)):
                    return found
        unlisted = Described(self._components[number], Descriptor(reference.id))
        # An override may name by id what the tool does not list.
        return self._by_name.setdefault((number, "id", name), unlisted) if name else unlisted
