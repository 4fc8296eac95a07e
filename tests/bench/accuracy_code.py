"""How far bee-outline agrees with `ast`, and bee-graph's callers with jedi.

    python tests/bench/accuracy_code.py outline
    python tests/bench/accuracy_code.py callers [REQUIREMENT ...] [--differences]

A call is a file, a line and the function or class that it means. jedi is asked where each call in the project
leads (`goto`, following imports), and Bee for the callers of each function and class.
"""

import argparse
import ast
import json
import shutil
import subprocess
import sys
import sysconfig
import warnings
from collections import defaultdict
from pathlib import Path

JEDI = "jedi==0.19.2"
PROJECTS = ("click==8.1.7", "jinja2==3.1.4", "rich==13.9.4", "httpx==0.27.2", "requests==2.32.3")
HOME = Path(__file__).resolve().parents[2] / "build" / "bench" / "accuracy"
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def compare_outline():
    library = Path(sysconfig.get_paths()["stdlib"])
    expected = set()
    paths = []
    for path in sorted(path for path in library.rglob("*.py") if "site-packages" not in path.parts):
        try:
            nodes = ast.walk(ast.parse(path.read_bytes()))
        except (SyntaxError, ValueError):
            continue
        paths.append(str(path.relative_to(library)))
        expected |= {(paths[-1], it.name, it.lineno, it.end_lineno) for it in nodes if isinstance(it, DEFINITIONS)}
    program = Path(sys.executable).with_name("bee-outline")
    lines = subprocess.run([program, *paths], cwd=library, capture_output=True).stdout.splitlines()
    symbols = [it for it in map(json.loads, lines) if it.get("kind") in ("class", "function", "method")]
    found = {(it["path"], it["name"], it["line"], it["endLine"]) for it in symbols}
    print(f"Python {sys.version.split()[0]}: {len(paths)} files, {len(expected)} classes and functions")
    print(f"missed {len(expected - found)}, extra {len(found - expected)}; {json.loads(lines[-1])['issues']}")
    for difference in sorted(expected ^ found)[:20]:
        print("missed" if difference in expected else "extra", *difference)
    return expected == found


def install(requirement, *flags):
    target = HOME / requirement
    if not target.exists():
        subprocess.run(
            [sys.executable, "-m", "pip", "install", "-q", *flags, "--target", target, requirement], check=True
        )
        (target / ".git").mkdir()
    return target


def called_names(tree):
    """The name, line and column of what each call and each bare decorator calls."""
    for node in ast.walk(tree):
        for called in [node.func] if isinstance(node, ast.Call) else getattr(node, "decorator_list", ()):
            if isinstance(called, ast.Name | ast.Attribute):
                name = called.id if isinstance(called, ast.Name) else called.attr
                yield name, called.end_lineno, called.end_col_offset - len(name.encode())


def ask_jedi(root):
    """The calls that lead into the project, and the places where jedi has no answer. Kept, for it takes minutes."""
    saved = root / "jedi.json"
    if not saved.exists():
        # jedi would answer from its own old stubs of click and jinja2.
        for stubs in install(JEDI).glob("jedi/third_party/typeshed/third_party/*/*/"):
            shutil.rmtree(stubs)
        sys.path.insert(0, str(install(JEDI)))
        import jedi

        # Only this copy of the project, though another may be installed.
        project = jedi.Project(root, sys_path=[str(root), sysconfig.get_paths()["stdlib"]], smart_sys_path=False)
        calls, unanswered = [], []
        for path in sorted(root.rglob("*.py")):
            text, here = path.read_text(encoding="utf-8"), str(path.relative_to(root))
            script, lines = jedi.Script(text, path=path, project=project), text.split("\n")
            for name, line, offset in called_names(ast.parse(text)):
                answers = script.goto(line, len(lines[line - 1].encode()[:offset].decode()), follow_imports=True)
                unanswered += [] if answers else [(here, line, name)]
                for it in answers:
                    if it.type != "param" and it.module_path and it.module_path.is_relative_to(root):
                        calls.append((here, line, str(it.module_path.relative_to(root)), it.line))
        saved.write_text(json.dumps([calls, unanswered]))
    return ({tuple(it) for it in part} for part in json.loads(saved.read_text()))


def ask_bee(root):
    """The id of the function or class at each place, and the calls of each by resolution."""
    from bee.code.graph.project import Project
    from bee.code.graph.relations import Relations
    from bee.code.graph.resolution.resolver import Resolver
    from bee.code.graph.store import open_store
    from bee.stream.context import Context

    ids, calls, asked = {}, defaultdict(set), set()
    # The step that `bee-graph callers` takes, on a graph that is opened once.
    with open_store(Context(root)) as store:
        store.refresh(store.changes())
        store.hold_still()
        project = Project(str(root), store)
        relations = Relations(Resolver(project))
        for entity in (it for path in store.paths for it in project.file(path).entities()):
            path, symbol = entity.file.path, entity.declaration
            if symbol.kind not in ("class", "function", "method"):
                continue
            # Typed overloads and accessors are one function.
            ids[path, symbol.line] = target = f"{path}#{symbol.qualified}"
            found = [] if entity.identity in asked else [edge.relation for edge in relations.callers(entity)]
            asked.add(entity.identity)
            # Reads of a property are not put to the peer, and jedi takes `Cart()` for a call of the class alone.
            for it in (it for it in found if it.kind == "call" and not it.minor):
                if symbol.name != "__init__" or names_init(root, it):
                    calls[it.resolution].add((it.path, it.line, target))
    return ids, calls


def names_init(root, relation):
    return "__init__" in (root / relation.path).read_text(encoding="utf-8").split("\n")[relation.line - 1]


def compare_callers(requirement, show_differences):
    root = install(requirement, "--no-deps")
    places, unanswered = ask_jedi(root)
    ids, calls = ask_bee(root)
    truth = {(path, line, ids[home, start]) for path, line, home, start in places if (home, start) in ids}
    return agreement(requirement, root, truth, calls, unanswered, show_differences)


def table_head(peer):
    yield f"| Project | {peer}'s calls | Resolved: precision | recall | unjudged | All: precision | recall | unjudged |"
    yield "|---" * 8 + "|"


def agreement(project, root, truth, calls, unanswered, show_differences):
    """A row of the table."""
    cells = [project, len(truth)]
    for found in (calls["resolved"], calls["resolved"] | calls["name-only"]):
        unjudged = {it for it in found - truth if (*it[:2], it[2].replace("#", ".").rpartition(".")[2]) in unanswered}
        agreed = len(found & truth)
        cells += [f"{agreed / len(found - unjudged):.1%}", f"{agreed / len(truth):.1%}", len(unjudged)]
        if show_differences and found is calls["resolved"]:
            differences = [("only Bee", it) for it in found - truth - unjudged]
            differences += [("name-only" if it in calls["name-only"] else "only the peer", it) for it in truth - found]
            for who, (path, line, target) in sorted(differences):
                text = (root / path).read_text(encoding="utf-8").split("\n")[line - 1].strip()
                print(f"{who}: {path}:{line} {target}: {text}", file=sys.stderr)
    return f"| {' | '.join(map(str, cells))} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=("outline", "callers"))
    parser.add_argument("projects", nargs="*", default=PROJECTS, help="pip requirements")
    parser.add_argument("--differences", action="store_true", help="list the calls on which they differ")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    if options.what == "outline":
        return 0 if compare_outline() else 1
    print(*table_head("jedi"), sep="\n")
    for requirement in options.projects:
        print(compare_callers(requirement, options.differences), flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
