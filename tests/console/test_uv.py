from logs import causes, read


def test_wrapped_causes_become_one_line():
    ((_, message),) = causes(read("uv/fails-conflict"))
    assert "depends on pluggy>=0.12,<2.0 and you require pytest==7.4.4, we can conclude" in message


def test_a_builds_trace_is_read_though_it_is_wrapped():
    assert causes(read("uv/fails-setup"))[1][1] == "NameError: name 'VERSION' is not defined"
