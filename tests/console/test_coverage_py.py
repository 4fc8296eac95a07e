from logs import causes, read


def test_the_threshold():
    message = "Coverage failure: total of 57 is less than fail-under=95"
    assert causes(read("coverage_py/fails-threshold")) == [("None:None", message)]
