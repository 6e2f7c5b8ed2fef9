"""Conditions, which become control flow without ever being a value (Clang's `EmitBranchOnBoolExpr`).

`if a && b` needs no Bool for `a && b`: if `a` is false, go to the else block at once. The exception is a
condition with a temporary that may be an object's last reference. That must live until the whole
condition is done, so the condition is first worked out as a value.
"""

from collections.abc import Callable

from compilerlab.cleanups.conditional import Branch, merge_arms
from compilerlab.cleanups.managed import Managed
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block
from compilerlab.ir.values import Value, literal
from compilerlab.mini import syntax as ast
from compilerlab.mini.constants import fold
from compilerlab.mini.lowering.expressions import ExpressionLowering
from compilerlab.mini.lowering.places import NOTHING, Place
from compilerlab.mini.types import VOID, ArrayType, Builtin, Type, TypeParameter, lower


class ConditionLowering(ExpressionLowering):
    def full_value(self, expression: ast.Expression, type: Type | None = None) -> Value:
        """The value, with its temporaries ended and its own cleanup forwarded to the caller."""
        with self.stack.scope() as scope:
            scope.kept.append(self.value_as(expression, type or expression.type).forward(self.stack))
        return scope.kept[0]

    def branch_on_statement(self, condition: ast.Expression, yes: Block, no: Block) -> None:
        """Branch on the condition of an `if` or a `while`, whose temporaries end before the body."""
        if _is_quiet(condition) or fold(condition) is not None:
            self._branch_on(condition, yes, no)
        else:
            self.emit(op.COND_BR, self.full_value(condition), to=[yes, no])

    def _branch_on(self, condition: ast.Expression, yes: Block, no: Block) -> None:
        if (constant := fold(condition)) is not None:
            self.emitter.jump(yes if constant else no)
            return
        match condition:
            case ast.Prefix(operator="!"):
                self._branch_on(condition.operand, no, yes)
            case ast.Binary(operator="&&" | "||" as operator, left=left, right=right):
                neutral = operator == "&&"  # `true && x` and `false || x` are both just `x`.
                if neutral in (fold(left), fold(right)):
                    self._branch_on(right if fold(left) == neutral else left, yes, no)
                    return
                middle = self.emitter.new_block("and.right" if neutral else "or.right")
                self._branch_on(left, *((middle, no) if neutral else (yes, middle)))
                self._go_on(middle, right, yes, no)
            case ast.Choice():
                first, second = self.emitter.new_block("cond.true"), self.emitter.new_block("cond.false")
                self._branch_on(condition.condition, first, second)
                self._go_on(first, condition.yes, yes, no)
                self._go_on(second, condition.no, yes, no)
            case _:
                self.emit(op.COND_BR, self.full_value(condition), to=[yes, no])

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

        def arm(operand: ast.Expression) -> Callable[[], Value | None]:
            def emit() -> Value | None:
                value = self.value_as(operand, type)
                if slot:
                    self.initialize(Place(slot), value)
                return None if slot or type == VOID else value.forward(self.stack)

            return emit

        if isinstance(expression, ast.Choice):
            condition, arms = expression.condition, [arm(expression.yes), arm(expression.no)]
        else:
            condition, is_and = expression.left, expression.operator == "&&"
            arms = [arm(expression.right), lambda: literal(not is_and)][:: 1 if is_and else -1]
        fork, yes, no = self.emitter.point, self.emitter.new_block("cond.true"), self.emitter.new_block("cond.false")
        if _is_quiet(condition):
            self._branch_on(condition, yes, no)
        else:
            self.emit(op.COND_BR, self.expression(condition).value, to=[yes, no])
        value = merge_arms(self.stack, fork, [Branch(yes, arms[0]), Branch(no, arms[1])], "cond.end") or slot
        return self.own(value) if value else NOTHING


def _is_quiet(expression: ast.Expression) -> bool:
    """Whether its temporaries can end early unnoticed, because each is a copy of a `let` that lives on."""
    if isinstance(expression, ast.Name):
        is_var = isinstance(expression.meaning, ast.Variable) and expression.meaning.is_in_memory
        return not is_var or isinstance(expression.type, (Builtin, ArrayType))
    return isinstance(expression.type, (Builtin, ArrayType)) and all(map(_is_quiet, ast.operands(expression)))
