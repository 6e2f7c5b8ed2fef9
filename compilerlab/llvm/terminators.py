"""The instructions that end a block. Their edges get their values later, from the phis."""

from collections.abc import Callable

from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Edge, Instruction
from compilerlab.ir.types import BOOL, TOKEN, VOID
from compilerlab.llvm.context import Context


def block(cx: Context) -> Block:
    assert cx.operands.scope
    at = cx.tokens.index
    return cx.operands.scope.block(cx.tokens.name("%"), at)


def call_edges(cx: Context, call: Instruction) -> tuple[Edge, ...]:
    """Where an `invoke` or a `callbr` may go."""
    normal = _edge(cx, "to")
    return (normal, _edge(cx, "unwind")) if call.opcode is op.INVOKE else (normal, *_edges(cx))


def _edge(cx: Context, *before: str) -> Edge:
    cx.tokens.expect(*before, "label")
    return Edge(block(cx))


def _edges(cx: Context) -> tuple[Edge, ...]:
    cx.tokens.expect("[")
    return tuple(cx.tokens.separated(lambda: _edge(cx), "]"))


def _unwind_edge(cx: Context) -> tuple[Edge, ...]:
    cx.tokens.expect("unwind")
    if not cx.tokens.accept("to"):
        return (_edge(cx),)
    cx.tokens.expect("caller")
    return ()


def _branch(cx: Context, word: str) -> Instruction:
    if cx.tokens.token == "label":
        return Instruction(op.BR, successors=(_edge(cx),))
    cx.tokens.expect("i1")
    condition = cx.operands.value(BOOL)
    return Instruction(op.COND_BR, (condition,), successors=(_edge(cx, ","), _edge(cx, ",")))


def _switch(cx: Context, word: str) -> Instruction:
    operands, edges = [cx.operands.typed_value()], [_edge(cx, ",")]
    cx.tokens.expect("[")
    while not cx.tokens.accept("]"):
        operands.append(cx.operands.typed_value())
        edges.append(_edge(cx, ","))
    return Instruction(op.SWITCH, tuple(operands), successors=tuple(edges))


def _indirect_branch(cx: Context, word: str) -> Instruction:
    address = cx.operands.typed_value()
    cx.tokens.expect(",")
    return Instruction(op.INDIRECT_BR, (address,), successors=_edges(cx))


def _leave(cx: Context, word: str) -> Instruction:
    type = VOID if word == "unreachable" else cx.types.read()
    return Instruction(op.OPCODES[word], () if type is VOID else (cx.operands.value(type),))


def _leave_funclet(cx: Context, word: str) -> Instruction:
    cx.tokens.expect("from")
    pad = cx.operands.value(TOKEN)
    if word == "catchret":
        return Instruction(op.CATCH_RET, (pad,), successors=(_edge(cx, "to"),))
    return Instruction(op.CLEANUP_RET, (pad,), successors=_unwind_edge(cx))


def _catch_switch(cx: Context, word: str) -> Instruction:
    cx.tokens.expect("within")
    parent, handlers, unwind = cx.operands.value(TOKEN), _edges(cx), _unwind_edge(cx)
    attrs = {"unwinds": True} if unwind else {}
    return Instruction(op.CATCH_SWITCH, (parent,), successors=unwind + handlers, attrs=attrs)


RULES: dict[str, Callable[[Context, str], Instruction]] = {
    **dict.fromkeys(("ret", "resume", "unreachable"), _leave),
    **dict.fromkeys(("catchret", "cleanupret"), _leave_funclet),
    "br": _branch,
    "switch": _switch,
    "indirectbr": _indirect_branch,
    "catchswitch": _catch_switch,
}
