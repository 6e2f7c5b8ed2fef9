"""The call graph: which functions a function's body names."""

from collections import Counter
from collections.abc import Iterable

from compilerlab.analysis.orders import postorder
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction


def mentioned(function: Function) -> list[Function]:
    """The functions with bodies that it calls, closes over, or gives to an object as a deinit."""
    operands = (value for instruction in function.instructions() for value in instruction.used_values())
    return list(dict.fromkeys(value for value in operands if isinstance(value, Function) and value.blocks))


def reachable_from(function: Function) -> list[Function]:
    """The function, after all those that it leads to."""
    return postorder([function], mentioned)


def uncounted_calls(functions: Iterable[Function]) -> str:
    """What to tell someone who is counting retains in code that has Swift's, which are no opcodes of ours."""
    among = set(functions)
    modules = {function.module for function in among}
    runtime = [value for module in modules for value in module.globals.values() if "counts" in value.attrs]
    calls = [(callee, user) for callee in runtime for user in callee.users if isinstance(user, Instruction)]
    names = Counter(callee.name for callee, call in calls if call.block.function in among)
    if not names:
        return ""
    listed = ", ".join(f"{count:,} of `{name}`" for name, count in names.most_common())
    return (
        f"This code has calls that are Swift's own retains and releases: {listed}. They are not counted or removed "
        "here, nor by LLVM's ARC optimizer, which knows only Objective-C's. Swift optimizes its counting earlier, in "
        "SIL: write that with `swiftc -emit-silgen FILE.swift -o FILE.sil`, and run `copy-propagation` on it."
    )
