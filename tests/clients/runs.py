"""Output for the commands of a scripted model to print."""

CAUSES = ("KeyError: 'discount'", "ZeroDivisionError: division by zero", "assert 1998 == 1999")


def numbered(size):
    """About so many bytes of no known kind."""
    return "".join(f"line {number:014}\n" for number in range(size // 20))


def failing_run(noise):
    """A pytest run with so many lines of captured output around each failure, where every client's cut loses one."""
    printed = "-" * 20 + " Captured stdout call " + "-" * 20 + "\n" + numbered(noise * 40)
    failures = "".join(
        f"{'_' * 20} test_{number} {'_' * 20}\ntests/test_cart.py:{number + 5}: in test_{number}\n    total()\n"
        f"E   {cause}\n{printed}"
        for number, cause in enumerate(CAUSES)
    )
    return (
        f"{'=' * 20} test session starts {'=' * 20}\ncollected 5 items\n\ntests/test_cart.py FFF..    [100%]\n\n"
        f"{'=' * 20} FAILURES {'=' * 20}\n{failures}{'=' * 20} 3 failed, 2 passed in 0.10s {'=' * 20}\n"
    )
