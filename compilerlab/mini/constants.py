"""Works out an expression's value at compile time, where that has no effect and cannot trap."""

from compilerlab.ir.arithmetic import checked
from compilerlab.mini import syntax as ast

OPCODES = {"+": "add", "-": "sub", "*": "mul", "/": "div", "%": "rem"}
OPCODES |= {"==": "cmp.eq", "!=": "cmp.ne", "<": "cmp.lt", "<=": "cmp.le", ">": "cmp.gt", ">=": "cmp.ge"}


def fold(expression: ast.Expression) -> int | None:
    """The value, with 1 and 0 for true and false, or None if it must be left to run time."""
    match expression:
        case ast.Constant(value=int(value)):
            return int(value)
        case ast.Prefix(operator="!" | "-") if (operand := fold(expression.operand)) is not None:
            return 1 - operand if expression.operator == "!" else checked("sub", 0, operand)
        case ast.Choice() if (condition := fold(expression.condition)) is not None:
            return fold(expression.yes if condition else expression.no)
        case ast.Binary(operator=operator) if (left := fold(expression.left)) is not None:
            if operator in ("&&", "||"):
                return left if left == (operator == "||") else fold(expression.right)
            right = fold(expression.right)
            return None if right is None else checked(OPCODES[operator], left, right)
    return None
