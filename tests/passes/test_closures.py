"""The combiner, by running before and after."""

import pytest

import compilerlab as cl
from tests.support import PROGRAMS, checked, opcodes_in, output_of

NODE = (PROGRAMS / "opcodes.ir").read_text().split("func @same")[0]
# For each convention: the parameter, how the callee gets at the object and lets go, and how the caller captures it.
IN_MEMORY = "%s = alloc_stack<Node>; store %x, %s; %f = partial_apply @callee(%s)"
CONVENTIONS = {
    "owned": ("%x: owned Node", "", "release %x", "%f = partial_apply @callee(%x)", ""),
    "guaranteed": ("%x: guaranteed Node", "", "", "%f = partial_apply @callee(%x)", ""),
    "in": ("%p: in *Node", "%x = load %p", "destroy_addr %p", f"{IN_MEMORY}; dealloc_stack %s", ""),
    "in_guaranteed": ("%p: in_guaranteed *Node", "%x = load %p", "", f"{IN_MEMORY}; dealloc_stack %s", ""),
    "inout": ("%p: inout *Node", "%x = load %p", "%new = call @node(8); assign %new, %p", IN_MEMORY, "destroy_addr %s"),
}
SHAPES = {
    "never": "",
    "once": "CALL",
    "twice": "CALL; CALL",
    "in a loop": "br loop(0); loop(%i: i64):; CALL; %j = add %i, 1; %more = cmp.lt %j, 3; cond_br %more -> loop(%j), out; out:",
    "on one branch": "cond_br %c -> yes, out; yes:; CALL; br out; out:",
    "escaping": "CALL; call @escape(%f, %c)",
}


def program(convention, shape, throws):
    parameter, get, end, capture, after = CONVENTIONS[convention]
    body = SHAPES[shape]
    for n in range(body.count("CALL")):
        # Other edges enter both of the invoke's targets, so a release put at the head of either would be wrong.
        invoke = (
            f"cond_br %skip -> ok{n}, other{n}; other{n}:; invoke @maybe(%skip) -> go{n}, bad{n}; go{n}:; invoke %f(%c) -> ok{n}, bad{n}; "
            f"bad{n}:; %e{n}: i64 = landing_pad; print %e{n}; br ok{n}; ok{n}:"
        )
        body = body.replace("CALL", invoke if throws else "call %f(false)", 1)
    text = f"""
        func @callee(%fail: i1, {parameter}) throws {{
          {get}; call @bye(%x); {end}; cond_br %fail -> no, yes; no:; throw 99; yes:; ret }}
        func @maybe(%fail: i1) throws {{ cond_br %fail -> no, yes; no:; throw 98; yes:; ret }}
        func @escape(%f: guaranteed (i1) throws -> void, %c: i1) {{ call %f(false); ret }}
        func @test(%c: i1, %skip: i1) {{
          %x = call @node(7); {capture}; {body}; print "before"; release %f; print "after"; {after}; ret }}"""
    return cl.parse(NODE + text.replace("; ", "\n"))


@pytest.mark.parametrize("throws", [False, True], ids=["apply", "try_apply"])
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("convention", CONVENTIONS)
def test_the_same_output_and_nothing_leaked(convention, shape, throws):
    before = program(convention, shape, throws)["test"]
    after = checked(before, "closures")
    assert opcodes_in(after)["partial_apply"] == (shape == "escaping")
    assert all(i.operands[0].spelling[0] == "@" for i in after.instructions() if i.opcode.name in ("call", "invoke"))
    for arguments in ([0, 0], [1, 0], [0, 1]):
        assert output_of(after, arguments) == output_of(before, arguments)


def test_it_declines_on_a_critical_edge_and_changes_nothing():
    module = program("in", "twice", False)
    text = (
        str(module)
        .replace('print "before"', "cond_br %c -> more, out\nmore:\nrelease %f\nbr out\nout:")
        .replace('release %f\n  print "after"', "")
    )
    before = cl.parse(text)["test"]
    assert str(checked(before, "closures")) == str(before)
    assert "dies on the critical edge `entry` → `out`" in cl.trace(before, "closures").explanation()


def test_substitutions_carry_over():
    module = cl.compile(
        "func f<T>(x: T) -> T { let get = func() -> T { return x }; return get() }\nfunc main() { print(f(5)) }"
    )
    better = checked(module, "closures")
    assert "call<$T> @f.closure(" in str(better["f"]) and output_of(better) == "5"


@pytest.mark.parametrize("call", ["call %p()", "call %p(1, 2)", "call %p(true)", "%r: i64 = call %p(1)"])
def test_a_call_that_casts_the_closure_to_what_it_is_not_is_left(call):
    module = cl.parse(
        f"declare @g(i64, i64)\nfunc @f() {{\n%c = partial_apply @g(7)\n%p: ptr = cast %c\n{call}\nrelease %c\nret\n}}"
    )
    assert str(cl.optimize(module, "closures")) == str(module)
