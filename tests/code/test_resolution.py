"""Names are resolved as each language does."""

import re
from collections import defaultdict

import pytest

from code_projects import PROJECTS, write_project
from support import write

every_language = pytest.mark.parametrize("language", PROJECTS)


def marked_calls(files):
    calls = defaultdict(set)
    for path, text in files.items():
        for number, line in enumerate(text.split("\n"), 1):
            for arrow, target in re.findall(r"([=~])> (\S+#\S+)", line):
                calls[target].add((path, number, "resolved" if arrow == "=" else "name-only"))
    return calls


def places(result):
    assert result.assert_valid().exit_code == 0, result.summary
    return {(it["path"], it["line"], it["resolution"]) for it in result.of("relation") if not it.get("minor")}


@every_language
def test_callers_are_the_marked_lines(language, bee):
    write_project(PROJECTS[language])
    expected = marked_calls(PROJECTS[language])
    assert {target: places(bee("graph", "callers", target)) for target in expected} == expected


@every_language
def test_callees_agree_with_callers(language, bee):
    write_project(PROJECTS[language])
    found = set()
    for path in (path for path in PROJECTS[language] if not path.endswith((".mod", ".toml"))):
        relations = bee("graph", "callees", path).assert_valid().of("relation")
        found |= {(it["to"], it["path"], it["line"]) for it in relations if it["resolution"] == "resolved"}
    for target, calls in marked_calls(PROJECTS[language]).items():
        if not re.search(r"__init__|constructor|Cart\.Cart", target):
            resolved = {(target, path, line) for path, line, resolution in calls if resolution == "resolved"}
            assert {call for call in found if call[0] == target} == resolved


@pytest.mark.parametrize(
    ("language", "path", "imported"),
    [
        ("python", "tests/test_cart.py", ["src/shop/cart.py", "src/shop/__init__.py", "src/shop/prices.py"]),
        ("python", "src/shop/__init__.py", ["src/shop/cart.py", "src/shop/prices.py"]),
        ("typescript", "src/view.tsx", ["src/index.ts", "some-package"]),
        ("typescript", "src/index.ts", ["src/prices.ts", "src/cart.ts"]),
        ("javascript", "main.js", ["lib/one.js", "lib/many.js", "lib/many.js"]),
        ("csharp", "Tests/CartTests.cs", ["Shop", "System.Collections.Generic"]),
        ("java", "src/app/Main.java", ["src/shop/Prices.java", "shop", "java.util.List"]),
        ("go", "main.go", ["errors", "cart", "errors"]),
        ("rust", "src/lib.rs", ["src/cart.rs", "src/prices/mod.rs", "src/cart.rs"]),
        ("rust", "tests/use.rs", ["src/cart.rs", "src/lib.rs"]),
        ("c", "src/cart.c", ["include/cart.h", "<stdio.h>"]),
        ("ruby", "test/cart_test.rb", ["lib/shop/cart.rb", "lib/shop/cart.rb", "json"]),
        ("php", "index.php", ["src/Cart.php", "src/Cart.php", "Psr\\Log"]),
        ("kotlin", "app/Main.kt", ["shop/Cart.kt", "shop", "kotlin.math.abs"]),
    ],
)
def test_imports(language, path, imported, bee):
    write_project(PROJECTS[language])
    relations = bee("graph", "imports", path).assert_valid().of("relation")
    assert [it.get("to") or it["name"] for it in relations] == imported
    assert all(("to" in it) == (it["resolution"] == "resolved") for it in relations)


@pytest.mark.parametrize(
    ("language", "target", "importers"),
    [
        ("python", "shop.prices", {"src/shop/__init__.py", "src/shop/cart.py", "tests/test_cart.py"}),
        ("python", "price", {"src/shop/cart.py"}),
        ("typescript", "src/prices.ts", {"src/cart.ts", "src/index.ts"}),
        ("typescript", "src/index.ts", {"src/view.tsx"}),
        ("typescript", "some-package", {"src/view.tsx"}),
        ("javascript", "one.js", {"main.js"}),
        ("csharp", "Shop/More.cs", {"Tests/CartTests.cs"}),
        ("csharp", "Shop.Tools", {"Shop/Usings.cs"}),
        ("java", "src/shop/Cart.java", {"src/app/Main.java"}),
        ("go", "cart/size.go", {"main.go"}),
        ("go", "cart", {"main.go"}),
        ("rust", "src/prices/mod.rs", {"src/lib.rs", "src/cart.rs"}),
        ("vue", "notify.ts", {"Form.vue", "List.svelte"}),
        ("c", "cart.h", {"src/cart.c", "src/main.c"}),
        ("ruby", "lib/shop/cart.rb", {"test/cart_test.rb"}),
        ("php", "src/Cart.php", {"index.php"}),
        ("kotlin", "shop/Cart.kt", {"app/Main.kt"}),
    ],
)
def test_importers(language, target, importers, bee):
    write_project(PROJECTS[language])
    assert {path for path, _, _ in places(bee("graph", "importers", target))} == importers


