"""The store's rules, for the start of a conversation."""

from bee.store.delivery import deliver_context
from bee.store.frame import CLOSING, OPENING, delivered_text
from bee.store.records import ContextRecord, ItemRecord
from bee.stream.context import Context
from bee.stream.problems import BeeError
from bee.stream.units import clip, counted

# With a note, and the client's own frame, it stays within 8,000.
_CONTEXT_BUDGET = 7_700


def rules_for(session: str | None) -> str:
    """Empty if the project has no store. Rules that are missing are always told."""
    try:
        items = list(deliver_context(Context(), "", context_budget=_CONTEXT_BUDGET, session=session, again=True))
    except BeeError as error:
        is_absent = error.issue.code == "not-initialised" and "MongoDB" not in error.issue.message
        return "" if is_absent else _note(f"Bee could not read this project's rules: {clip(str(error), 600)}")
    texts = [item.text for item in items if isinstance(item, ContextRecord) and item.text]
    if left_out := sum(isinstance(item, ItemRecord) for item in items):
        texts.append(_note(f"{counted(left_out, 'rule')} did not fit; see bee store list"))
    return "\n".join(texts)


def _note(text: str) -> str:
    return f"{OPENING}{delivered_text(text)}\n{CLOSING}"
