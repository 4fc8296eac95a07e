from logs import causes, leaders, read
from support import run


def test_each_problem_has_the_file_above_it():
    result = read("eslint/fails-stylish")
    assert sorted((it["path"], it["line"], it.get("rule"), it["message"]) for it in leaders(result)[:3]) == [
        ("/srv/shop/src/broken.js", 1, None, "Parsing error: Unexpected token *"),
        ("/srv/shop/src/cart.js", 1, "no-undef", "'prise' is not defined"),
        ("/srv/shop/src/cart.js", 2, "use-isnan", "Use the isNaN function to compare with NaN"),
    ]
    assert (result.summary["counts"]["errors"], result.summary["counts"]["warnings"]) == (3, 3)


def test_warnings_fail_only_over_the_limit():
    assert causes(read("eslint/fails-max-warnings"))[0][1] == "ESLint found too many warnings (maximum: 0)."


def test_a_bad_configuration_is_one_error():
    ((_, message),) = causes(read("eslint/fails-config"))
    assert 'Could not find "no-such"' in message


def test_the_closing_count_alone_fails():
    assert run("log", stdin="✖ 6 problems (3 errors, 3 warnings)\n").exit_code == 1
