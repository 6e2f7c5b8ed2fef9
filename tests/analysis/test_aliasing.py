import pytest

import compilerlab as cl
from compilerlab.analysis import Alias, alias, alias_of
from compilerlab.analysis.aliasing_events import Answered, Rule
from tests.support import assert_agrees_with_llvm, error_of, function

# Two weak stores and a load make the answer visible in opt-19's output too.
TEMPLATE = """
@g = global ptr null
@byte = global i8 0
declare ptr @make()
declare void @keep(ptr)
declare void @borrow(ptr nocapture)
define ptr @f(ptr %x, ptr dereferenceable(8) %wide, i1 %c) {{
  %s = alloca ptr
  %t = alloca ptr
  {setup}
  call ptr @llvm.objc.storeWeak(ptr {a}, ptr %x)
  call ptr @llvm.objc.storeWeak(ptr {b}, ptr %wide)
  %found = call ptr @llvm.objc.loadWeak(ptr {a})
  store ptr %found, ptr @g
  ret ptr {returned}
}}"""
CASES = [
    ("", "%s", "%t", "null", Alias.NO),
    ("", "%s", "%x", "null", Alias.NO),
    ("", "%x", "@g", "null", Alias.MAY),
    ("", "%wide", "@byte", "null", Alias.NO),
    ("", "%wide", "@g", "null", Alias.MAY),
    ("%z = getelementptr i8, ptr %s, i64 0", "%s", "%z", "null", Alias.MUST),
    ("%z = getelementptr i8, ptr %s, i64 8", "%s", "%z", "null", Alias.MAY),
    ("%z = select i1 %c, ptr %t, ptr @g", "%s", "%z", "null", Alias.NO),
    ("%z = select i1 %c, ptr %t, ptr %s", "%s", "%z", "null", Alias.MAY),
    ("%z = call ptr @make()", "%s", "%z", "null", Alias.MAY),  # The weak calls themselves capture %s.
]


@pytest.mark.parametrize(("setup", "a", "b", "returned", "expected"), CASES)
def test_alias(setup, a, b, returned, expected):
    f = cl.parse_llvm(TEMPLATE.format(setup=setup, a=a, b=b, returned=returned))["f"]
    first, second = (call.operands[0] for call in f.instructions() if call.opcode.name == "store_weak")
    assert alias(first, second, f) is alias(second, first, f) is expected
    assert cl.trace(f, alias_of(a, b)).events[-1].answer is expected


LOCALS = """
    %s = alloc_stack<ptr>
    %t = alloc_stack<ptr>
    %made = call @make()
    %either = select %c, %s, %t
    %n = add 1, 2
    store %x, %s
    release %made
    ret"""


@pytest.mark.parametrize(
    ("a", "b", "rules"),
    [
        ("%s", "%s", [Rule.SAME_VALUE]),
        ("%s", "@g", [Rule.DISTINCT_OBJECTS]),
        ("%s", "%x", [Rule.OLDER_THAN_LOCAL]),
        ("%s", "%made", [Rule.NOT_CAPTURED]),
        ("%x", "%made", [Rule.NOTHING_KNOWN]),
        ("%either", "%x", [Rule.OLDER_THAN_LOCAL, Rule.OLDER_THAN_LOCAL, Rule.BY_SOURCES]),
    ],
)
def test_each_answer_names_its_rule(a, b, rules):
    assert [e.rule for e in cl.trace(function(LOCALS), alias_of(a, b)).events if isinstance(e, Answered)] == rules


def test_all_of_a_functions_pointers_can_be_stepped_through():
    steps = cl.trace(function(LOCALS), "aliases").steps
    assert "the address of `%s` never gets out, so `%made` cannot have come by it" in steps[1].text
    assert [row.cells for row in steps[-1].table().rows] == [("never the same address",)]


@pytest.mark.parametrize(("name", "message"), [("%n", "only pointers"), ("%nope", "no value"), ("@nope", "no global")])
def test_a_question_about_no_pointer_is_refused(name, message):
    assert message in error_of(cl.trace, function(LOCALS), alias_of("%s", name))


@pytest.mark.llvm
@pytest.mark.parametrize(("setup", "a", "b", "returned", "expected"), CASES)
def test_llvm_gives_the_same_answer(setup, a, b, returned, expected):
    assert_agrees_with_llvm(TEMPLATE.format(setup=setup, a=a, b=b, returned=returned))


@pytest.mark.llvm
@pytest.mark.parametrize(
    "use", ["", "call void @keep(ptr %s)", "call void @borrow(ptr %s)", "icmp eq ptr %s, null", "icmp eq ptr %s, %x"]
)
@pytest.mark.parametrize("returned", ["null", "%s"])
def test_llvm_agrees_on_what_captures(use, returned):
    assert_agrees_with_llvm(f"""
        declare void @keep(ptr)
        declare void @borrow(ptr nocapture)
        define ptr @f(ptr %x, i64 %n) {{
          %s = alloca [2 x ptr]
          {use}
          %field = getelementptr ptr, ptr %s, i64 1
          %o = inttoptr i64 %n to ptr
          call ptr @llvm.objc.retain(ptr %o)
          call void @keep(ptr null)
          load ptr, ptr %field
          call void @llvm.objc.release(ptr %o), !clang.imprecise_release !{{}}
          ret ptr {returned}
        }}""")
