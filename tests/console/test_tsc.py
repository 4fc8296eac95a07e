import pytest

from logs import causes, leaders, read


@pytest.mark.parametrize("name", ["plain", "pretty"])
def test_each_error_has_its_place_and_code(name):
    result = read(f"tsc/fails-{name}")
    found = {(it["path"], it["line"], it["column"], it["rule"]): it["message"] for it in leaders(result)}
    assert len(found) == 5 and ("src/my stock.ts", 1, 10, "TS2305") in found
    assert found["src/cart.ts", 5, 6, "TS2345"].endswith("\nType 'string' is not assignable to type 'number'.")
    assert not [it for it in result.records if it["type"] == "text" and it["text"].strip()]
    assert result.summary["tools"] == ["tsc"]


def test_an_error_may_have_no_place():
    assert causes(read("tsc/fails-no-config")) == [("None:None", "The specified path does not exist: 'nope'.")]
