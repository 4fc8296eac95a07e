from reports import case, failure, junit, three_causes
from support import Sample, write


def sample():
    old = junit(case("test_empty", failure("not empty")), case("test_note", failure("no note")))
    return Sample([write("old.xml", old), write("new.xml", three_causes())], exit_code=1)
