"""Modules of any size on which a pass has real work to do, and how to tell that it did.

uv run python -m tests.oracle.shapes variables 100
"""

import sys
from collections.abc import Callable
from typing import NamedTuple

import compilerlab as cl
from compilerlab.ir import Module
from compilerlab.passes.arc import events
from tests.oracle import long_function

DECLARATIONS = """\
declare i1 @maybe()
declare ptr @make()
declare void @use(ptr)
declare void @tick(i32)
declare ptr @llvm.objc.retain(ptr)
declare void @llvm.objc.release(ptr)
"""


def retain(name: str) -> str:
    return f"call ptr @llvm.objc.retain(ptr {name})"


def release(name: str) -> str:
    return f"call void @llvm.objc.release(ptr {name}), !clang.imprecise_release !{{}}"


def function(head: str, lines: list[str]) -> str:
    return f"define {head} {{\n" + "".join(f"{'' if line.endswith(':') else '  '}{line}\n" for line in lines) + "}\n"


def live_objects(n: int) -> str:
    """For `arc`: n objects, all alive across n branches. After 32 of those the paths overflow, and the walks give up."""
    lines = ["b0:"]
    for i in range(n):
        lines += [f"%x{i} = call ptr @make()", retain(f"%x{i}")]
    for i in range(n):
        lines += [f"%c{i} = call i1 @maybe()", f"br i1 %c{i}, label %use{i}, label %b{i + 1}"]
        lines += [f"use{i}:", f"call void @use(ptr %x{i})", f"br label %b{i + 1}", f"b{i + 1}:"]
    return function("void @f()", [*lines, *(release(f"%x{i}") for i in range(n) for _ in range(2)), "ret void"])


def live_in_a_row(n: int) -> str:
    """For `arc`: n objects, all alive through n blocks in a row, so that the walks never give up."""
    lines = []
    for i in range(n):
        lines += [f"%x{i} = call ptr @make()", retain(f"%x{i}")]
    for i in range(n):
        lines += [f"br label %b{i}", f"b{i}:", f"call void @use(ptr %x{i})"]
    return function("void @f()", [*lines, *(release(f"%x{i}") for i in range(n)), "ret void"])


def call_chain(n: int) -> str:
    """For `inline` and `arc-plus`: each function calls the next."""
    body = [[retain("%x"), f"call void @f{i + 1}(ptr %x)", release("%x"), "ret void"] for i in range(n)]
    return "".join(
        function(f"internal void @f{i}(ptr %x)" if i else "void @f(ptr %x)", lines)
        for i, lines in enumerate([*body, ["ret void"]])
    )


def variables(n: int) -> str:
    """For `mem2reg`: n variables, each set under a condition of its own."""
    lines = ["b0:", *(f"%v{i} = alloca i32" for i in range(n)), *(f"store i32 0, ptr %v{i}" for i in range(n))]
    for i in range(n):
        lines += [f"%c{i} = call i1 @maybe()", f"br i1 %c{i}, label %set{i}, label %b{i + 1}"]
        lines += [f"set{i}:", f"store i32 {i}, ptr %v{i}", f"br label %b{i + 1}", f"b{i + 1}:"]
    for i in range(n):
        lines += [f"%r{i} = load i32, ptr %v{i}", f"call void @tick(i32 %r{i})"]
    return function("void @f()", [*lines, "ret void"])


def empty_cases(n: int) -> str:
    """For `simplify-cfg`: a switch whose cases only jump on."""
    cases = " ".join(f"i32 {i}, label %case{i}" for i in range(n))
    lines = ["entry:", f"switch i32 %n, label %exit [{cases}]"]
    for i in range(n):
        lines += [f"case{i}:", "br label %exit"]
    return function("void @f(i32 %n)", [*lines, "exit:", "ret void"])


def deciding_branches(n: int) -> str:
    """For `simplify-cfg`: n branches, each of which is a constant only once the one before has been decided."""
    lines = ["join0:", "%c0 = icmp eq i32 0, 0"]
    for i in range(n):
        lines += [f"br i1 %c{i}, label %join{i + 1}, label %no{i}"]
        lines += [f"no{i}:", f"call void @tick(i32 {i})", f"br label %join{i + 1}"]
        lines += [f"join{i + 1}:", f"%c{i + 1} = phi i1 [true, %join{i}], [false, %no{i}]"]
    return function("void @f()", [*lines, "ret void"])


def dead_sums(n: int) -> str:
    """For `dce`: n sums that only feed each other."""
    sums = [f"%s{i + 1} = add i32 %s{i}, {i}" for i in range(n)]
    return function("void @f(i32 %s0)", [*sums, "ret void"])


def constant_diamonds(n: int) -> str:
    """For `sccp`: n diamonds in a row, whose arms agree on a constant that the next one uses."""
    lines = ["b0:", "%k0 = add i32 0, 0"]
    for i in range(n):
        lines += [
            f"%c{i} = call i1 @maybe()",
            f"%l{i} = add i32 %k{i}, 1",
            f"br i1 %c{i}, label %r{i}, label %b{i + 1}",
        ]
        lines += [f"r{i}:", f"%m{i} = add i32 1, %k{i}", f"br label %b{i + 1}", f"b{i + 1}:"]
        lines += [f"%k{i + 1} = phi i32 [%l{i}, %b{i}], [%m{i}, %r{i}]"]
    return function("void @f()", [*lines, f"call void @tick(i32 %k{n})", "ret void"])