def test_references_take_in_imports_types_and_bases_but_no_strings_or_keywords(bee):
    write("a.py", "class Cart:\n    pass\n")
    write(
        "b.py", "from a import Cart\nclass Big(Cart): pass\ndef f(c: Cart):\n    f(Cart='Cart')  # Cart\n    Cart()\n"
    )
    relations = bee("graph", "references", "Cart").of("relation")
    assert [(it["line"], it["kind"], it["from"]) for it in relations] == [
        (1, "import", "b.py"), (2, "reference", "b.py#Big"), (3, "reference", "b.py#f"), (5, "call", "b.py#f"),
    ]  # fmt: skip


def test_a_python_class_body_is_no_scope_for_its_methods_and_a_default_is_read_outside(bee):
    write("a.py", "def size(): pass\nclass A:\n    def size(self, size=size()):\n        pass\n")
    write("b.py", "def size(): pass\nclass B:\n    def size(self):\n        return size()\n")
    assert places(bee("graph", "callers", "b.py#size")) == {("b.py", 4, "resolved")}
    assert places(bee("graph", "callers", "B.size")) == set()


def test_a_variable_of_two_types_is_not_called_resolved(bee):
    write("a.py", "class A:\n    def go(self): pass\nclass B:\n    def go(self): pass\nx = [A]\n")
    write(
        "b.py", "from a import A, B\ndef f():\n    it = A()\n    it = B()\n    it.go()\nit = A()\nit = B()\nit.go()\n"
    )
    assert places(bee("graph", "callers", "A.go")) == {("b.py", 5, "name-only"), ("b.py", 8, "name-only")}


def test_a_type_variable_rules_nothing_out_and_a_generator_is_entered(bee):
    head = "from typing import *\nT = TypeVar('T')\nclass A:\n    def go(self): pass\n"
    functions = "def top() -> T: ...\ndef opened() -> Iterator[A]: ...\n"
    write("a.py", f"{head}{functions}top().go()\nwith opened() as it:\n    it.go()\nfrom a import A\n")
    assert places(bee("graph", "callers", "go")) == {("a.py", 7, "name-only"), ("a.py", 9, "resolved")}


def test_cycles_of_imports_bases_and_values_end(bee):
    write("a.py", "from b import *\nfrom b import f\nclass A(B): pass\nx = y\ny = x\nx.go()\nf()\nA().go()\n")
    write("b.py", "from a import *\nfrom a import f\nclass B(A): pass\nclass C:\n    def go(self): pass\n")
    assert places(bee("graph", "callers", "go")) == {("a.py", 6, "name-only"), ("a.py", 8, "name-only")}


def test_what_a_module_imports_is_not_exported_through_a_barrel(bee):
    write("all.ts", 'export * from "./a"\nexport * from "./b"\nexport * from "./c"\n')
    write("a.ts", 'import { die } from "./all"\ndie()\n')
    write("b.ts", "export function die() {}\n")
    write("c.ts", 'import { die } from "./all"\ndie()\n')
    assert places(bee("graph", "callers", "die")) == {("a.ts", 2, "resolved"), ("c.ts", 2, "resolved")}


def test_very_many_declarations_of_a_name_still_give_every_call(bee):
    write("a.py", "class A:\n" + "    def f(self): self.f()\n" * 100)
    write("B.java", "class B {\n" + "".join(f"void g(T{n} a) {{ g(a); }}\n" for n in range(100)) + "}")
    assert places(bee("graph", "callers", "A.f")) == {("a.py", line, "resolved") for line in range(2, 102)}
    assert places(bee("graph", "callers", "B.java:2")) == {("B.java", line, "name-only") for line in range(2, 102)}
