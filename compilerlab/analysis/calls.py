"""The call graph: which functions a function's body names."""

from compilerlab.analysis.orders import postorder
from compilerlab.ir.functions import Function


def mentioned(function: Function) -> list[Function]:
    """The functions with bodies that it calls, closes over, or gives to an object as a deinit."""
    operands = (value for instruction in function.instructions() for value in instruction.used_values())
    return list(dict.fromkeys(value for value in operands if isinstance(value, Function) and value.blocks))


def reachable_from(function: Function) -> list[Function]:
    """The function, after all those that it leads to."""
    return postorder([function], mentioned)
