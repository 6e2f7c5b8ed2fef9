import pytest

import compilerlab as cl
from tests.support import TOUR, error_of, output_of

NEW = "%x = alloc_object<Node>"
SLOTS = "%a = alloc_stack<i64>; %b = alloc_stack<i64>"
FAULTS = {
    f"{NEW}": ("leak", "a release is missing"),
    f"{NEW}; release %x; retain %x": ("use after free", "Node#1 is retained after it died"),
    f"{NEW}; %f: *i64 = field.id %x; release %x; store 1, %f": ("use after free", "used after it died"),
    "%b: box<i64> = cast 3; %a = contents %b; store 1, %a": ("bad access", "no memory at 3"),
    f"{NEW}; %b: box<i64> = field.id %x; %a = contents %b; %n = load %a": ("uninitialized", "Node#1.id"),
    f"{NEW}; release %x; release %x": ("double release", "released after it died"),
    f"{NEW}; %p = pool_push; autorelease %x; release %x; pool_pop %p": ("double release", "released after"),
    f"{NEW}; %u = to_unowned %x; unowned_retain %u; release %x": ("leak", "unowned reference"),
    f"{NEW}; retain %x; dealloc %x": ("use after free", "not the one reference"),
    f"{SLOTS}; %v = load %a": ("uninitialized", "nothing has been written"),
    f"{SLOTS}; store 1, %a; %v = load %a [take]; %w = load %a": ("uninitialized", "has been taken or destroyed"),
    f"{SLOTS}; assign 1, %a": ("uninitialized", "nothing has been written"),
    "br next(undef: i64); next(%n: i64):; print %n": ("uninitialized", "%n was never given a value"),
    f"{SLOTS}; dealloc_stack %a; dealloc_stack %b": ("stack misuse", "made later"),
    f"{SLOTS}; dealloc_stack %b; store 1, %b": ("stack misuse", "after it was freed"),
    f"{SLOTS}; cond_br true -> out, free; free:; dealloc_stack %a; br out; out:": (
        "stack misuse",
        "without a `dealloc",
    ),
    f"%s = stack_save; {SLOTS}; stack_restore %s; store 1, %a": ("stack misuse", "after it was freed"),
    f"{SLOTS}; %e = offset %a, 1; store 1, %e": ("bad access", "none numbered 1"),
    "store 1, null": ("bad access", "no memory at null"),
    "br spin; spin:; br spin; never:": ("limit", "still running after 1,000 steps"),
}


@pytest.mark.parametrize("body", FAULTS)
def test_a_fault_is_reported(body):
    (fault,) = cl.run(cl.parse("func @main() {\n" + body.replace("; ", "\n") + "\nret\n}"), max_steps=1000).faults
    assert fault.kind == FAULTS[body][0]
    assert FAULTS[body][1] in fault.message


def test_a_fault_says_where_the_object_was_made_died_and_was_touched():
    (fault,) = cl.run(cl.parse(f"func @main() {{\n{NEW}\nrelease %x\nretain %x\nret\n}}")).faults
    assert [place.location.line for place in (fault.made_at, fault.died_at, fault.at)] == [2, 3, 4]
    assert all(word in str(fault) for word in ("made at <text>:2:1", "died at <text>:3:1", "touched at <text>:4:1"))


MINI_FAULTS = {
    "var n = 9223372036854775807\nprint(n + 1)": "overflow",
    "var n = -9223372036854775808\nprint(n / -1)": "overflow",
    "var n = 0\nprint(1 % n)": "division by zero",
    "var a: [[Int; 2]; 3]\nprint(a[0][2])": "index out of bounds",
    "var a: [Int; 2]\na[-1] = 0": "index out of bounds",
    "var n = -1\nvar a: [[Int; n]; n]": "size is negative",
    "var n = 1000000000\nvar a: [Int; n]": "limit of 5,000,000 elements",
    "unowned let u = N(nil)\nprint(u == nil)": "unowned reference is read after N#1 died",
    "print(1)\nmain()": "does a recursion never end",
}


@pytest.mark.parametrize("body", MINI_FAULTS)
def test_a_trap_shows_its_source_line(body):
    (fault,) = cl.run(cl.compile(f"class N {{ var next: N? }}\nfunc main() {{ {body} }}")).faults
    assert MINI_FAULTS[body] in fault.message
    assert body.split("\n")[1] in str(fault)


def test_a_leak_shows_its_cycle():
    source = "class N { var a: N?; var b: N? }\nfunc main() { let n = N(nil, N(nil, nil)); n.a = N(n, nil) }"
    (fault,) = cl.run(cl.compile(source)).faults
    assert "N#2 -> N#3 -> N#2" in fault.message or "N#3 -> N#2 -> N#3" in fault.message


def test_a_deinit_may_not_keep_self():
    source = "class K { var kept: N? }\nclass N { let k: K; deinit { self.k.kept = self } }\nfunc main() { let k = K(nil); N(k) }"
    assert "kept a strong reference" in cl.run(cl.compile(source)).faults[0].message


def test_pools_release_when_popped():
    module = cl.parse("""func @bye(%x: Node) { print "bye"\n ret }
        func @main() {
          %outer = pool_push
          %inner = pool_push
          %x = alloc_object<Node> @bye
          autorelease %x
          print 1
          pool_pop %outer
          print 2
          ret
        }""")
    assert output_of(module) == "1 bye 2"


def test_what_cannot_be_run_is_an_error_not_a_fault():
    assert "no function `main`" in error_of(cl.run, cl.parse("func @f() { ret }"))
    vectors = cl.parse_llvm("define void @main() {\n %x = add <2 x i8> <i8 1, i8 2>, <i8 3, i8 4>\n ret void\n}")
    assert "<text>:2:2: error: the interpreter does not run `%x = other.add" in error_of(cl.run, vectors)


def test_a_run_can_be_stepped_and_plotted():
    run = cl.run(cl.load(TOUR))
    player = cl.step(run)
    texts = [step.text for step in player.trace.steps]
    assert any("The count of Node#2 goes down to 0, so it dies." in text for text in texts)
    assert texts[-1] == "The run is over, and nothing is left allocated."
    assert all(step.graph().title == "The heap" for step in player.trace.steps)
    assert [axes.get_ylabel() for axes in cl.chart_counts(run).axes] == ["Node#1", "Node#2", "Node#3", "closure#1"]


@pytest.mark.parametrize("use", ["unowned_retain", "retain_unowned"])
def test_a_forged_unowned_reference_is_declined(use):
    module = cl.parse(f"func @main() {{\n%u: unowned<C> = cast 3\n{use} %u\nret\n}}")
    assert "no `to_unowned` made" in error_of(cl.run, module)


def test_the_bytes_of_a_narrow_value_that_holds_no_number_can_be_read():
    module = cl.parse("func @main() -> i8 {\n%pad: i1 = landing_pad\n%byte: i8 = extract_at %pad\nret %byte\n}")
    assert cl.run(module).result == 0
