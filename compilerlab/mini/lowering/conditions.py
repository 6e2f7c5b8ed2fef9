"""Conditions, which become control flow without ever being a value (Clang's `EmitBranchOnBoolExpr`).

`if a && b` needs no Bool for `a && b`: if `a` is false, go to the else block at once. The exception is a
condition with a temporary that may be an object's last reference. That must live until the whole
condition is done, so the condition is first worked out as a value.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from compilerlab.cleanups.conditional import Branch, merge_arms
from compilerlab.cleanups.managed import Managed
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block
from compilerlab.ir.values import Value, literal
from compilerlab.mini import syntax as ast
from compilerlab.mini.constants import fold
from compilerlab.mini.lowering.memory import NOTHING, LValue
from compilerlab.mini.types import VOID, ArrayType, Builtin, Type, TypeParameter, lower

if TYPE_CHECKING:
    from compilerlab.mini.lowering.expressions import Expressions


class Conditions:
    """A condition's operands are expressions, and an expression may hold a condition, so the two call each other."""

    def __init__(self, expressions: Expressions) -> None:
        self.expressions = expressions
        self.memory, self.stack = expressions.memory, expressions.stack
        self.emitter, self.emit = expressions.emitter, expressions.emit

    def branch_on_statement(self, condition: ast.Expression, yes: Block, no: Block) -> None:
        """Branch on the condition of an `if` or a `while`, whose temporaries end before the body."""
        if _is_quiet(condition) or fold(condition) is not None:
            self._branch_on(condition, yes, no)
        else:
            self.emit(op.COND_BR, self.expressions.full_value(condition), to=[yes, no])

    def _branch_on(self, condition: ast.Expression, yes: Block, no: Block) -> None:
        if (constant := fold(condition)) is not None:
            self.emitter.jump(yes if constant else no)
            return
        match condition:
            case ast.Prefix(operator="!"):
                self._branch_on(condition.operand, no, yes)
            case ast.Binary(operator="&&" | "||" as operator, left=left, right=right):
                neutral = operator == "&&"  # `true && x` and `false || x` are both just `x`.
                if fold(left) == neutral:
                    self._branch_on(right, yes, no)
                elif fold(right) == neutral:
                    self._branch_on(left, yes, no)
                elif operator == "&&":
                    middle = self.emitter.new_block("and.right")
                    self._branch_on(left, middle, no)
                    self._go_on(middle, right, yes, no)
                else:
                    middle = self.emitter.new_block("or.right")
                    self._branch_on(left, yes, middle)
                    self._go_on(middle, right, yes, no)
            case ast.Choice():
                first, second = self.emitter.new_block("cond.true"), self.emitter.new_block("cond.false")
                self._branch_on(condition.condition, first, second)
                self._go_on(first, condition.yes, yes, no)
                self._go_on(second, condition.no, yes, no)
            case _:
                self.emit(op.COND_BR, self.expressions.full_value(condition), to=[yes, no])

    def _go_on(self, block: Block, condition: ast.Expression, yes: Block, no: Block) -> None:
        if block.branches:
            self.emitter.start(block)
            self._branch_on(condition, yes, no)

    def short_circuit(self, expression: ast.Binary | ast.Choice) -> Managed:
        """The value of `&&`, `||` or `?:`. A generic one is moved into a slot that both arms share."""
        type = expression.type
        if (constant := fold(expression)) is not None:
            return Managed(literal(constant, lower(type)))
        slot = self.emitter.slot(lower(type), "chosen") if isinstance(type, TypeParameter) else None
        arm = partial(self._arm, type, slot)
        arms: list[Callable[[], Value | None]]
        if isinstance(expression, ast.Choice):
            condition, arms = expression.condition, [partial(arm, expression.yes), partial(arm, expression.no)]
        elif expression.operator == "&&":
            condition, arms = expression.left, [partial(arm, expression.right), partial(literal, False)]
        else:
            condition, arms = expression.left, [partial(literal, True), partial(arm, expression.right)]
        fork, yes, no = self.emitter.point, self.emitter.new_block("cond.true"), self.emitter.new_block("cond.false")
        if _is_quiet(condition):
            self._branch_on(condition, yes, no)
        else:
            self.emit(op.COND_BR, self.expressions.value(condition).value, to=[yes, no])
        value = merge_arms(self.stack, fork, [Branch(yes, arms[0]), Branch(no, arms[1])], "cond.end") or slot
        return self.memory.own(value) if value else NOTHING

    def _arm(self, type: Type, slot: Value | None, operand: ast.Expression) -> Value | None:
        """Emit one arm. Returns what it passes on to where the arms meet."""
        value = self.expressions.value_as(operand, type)
        if slot:
            self.memory.initialize(LValue(slot), value)
            return None
        return None if type == VOID else value.forward(self.stack)


def _is_quiet(expression: ast.Expression) -> bool:
    """Whether its temporaries can end early unnoticed, because each is a copy of a `let` that lives on."""
    if isinstance(expression, ast.Name):
        is_var = isinstance(expression.meaning, ast.Variable) and expression.meaning.is_in_memory
        return not is_var or isinstance(expression.type, (Builtin, ArrayType))
    return isinstance(expression.type, (Builtin, ArrayType)) and all(map(_is_quiet, ast.operands(expression)))