def repeated_loads(n: int) -> str:
    """For `gvn`: n blocks, each of which loads the slot that the block before it stored."""
    lines = [f"%v{i} = alloca i32" for i in range(n)]
    for i in range(n):
        lines += [f"store i32 %n, ptr %v{i}", f"br label %b{i}"]
        lines += [f"b{i}:", f"%r{i} = load i32, ptr %v{i}", f"call void @tick(i32 %r{i})"]
    return function("void @f(i32 %n)", [*lines, "ret void"])


def invariant_loops(n: int) -> str:
    """For `licm`: n loops in a row, each with a product that does not change."""
    lines = ["b0:"]
    for i in range(n):
        lines += [f"br label %loop{i}", f"loop{i}:", f"%p{i} = mul i32 %n, {i}", f"call void @tick(i32 %p{i})"]
        lines += [f"%c{i} = call i1 @maybe()", f"br i1 %c{i}, label %loop{i}, label %b{i + 1}", f"b{i + 1}:"]
    return function("void @f(i32 %n)", [*lines, "ret void"])


def closures(n: int) -> str:
    """In Mini: n closures, all made before any is called, with a branch before each call."""
    made = "".join(f"let f{i} = func() -> Int {{ return box.id + {i} }}\n" for i in range(n))
    called = "".join(f"if n > {i} {{ print(f{i}()) }}\n" for i in range(n))
    return f"class Box {{ let id: Int }}\nfunc f(n: Int, box: Box) {{\n{made}{called}}}\n"


def generic_calls(n: int) -> str:
    """In Mini, for `specialize`: n generic functions, each called once."""
    generic = "".join(f"func same{i}<T>(x: T) -> T {{ return x }}\n" for i in range(n))
    return generic + "func main() {\n" + "".join(f"print(same{i}({i}))\n" for i in range(n)) + "}\n"


def llvm(shape: Callable[[int], str]) -> Callable[[int], Module]:
    return lambda n: cl.parse_llvm(DECLARATIONS + shape(n))


def mini(shape: Callable[[int], str]) -> Callable[[int], Module]:
    return lambda n: cl.compile(shape(n))


def fewer(opcode: str) -> Callable[[Module, Module], int]:
    def count(module: Module) -> int:
        return sum(instruction.opcode.name == opcode for f in module for instruction in f.instructions())

    return lambda before, after: count(before) - count(after)


def copies_of_one_value(n: int) -> Module:
    steps = "".join(
        f"%c{k} = copy_value %x\ncall @look(%c{k})\ndestroy_value %c{k}\nbr b{k}\nb{k}:\n" for k in range(n)
    )
    return cl.parse(f"declare @look(ptr)\nfunc @f(%x: owned ptr) [ossa] {{\n{steps}destroy_value %x\nret\n}}")


def calls_skipped(before: Module, after: Module) -> int:
    """How much shorter the chain of calls from `@f` has become."""

    def depth(function) -> int:
        length = 0
        while callees := [i.operands[0] for i in function.instructions() if i.opcode.name == "call"]:
            function, length = callees[0], length + 1
        return length

    return depth(before["f"]) - depth(after["f"])


def fewer_generic_calls(before: Module, after: Module) -> int:
    old, new = (
        [call for call in m["main"].instructions() if call.opcode.name == "call" and call.types]
        for m in (before, after)
    )
    return len(old) - len(new)


def products_hoisted(before: Module, after: Module) -> int:
    return sum(i.opcode.name == "mul" and not i.block.name.startswith("loop") for i in after["f"].instructions())


def objects_followed(before: Module, after: Module) -> int:
    """Nothing goes from `live_objects`, in LLVM either. The work is to start a search for each object."""
    return len({event.root for event in cl.trace(before["f"]).events if isinstance(event, events.Started)})


class Workload(NamedTuple):
    passes: str
    shape: str
    build: Callable[[int], Module]
    size: int  # The smaller of the two that are compared.
    work: Callable[[Module, Module], int]  # From the module before and after. It must come to at least the size.


WORKLOADS = [
    Workload("mem2reg", "variables", llvm(variables), 100, fewer("alloc_stack")),
    Workload("simplify-cfg", "empty_cases", llvm(empty_cases), 200, fewer("br")),
    Workload("simplify-cfg", "deciding_branches", llvm(deciding_branches), 100, fewer("cond_br")),
    Workload("dce", "dead_sums", llvm(dead_sums), 500, fewer("add")),
    Workload("sccp", "constant_diamonds", llvm(constant_diamonds), 100, fewer("add")),
    Workload("gvn", "repeated_loads", llvm(repeated_loads), 100, fewer("load")),
    Workload("licm", "invariant_loops", llvm(invariant_loops), 100, products_hoisted),
    Workload("closures", "closures", mini(closures), 50, fewer("partial_apply")),
    Workload("copy-propagation", "copies_of_one_value", copies_of_one_value, 200, fewer("copy_value")),
    Workload("specialize", "generic_calls", mini(generic_calls), 50, fewer_generic_calls),
    Workload("inline", "call_chain", llvm(call_chain), 12, calls_skipped),
    Workload("arc-plus", "call_chain", llvm(call_chain), 100, fewer("retain")),
    Workload("arc", "long_function", lambda n: cl.parse_llvm(long_function.module(n)), 400, fewer("retain")),
    Workload("arc", "live_objects", llvm(live_objects), 40, objects_followed),
]

if __name__ == "__main__":
    text = globals()[sys.argv[1]](int(sys.argv[2]))
    print(DECLARATIONS + text if "define" in text else text, end="")
