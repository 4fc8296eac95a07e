"""Small coverage reports and diffs for tests."""

import json

from support import run


def lcov(path, *entries):
    return "\n".join([f"SF:{path}", *entries, "end_of_record\n"])


def line(number, hits, branches=None):
    branch = f' branch="True" condition-coverage="50% ({branches})"' if branches else ""
    return f'<line number="{number}" hits="{hits}"{branch}/>'


def cobertura_class(filename, *lines, name="C", methods=""):
    methods = f"<methods><method><lines>{methods}</lines></method></methods>"
    return f'<class name="{name}" filename="{filename}">{methods}<lines>{"".join(lines)}</lines></class>\n'


def cobertura(*classes, sources=(), header=""):
    roots = "".join(f"<source>{source}</source>" for source in sources)
    packages = f"<packages><package><classes>\n{''.join(classes)}</classes></package></packages>"
    return f'<!DOCTYPE coverage SYSTEM "c.dtd">\n<coverage {header}><sources>{roots}</sources>{packages}</coverage>\n'


def jacoco_package(*contents, name="shop"):
    return f'<package name="{name}"><sourcefile name="Cart.java">{"".join(contents)}</sourcefile></package>\n'


def jacoco(*contents):
    return f'<!DOCTYPE report PUBLIC "-//JACOCO//DTD" "r.dtd">\n<report name="r">{"".join(contents)}</report>\n'


def opencover_module(path, points, branches=""):
    method = f"<Name>Add(int,int)</Name><FileRef uid='1'/><SequencePoints>{points}</SequencePoints>"
    method += f"<BranchPoints>{branches}</BranchPoints><MethodPoint vc='0' sl='99'/>"
    classes = f"<Classes><Class><Methods><Method>{method}</Method></Methods></Class></Classes>"
    return f"<Module><Files><File uid='1' fullPath='{path}'/></Files>{classes}</Module>\n"


def opencover(*modules, summary=""):
    return f"<CoverageSession><Summary {summary}/><Modules>{''.join(modules)}</Modules></CoverageSession>\n"


def clover_file(path, *lines, metrics=""):
    return f'<file name="{path}"><class><metrics statements="9"/></class>{"".join(lines)}<metrics {metrics}/></file>\n'


def clover(*files, tests=""):
    project = f'<project><metrics statements="9"/><package>{"".join(files)}</package></project>'
    return f'<coverage generated="1">\n{project}<testproject>{tests}</testproject></coverage>\n'


def istanbul(path, statements, branches=(), **more):
    """Statements are pairs of a line and its hits, branches of a line and the hits of each way."""

    def place(number):
        return {"start": {"line": number, "column": 0}, "end": {"line": number + 1, "column": None}}

    entry = {
        "path": str(path),
        "statementMap": {key: place(number) for key, (number, _) in enumerate(statements)},
        "branchMap": {key: {"loc": place(it[0]), "locations": [{"start": {}}]} for key, it in enumerate(branches)},
        "s": {key: hits for key, (_, hits) in enumerate(statements)},
        "b": {key: hits for key, (_, hits) in enumerate(branches)},
    }
    return json.dumps({str(path): entry | more}, indent=1)


def diff_of(path, first=1, count=2):
    header = f"diff --git a/{path} b/{path}\nindex 1111111..2222222 100644\n--- a/{path}\n+++ b/{path}\n"
    return f"{header}@@ -{first - 1},0 +{first},{count} @@\n" + "+new\n" * count


def read(*words, stdin=b""):
    return run("lcov", *words, stdin=stdin).assert_valid()


def fraction(measure):
    return (measure["covered"], measure["total"]) if measure["state"] == "known" else measure["state"]


def totals(found):
    return fraction(found.summary["lines"]), fraction(found.summary["branches"])
