import pytest

import compilerlab as cl
from tests.support import STRATEGIES, error_of

PRELUDE = "class C { let id: Int; weak var w: C? }\nfunc t() throws { }\nfunc id<T>(x: T) -> T { return x }\n"
# The body of `main`, with ^ in front of the place that the error must point at.
ERRORS = {
    "print(1 ^2)": "expected `)` or `,`",
    "let x = ^@": "means nothing in Mini",
    'print(^"abc)': "not closed",
    "var i = 0; i +^= 1": "no compound assignment",
    "print(^99999999999999999999)": "does not fit",
    "let total = 1; print(^totl)": "did you mean `total`",
    "let a = 1; let ^a = 2": "already declared, on line 5",
    "let a = 1; ^a = 2": "make it a `var`",
    "let c = C(1, nil); c.^id = 2": "it is a `let`",
    "if ^1 { }": "compare it, as in `x != 0`",
    "let c: C? = nil; print(^c.id)": "unwrap it with `if let`",
    "let c: C = ^nil": "only `C?` can be nil",
    "let c = C(1, nil); print(c.^idd)": "did you mean `id`",
    "print(^C(1, nil))": "`print` writes an Int",
    "^C(1)": "takes 2 arguments, but is given 1",
    "^id(nil)": "do not tell what `T` is",
    "let f = ^id": "is generic",
    "var n: ^Int? = nil": "only a class can be optional",
    "weak var ^c: C = C(1, nil)": "must be `C?`",
    "var ^c: C": "needs a first value",
    "^t()": "must be marked with `try`",
    "try ^t()": "mark the function `throws`",
    "do { defer { ^throw 1 } } catch { }": "cannot leave a `defer`",
    "defer { ^return }": "cannot leave a `defer`",
    "while true { defer { ^break } }": "cannot leave a `defer`",
    "switch 1 { case 1: ^continue }": "inside a loop",
    "switch 1 { case 1: break\n^case 1: break }": "already has a case for 1",
    "^goto end; let x = 1; end:": "enter the scope of `x`",
    "^goto end; defer { }; end:": "enter the scope of the `defer`",
    "defer { ^goto end }; end:": "leave a `defer`",
    "^goto inside; defer { inside: }": "enter a `defer`",
    "do { let c = C(1, nil); ^goto *&&end }; end:": "skip the cleanup of `c`",
    "top: var n = 0; let f = 1; do { func() { n = 1 }() }; ^goto *&&top": "skip the cleanup of `n`",
    "^goto nowhere": "no label `nowhere`",
    "out: let f = func() { ^goto out }": "no label `out`",
    "a: print(1); ^a:": "already has a label",
    "var a: [Int; 2]; let b = ^a": "cannot be copied",
    "var a: [Int; 2]; func() { print(^a[0]) }": "cannot capture",
    "var ^a: [C; 2]": "starts as zeros",
    "let f = func(c: Bool) -> Int { if c { return 1 } ^}": "without returning Int",
    "let f = func(n: inout Int) { }; var n = 1; f(^n)": "needs a `&`",
    "print(true ^? 1 : false)": "one type",
}


@pytest.mark.parametrize("cleanups", STRATEGIES)
@pytest.mark.parametrize("body", ERRORS)
def test_an_error_names_its_place_and_cause(body, cleanups):
    marked = f"{PRELUDE}func main() {{\n{body}\n}}"
    before = marked[: marked.index("^")].split("\n")
    message = error_of(cl.compile, marked.replace("^", ""), cleanups)
    assert message.startswith(f"<text>:{len(before)}:{len(before[-1]) + 1}: error:"), message
    assert ERRORS[body] in message


def test_nesting_has_a_limit_and_works_up_to_it():
    def nested(depth):
        return f"func main() {{ {'if true { ' * depth} print({'1 + ' * depth} 1) {'}' * depth} }}"

    assert cl.run(cl.compile(nested(300))).output == "301\n"
    assert "nested more than 1,000 deep" in error_of(cl.compile, nested(3000))


@pytest.mark.parametrize("link", ["(", "(1 + ", "!", "1 + ", "f(", "a ? b : ", "a.", "func() { "])
def test_nesting_is_refused_without_reading_to_the_end(link):
    """The `#` would be an error of its own."""
    assert "nested more than 1,000 deep" in error_of(cl.compile, f"func main() {{ print({link * 20_000} #")


def test_a_function_type_takes_three_levels_and_the_error_allows_for_that():
    def nested(depth):
        return f"func f(x: {'(' * depth}Int{') -> Int' * depth}) {{}}"

    assert len(cl.compile(nested(330))["f"].parameters) == 1
    assert "a type may add several" in error_of(cl.compile, nested(340))


def test_defers_that_multiply_are_refused():
    body = "print(1)"
    for _ in range(20):
        body = f"while c {{ defer {{ {body} }}; if c {{ break }}; if c {{ continue }} }}"
    assert "grows past the limit" in error_of(cl.compile, f"func f(c: Bool) {{ {body} }}")
    assert len(cl.compile(f"func f(c: Bool) {{ {body} }}", "shared")["f"].blocks) < 300
