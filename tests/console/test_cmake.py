from logs import causes, read


def test_wrapped_text_is_one_line_and_warnings_are_minor():
    result = read("cmake/fails-messages")
    assert causes(result) == [
        (
            "deps.cmake:1",
            "The till needs a currency. Set TILL_CURRENCY to one of EUR, USD or GBP, and run CMake again.",
        ),
        ("CMakeLists.txt:6", 'Unknown CMake command "add_libary".'),
    ]
    assert result.summary["counts"]["warnings"] == 2


def test_an_error_in_cmakes_own_module_is_at_the_projects_call():
    [(place, message)] = causes(read("cmake/fails-package"))
    assert (place, message[:20]) == ("CMakeLists.txt:3", "Could NOT find BZip2")


def test_the_name_below_a_colon_joins_the_headline():
    assert causes(read("cmake/fails-generate"))[0] == ("CMakeLists.txt:3", "Cannot find source file: main.c")
