from logs import captured, causes, leaders, read, totals
from support import run


def test_junit_4():
    result = read("junit/fails-4")
    assert sorted((it["rerun"], it["path"], it["line"]) for it in leaders(result)) == [
        ("com.shop.CartTest#labels", "CartTest.java", 8),
        ("com.shop.CartTest#multiplies", "CartTest.java", 6),
        ("com.shop.CartTest#shares", "Cart.java", 5),
        ("com.shop.StockTest", "Cart.java", 9),
    ]
    assert (totals(result), totals(read("junit/passes-4-noisy"))) == ((0, 4), (1, 0))
    assert run("log", stdin=captured("junit/fails-4").partition(b"Time:")[0]).exit_code == 5


def test_the_launcher_of_junit_5():
    result = read("junit/fails-5")
    assert ("TillTest.java:7", "org.opentest4j.AssertionFailedError: expected: <6> but was: <5>") in causes(result)
    assert sorted((it["name"], it["rerun"], it["path"], it["line"]) for it in leaders(result)) == [
        ("Prices:loads()", "com.shop.TillTest$Prices#loads", "Cart.java", 9),
        ("both()", "com.shop.TillTest#both", "TillTest.java", 9),
        ("doubles(int):[2] 3", "com.shop.TillTest#doubles", "TillTest.java", 7),
        ("shares a bill", "com.shop.TillTest#shares", "Cart.java", 5),
    ]
    assert totals(result) == (1, 4)
