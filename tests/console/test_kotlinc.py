import pytest

from logs import causes
from support import run


@pytest.mark.parametrize("place", ["file:///srv/shop/Till.kt:4:9", "/srv/shop/Till.kt: (4, 9):"])
def test_the_new_and_the_old_form(place):
    result = run("log", stdin=f"e: {place} Unresolved reference: totl\n".encode())
    assert (result.exit_code, causes(result)) == (1, [("/srv/shop/Till.kt:4", "Unresolved reference: totl")])
    assert run("log", stdin=f"w: {place} Variable 'tax' is never used\n".encode()).exit_code == 0
