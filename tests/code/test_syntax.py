"""Valid code that a grammar refuses is read whole, and an error costs only what it is in."""

import pytest

from support import write


def names(result):
    return " ".join(it["id"].partition("#")[2].partition("(")[0] for it in result.assert_valid().of("symbol"))


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.ts", "interface I<in out A, /* b */ out B = 1> { x: A }", "I I.x"),
        ("a.ts", "interface I {\n  (a: 1): B<C>\n  // why\n  <T>(a: T): T\n  last: 1\n}", "I I.last"),
        ("a.ts", "export type * as all from './a'\nexport { b } from './b' with { type: 'json' }\nlet c", "c"),
        ("a.ts", "const a: import('b').C<D>[] = f<typeof import('e')>()", "a"),
        ("a.ts", "interface I {\n  a: 1\n  in_stock: 2\n  abstract: 3\n}", "I I.a I.in_stock I.abstract"),
        ("a.ts", "class A { static accessor b = 1 }", "A A.b"),
        ("a.ts", "declare module 'm' {\n  global {\n    var a: 1\n  }\n}", "m m.a"),
        ("a.ts", "export default function (a: 1): void;", "default"),
        ("a.ts", "type T = [symbol: string] | keyof readonly any[]", "T"),
        ("a.ts", "export const { a, b: c, ...d } = f(), [e = g] = h", "a c d e"),
        ("a.tsx", 'const F = () => <a href="?a&b">R & D</a>', "F"),
        ("a.jsx", 'const F = () => <p class="a">R & D</p>', "F"),
        ("a.js", "exports.a = 1; exports.B = class {}; const { c } = require('c')", "a B"),
        ("a.vue", '<p>it\'s</p><script lang="tsx">const a = <b/></script><script setup>let c</script>', "a c"),
        ("a.svelte", '<!-- <script>let a</script> --><script type="application/json">{"b":</script>', ""),
        ("a.py", "lazy import a\nclass B[T = int]: ...\nc, d = e = 1, 2\ntry:\n    f = 1\nexcept G: ...", "B c d e f"),
        ("a.go", "package a\nconst b, c = 1, 2\nfunc (s S) M[T any]() { _ = new(1 + 2) }", "b c S.M"),
        ("a.rs", "gated! {\n  fn a() {}\n}\nlazy_static! { static ref B: u8 = 1; }", "a B"),
        ("a.rs", "cfg_if! {\n  if #[cfg(a)] { fn a() {} } else { fn b() {} }\n}\nfn c() {}", "a b c"),
        ("a.c", "API(int) a(void);\nstatic noinline int __init b(void) { return 0; }", "a b"),
        ("a.c", "#if A\nint a(int b) {\n#else\nint a(void) {\n#endif\n}\nint c;", "a c"),
        ("a.c", "int a(void)\n{\n  each(b, c) {\n    d();\n  }\n}", "a"),
        ("a.h", '#ifdef __cplusplus\nextern "C" {\n#endif\nint a();\n#ifdef __cplusplus\n}\n#endif', "a"),
        ("a.h", "class API A {\n  Q_OBJECT\npublic slots:\n  void b() NOTHROW;\n};", "A A.b"),
        ("a.cpp", 'TEST_CASE("adds (two)", "[a]") {\n  f();\n}', "TEST_CASE"),
        ("a.kt", "interface I { fun m() }\n@A(1)\nclass B\n@C\nprivate constructor(val d: E) {}", "I I.m B B.d"),
    ],
)
def test_valid_code_is_read_whole(path, text, expected, bee):
    result = bee("outline", write(path, f"{text}\n"))
    assert (names(result), result.exit_code, result.warning_codes) == (expected, 0, [])


def test_signatures_are_as_written(bee):
    write("a.ts", "export interface Box<in out T> {\n  in_stock: import('a').B<T>\n}\n")
    signatures = [it["signature"] for it in bee("outline", "a.ts").of("symbol")]
    assert signatures == ["export interface Box<in out T>", "in_stock: import('a').B<T>"]


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.ts", "function a() {\n  f(\n}\nclass C {\n  m() { if ( }\n  n() {}\n}", "a C C.m C.n"),
        ("a.ts", "function a() {\n  f()\n\nfunction b() {}", "a b"),
        ("a.ts", "function a() {\n  const s = `x\n}\nfunction b() {}", "a b"),
        ("a.ts", "class C {\n  m() {\n    if (x) {\n  }\n  n() {}\n}\nclass D {}", "C C.m C.n D"),
        ("a.ts", "class C {\n  m() {}\n  n() {\n    f(", "C C.m C.n"),
        ("a.py", "def a():\n    x = (1,\nclass C:\n    def m(s):\n        y = [\n    def n(s): ...", "a C C.m C.n"),
        ("a.go", "package p\nfunc a() {\n\tif x {\n}\nfunc b() {}", "a b"),
        ("a.cs", "class A\n{\n  void a()\n  {\n    if (x) {\n  }\n  void b() {}\n}", "A A.a A.b"),
        ("a.rb", "class A\n  def a\n    if x\n  end\n  def b\n  end\nend\nclass B\nend", "A A.a A.b B"),
        ("a.php", '<?php\nclass A {\n  function a() {\n    f("x);\n  }\n  function b() {}\n}', "A A.a A.b"),
        ("a.kt", "class A {\n  fun a() {\n    f(\n  }\n  fun b() {}\n}", "A A.a A.b"),
        ("a.c", "int a(void)\n{\n  if (x) {\n}\nint b(void) { }", "a b"),
    ],
)
def test_an_error_does_not_cost_the_rest(path, text, expected, bee):
    result = bee("outline", write(path, f"{text}\n"))
    assert (names(result), result.issue_codes) == (expected, ["syntax-error"])


def test_items_that_a_macro_makes_are_said_to_be_missing(bee):
    result = bee("outline", write("a.rs", "fn a() {}\nbitflags! {\n  pub struct Flags: u8 { const B = 1; }\n}\n"))
    assert (names(result), [(it["code"], it["line"]) for it in result.summary["warnings"]]) == (
        "a",
        [("unexpanded-macro", 2)],
    )
    assert [(it["code"], it["line"]) for it in bee("pack", "a.rs#Flags").summary["issues"]] == [("syntax-error", 3)]


def test_pack_says_undeclared_only_of_what_is_not_in_unread_lines(bee):
    write("a.ts", "type Lost = <<{ (\nfunction kept() {}\n")
    write("b.lua", "function lost() end\n")
    places = ("a.ts#kept", "a.ts#Lost", "a.ts#other", "b.lua#lost")
    assert [bee("pack", it).issue_codes for it in places] == [[], ["syntax-error"], ["not-found"], ["unsupported"]]
