"""Records that travel in batches give what they give one by one."""

from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from bee.budget.output import render
from bee.stream.context import Context
from bee.stream.entries import Batch, batch_of
from bee.stream.forms import FORMS
from bee.stream.summary import Summary
from bee.workspace.records import Match
from support import run

# For each batch: whether it is minor, the lengths of its texts, and whether a summary follows it.
batches = st.lists(
    st.tuples(st.booleans(), st.lists(st.sampled_from([0, 9, 60, 200, 900]), min_size=1, max_size=30), st.booleans()),
    max_size=12,
)


@given(batches, st.sampled_from(FORMS), st.none() | st.integers(600, 3000), st.none() | st.integers(0, 40))
def test_the_same_is_printed_counted_and_saved(shapes, form, budget, limit):
    single, batched = [], []
    for number, (minor, lengths, ends_stream) in enumerate(shapes):
        records = [Match(f"f{number}", line, "é" * length, minor=minor) for line, length in enumerate(lengths, 1)]
        ending = [Context().close(Summary("bee-grep"))] * (ends_stream and number % 4 == 0)
        single += records + ending
        batched += [batch_of(records, Match, minor), *ending]
    # The id of a cut is a hash of the saved stream and of what was printed from it.
    with patch("bee.budget.offers._THOROUGH_LOOKS", 3):
        one, other = (render([*it, Context().close(Summary("bee"))], form, budget, limit) for it in (single, batched))
    assert one == other


def test_what_has_no_chance_is_recalled_but_never_decoded():
    leads = [batch_of([Match(f"f{n}", line, "x") for line in range(1, 101)], Match) for n in range(100)]
    repeats = batch_of([Match("f", 1, "x", minor=True)] * 500, Match, minor=True)
    with patch.object(Batch, "entries", autospec=True, side_effect=Batch.entries) as entries:
        _, summary = render([*leads, repeats, Context().close(Summary("bee"))], "text", 1000)
    assert sum(len(call.args[1]) for call in entries.call_args_list) < 3000
    assert summary.output.returned_items + summary.output.omitted_items == 10_500
    assert run("recall", summary.output.recall).raw.startswith(b"".join(it.data for it in [*leads, repeats]))
