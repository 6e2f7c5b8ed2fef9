import compilerlab as cl
from tests.lessons.reading import bars, names, rows, steps


def verdict(bench):
    bench.go_to(-1)
    return str(bench.verdict())


def test_our_inliner(lesson):
    assert cl.run(lesson["inliner"].value).output == cl.run(lesson.module).output == "3456\n"
    lesson.says("a value of another function")
    assert "%square is not defined in this function" in str(lesson["forward-use"].value)


def test_peeling(lesson):
    lesson.says("It leads to the *original* `loop`")
    bench = lesson.edit("peel").value
    assert "gives the same as before" in verdict(bench)
    assert names(bench.result()["loop.1"].successors) == {"loop", "done"} and bench.result()["done"].arguments
    lesson.says("the program prints 11 in place of 3")
    bench.set_hook("remap_value", False)
    assert verdict(bench).startswith("The verifier objects")
    bench.set_hook("remap_value", True)
    bench.remap("%i", "10")
    assert verdict(bench) == "It verifies, but `@main` now gives “11” in place of “3”."
    lesson.says("10. The peeled trip")
    assert "now gives “10”" in verdict(lesson["tens"].value)


def test_inlining(lesson):
    lesson.says("Each becomes a jump")
    assert "A return becomes a jump to the code after the call.\nA throw becomes a jump to the handler." in steps(
        lesson["throwing"]
    )
    lesson.says("One division, and the `ret`")
    plain, inlined = lesson["real"].value
    assert rows(plain.entry)[0] == "%call = call @share(%cake, 2)"
    assert rows(inlined.entry) == ["%div = div %cake, 2", "ret %div"]
    lesson.says("10, 20 and 0")
    assert bars(lesson["gain"].value)["retains"] == {"no pass": 20, "arc": 10, "inline": 20, "inline,arc": 0}
    assert "retain" not in str(cl.optimize(lesson.scales)["gross"])


def test_the_inliners_limit(lesson):
    lesson.says("more than 200 instructions")
    for size, is_inlined in ((200, True), (201, False)):
        module = cl.parse("func @g() {\n" + "print 1\n" * (size - 1) + "ret\n}\nfunc @f() {\ncall @g()\nret\n}")
        assert ("call" not in str(cl.optimize(module, "inline")["f"])) == is_inlined


def test_specialization(lesson):
    lesson.says("The verifier finds a `*$T`")
    bench = lesson.edit("special").value
    bench.set_hook("remap_type", False)
    assert "must be *$T, but %result is *i64" in verdict(bench)
    lesson.says("Only `print 1` and `ret`")
    assert rows(cl.optimize(lesson.generic, "specialize,inline,mem2reg,simplify-cfg")["main"].entry) == [
        "print 1",
        "ret",
    ]
    assert "specialize,inline,mem2reg,simplify-cfg" in lesson.cells["pipeline"].source
