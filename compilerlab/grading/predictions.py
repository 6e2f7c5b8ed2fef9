"""A prediction is the student's own work, so the check refuses one that the library worked out.

It follows the answer back through the assignments that the notebook has run. This is a reminder and no safeguard,
since anyone can run the question and copy what it prints.
"""

import ast
import sys
import warnings
from types import ModuleType
from typing import Any


def line_that_computes(name: str, answer: object) -> str | None:
    """The statement by which the library had a hand in the answer, if there is one."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None:
        return None
    cells = [_statements(cell) for cell in shell.history_manager.input_hist_parsed]
    needed = {name}
    if shell.user_ns.get(name) is not answer:  # Then it is whatever this cell gave to `check`.
        arguments = [argument for statement in cells[-1] for argument in _checked_in(statement)]
        if not arguments:
            return None
        if _uses_library(arguments[-1], shell.user_ns):
            return ast.unparse(arguments[-1])
        needed = _names(arguments[-1], ast.Load)
    for statement in reversed([statement for cell in cells for statement in cell]):
        if isinstance(statement, (ast.Assign, ast.AnnAssign)) and needed & _targets(statement):
            if _uses_library(statement, shell.user_ns):
                return ast.unparse(statement)
            needed = (needed - _targets(statement)) | _inputs(statement)
    return None


def _statements(cell: str) -> list[ast.stmt]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(cell).body
    except (SyntaxError, ValueError):
        return []


def _checked_in(statement: ast.stmt) -> list[ast.expr]:
    calls = (node for node in ast.walk(statement) if isinstance(node, ast.Call))
    return [call.args[0] for call in calls if call.args and getattr(call.func, "attr", "") == "check"]


def _names(tree: ast.AST, use: type[ast.expr_context]) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, use)}


def _loop_variables(tree: ast.AST) -> set[str]:
    loops = (node for node in ast.walk(tree) if isinstance(node, ast.comprehension))
    return {name for loop in loops for name in _names(loop.target, ast.Store)}


def _targets(statement: ast.stmt) -> set[str]:
    return _names(statement, ast.Store) - _loop_variables(statement)


def _inputs(tree: ast.AST) -> set[str]:
    return _names(tree, ast.Load) - _loop_variables(tree)


def _uses_library(tree: ast.AST, namespace: dict[str, Any]) -> bool:
    for name in _inputs(tree):
        value = namespace.get(name)
        module = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
        if str(module).partition(".")[0] == "compilerlab":
            return True
    return False
