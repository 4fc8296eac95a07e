from logs import leaders, read


def test_a_wrong_value_and_an_exception():
    assert [(it["name"], it["line"], it["message"]) for it in leaders(read("doctest/fails-default"))] == [
        ("cart.rate", 17, "KeyError: 'CHF'"),
        ("cart.total", 6, "Expected: 5\nGot: 6"),
    ]
