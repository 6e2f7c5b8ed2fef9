"""Makes every small change to a solution, one at a time. Each comes as a label and the changed source."""

import ast
import re
from copy import deepcopy

_OPERATORS = {
    ast.Eq: [ast.NotEq], ast.NotEq: [ast.Eq], ast.Is: [ast.IsNot], ast.IsNot: [ast.Is],
    ast.In: [ast.NotIn], ast.NotIn: [ast.In], ast.Gt: [ast.GtE, ast.Lt], ast.Lt: [ast.LtE, ast.Gt],
    ast.Add: [ast.Sub], ast.Sub: [ast.Add], ast.BitOr: [ast.BitAnd], ast.BitAnd: [ast.BitOr],
    ast.And: [ast.Or], ast.Or: [ast.And],
}  # fmt: skip
_NAMES = {"min": "max", "max": "min", "any": "all", "reversed": "list", "frozenset": "tuple"}
_ATTRIBUTES = {"intersection": ["union"], "NO": ["MAY", "MUST"], "MUST": ["MAY", "NO"]}


def of_python(source):
    tree = ast.parse(source)
    for number, node in enumerate(ast.walk(tree)):
        for replacement in _replacements(node):
            copy = deepcopy(tree)
            target = list(ast.walk(copy))[number]
            changed = ast.fix_missing_locations(_Swap(target, deepcopy(replacement)).visit(copy))
            if ast.dump(changed) != ast.dump(tree):
                yield f"{getattr(node, 'lineno', 0)}: {_brief(node)} => {_brief(replacement)}", ast.unparse(changed)


class _Swap(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def _brief(node):
    return ast.unparse(node).splitlines()[0][:40]


def _with(node, **fields):
    copy = deepcopy(node)
    vars(copy).update(fields)
    return copy


def _without_one(items):
    return [items[:index] + items[index + 1 :] for index in range(len(items))]


def _replacements(node):
    if isinstance(node, (ast.Expr, ast.Assign, ast.AugAssign, ast.Return, ast.Break, ast.Continue)):
        yield ast.Pass()
    if isinstance(node, (ast.If, ast.IfExp)):
        yield from (_with(node, test=ast.Constant(truth)) for truth in (True, False))
    if isinstance(node, (ast.BinOp, ast.BoolOp, ast.AugAssign)):
        yield from (_with(node, op=other()) for other in _OPERATORS.get(type(node.op), []))
    match node:
        case ast.Constant(bool(truth)):
            yield ast.Constant(not truth)
        case ast.Constant(int(number)):
            yield from (ast.Constant(number + 1), ast.Constant(number - 1))
        case ast.Constant(str(text)):
            yield ast.Constant(f"not {text}")
        case ast.Compare(_, [operator], _):
            yield from (_with(node, ops=[other()]) for other in _OPERATORS.get(type(operator), []))
        case ast.BoolOp(_, parts):
            yield from (_with(node, values=rest) if rest[1:] else rest[0] for rest in _without_one(parts))
        case ast.BinOp(left, _, right):
            yield from (left, right)
        case ast.UnaryOp(_, operand):
            yield operand
        case ast.AugAssign(target, _, value):
            yield ast.Assign([target], value, lineno=0)
        case ast.While(test, body):
            yield ast.If(test, body, [])
        case ast.Break():
            yield ast.Continue()
        case ast.comprehension(ifs=[_, *_]):
            yield _with(node, ifs=[])
        case ast.Name(name) if name in _NAMES:
            yield _with(node, id=_NAMES[name])
        case ast.Attribute(_, name) if name in _ATTRIBUTES:
            yield from (_with(node, attr=other) for other in _ATTRIBUTES[name])
        case ast.Call(_, arguments, keywords):
            for index in range(len(arguments) - 1):
                swapped = [*arguments[:index], arguments[index + 1], arguments[index], *arguments[index + 2 :]]
                yield _with(node, args=swapped)
            yield from (_with(node, keywords=rest) for rest in _without_one(keywords))
            if len(arguments) == 1 and not isinstance(arguments[0], (ast.GeneratorExp, ast.Starred)):
                yield arguments[0]


def of_text(text):
    """For an answer in IR or in Mini."""
    lines = [line.strip() for line in text.strip().splitlines()]
    values = sorted(set(re.findall(r"%\w+", text)))
    for index, line in enumerate(lines):
        changes = [[], [line, line], *([other] for other in _rewordings(line, values))]
        for change in changes:
            yield f"{line} => {'; '.join(change)}", "\n".join([*lines[:index], *change, *lines[index + 1 :]])
        if following := lines[index + 1 : index + 2]:
            yield f"{line} <=> {following[0]}", "\n".join([*lines[:index], *following, line, *lines[index + 2 :]])


def _rewordings(line, values):
    choices = {
        r"%\w+(?![\w:]| =)": values,
        r"(?<![\w%])\d+": ["0", "1", "2"],
        r"(?<=cmp\.)\w+": ["eq", "ne", "lt", "le", "gt"],
        r"\b(add|rem)\b": ["sub", "div"],
        r"\[.*]": ["", "[take]", "[init]", "[take, init]"],
        r"\b(weak )?var\b": ["var", "weak var", "unowned var"],
    }
    for pattern, words in choices.items():
        for found in re.finditer(pattern, line):
            yield from (line[: found.start()] + word + line[found.end() :] for word in words if word != found[0])
