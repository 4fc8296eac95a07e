"""Bee's picture of each client's own cut, against the client."""

import re

import pytest

from bee.hook.cuts import own_cut
from clients.harness import CLIENTS, Desk, needs_clients
from clients.runs import numbered
from support import write

pytestmark = needs_clients


@pytest.mark.parametrize("client", CLIENTS)
def test_the_lines_that_a_client_passes_on(client, folder):
    desk = Desk(client, folder)
    cases = [(size, code) for size in (10_900, 11_100, 29_900, 30_100, 39_800, 40_100, 60_000) for code in (0, 1)]
    for size, _ in cases:
        write(desk.project / str(size), numbered(size))
    # opencode can lose the end of what a command prints just before it exits.
    pause = 0.5 * (client == "opencode")
    results = desk.talk([f"cat {size}; sleep {pause}; exit {code}" for size, code in cases]).results
    for (size, code), result in zip(cases, results, strict=True):
        output = numbered(size)
        cut = own_cut(output, code, client)
        assert (output.strip() in result.text) == (cut == output), (size, code)
        seen, expected = (set(re.findall(r"line \d{14}", text)) for text in (result.text, cut))
        assert len(seen ^ expected) <= 4, (size, code)
