"""Turns Mini's text into a syntax tree. Lark does the parsing; each method below builds one rule's node."""

import re
from functools import cache
from typing import Any

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken
from lark.visitors import Transformer_NonRecursive

from compilerlab.errors import Error, Location, Source
from compilerlab.mini import syntax as ast
from compilerlab.mini.lines import StatementEnds

MAX_NESTING = 1000
# A level of nesting keeps only a few symbols waiting on the parser's stack, such as `if let x = value`.
_MAX_WAITING = 10 * MAX_NESTING

_ESCAPES = {"n": "\n", "t": "\t", '"': '"', "\\": "\\"}
_WORDS: dict[str, bool | None] = {"true": True, "false": False, "nil": None}
_HABITS = {
    r"\bfor\b": "Mini has no `for`; use `while`",
    r"[-+*/%]=|\+\+|--": "Mini has no compound assignment; write `x = x + 1`",
    r"^\s*(guard|struct|enum|protocol|import|init|repeat)\b": "Mini is only a small part of Swift; see docs/mini.md",
    r"^\s+func \w": "a named function goes at the top level; here, write `let f = func(...) { ... }`",
    r"^(let|var|print|if|while)\b": "statements go inside a function, such as `func main()`",
    r"^(?!.*\b(func|case)\b).*[(,]\s*\w+:": "arguments have no labels",
}


class _TooDeep(Exception):
    pass


class _BoundedTree(Tree[Token]):
    """Knows its height as soon as it is made, so that a text that is too deep need not be read to its end."""

    def __init__(self, data: str, children: list[Any], meta: Any = None) -> None:
        super().__init__(data, children, meta)
        self.height = 0
        if not data.startswith("_"):  # Those are lists in the making, which Lark will splice into their parents.
            self.height = 1 + max((child.height for child in children if isinstance(child, _BoundedTree)), default=0)
        if self.height > MAX_NESTING:
            raise _TooDeep


@cache
def _lark() -> Lark:
    options: dict[str, Any] = {
        "parser": "lalr",
        "lexer": "basic",
        "propagate_positions": True,
        "maybe_placeholders": True,
        "tree_class": _BoundedTree,
    }
    return Lark.open_from_package("compilerlab.mini", "grammar.lark", postlex=StatementEnds(), **options)


def parse(source: Source) -> list[ast.Class | ast.Function]:
    try:
        tree = _parse_within_limit(source)
    except UnexpectedCharacters as error:
        message = "this string is not closed" if error.char == '"' else f"{error.char!r} means nothing in Mini"
        raise Error(message, Location(source, error.pos_in_stream or 0)) from None
    except UnexpectedToken as error:
        raise _unexpected(source, error) from None
    declarations: list[ast.Class | ast.Function] = _Nodes(source).transform(tree)
    return declarations


def _unexpected(source: Source, error: UnexpectedToken) -> Error:
    token, expected = error.token, error.accepts or error.expected
    if token.type == "$END":
        return Error("the text ends too soon; is a `}` or a `)` missing?", Location(source, len(source.text.rstrip())))
    location = Location(source, token.start_pos or 0)
    if "NUMBER" in expected:
        wanted = "a statement" if "WHILE" in expected else "an expression"
    else:
        spellings = {terminal.name: f"`{terminal.pattern.value}`" for terminal in _lark().terminals}
        spellings |= {"NAME": "a name", "_END": "the end of the statement"}
        # After an expression every operator could follow, and listing those would not help.
        shown = expected & {"_END", "RPAR", "RSQB", "COMMA", "COLON", "LBRACE"} if "PLUS" in expected else expected
        wanted = " or ".join(sorted(spellings[name] for name in shown if name in spellings))
    line = source.text.split("\n")[location.line - 1][:200]
    hint = next((f"; {advice}" for habit, advice in _HABITS.items() if re.search(habit, line)), "")
    found = "the end of the line" if token == "\n" else f"`{token[:40]}`"
    return Error(f"expected {wanted}, but found {found}{hint}", location)


def _parse_within_limit(source: Source) -> Tree[Token]:
    """A chain such as `1 + 1 + 1` makes the tree tall as it is read. One such as `(((` fills the stack first."""
    parser, last = _lark().parse_interactive(source.text), None
    try:
        for token in parser.iter_parse():
            last = token
            if len(parser.parser_state.value_stack) > _MAX_WAITING:
                raise _TooDeep
        tree: Tree[Token] = parser.feed_eof(last)
    except _TooDeep:
        message = (
            f"this is nested more than {MAX_NESTING:,} deep, in levels of its syntax tree; "
            "each operator in a chain adds one, and a statement or a type may add several"
        )
        raise Error(message, Location(source, getattr(last, "start_pos", 0))) from None
    return tree


class _Nodes(Transformer_NonRecursive[Token, Any]):
    def __init__(self, source: Source) -> None:
        super().__init__(visit_tokens=False)
        self.source = source

    def _call_userfunc(self, tree: Tree[Token], new_children: Any = None) -> Any:
        """Give each method its rule's place and parts. Lark's own version would wrap our errors in its."""
        self.end = Location(self.source, getattr(tree.meta, "end_pos", 1) - 1)
        method = getattr(self, tree.data, None)
        start = Location(self.source, getattr(tree.meta, "start_pos", 0))
        return method(start, *new_children) if method else new_children

    def at(self, token: Token) -> Location:
        return Location(self.source, token.start_pos or 0)

    def class_(self, at: Location, name: Token, *members: Any) -> ast.Class:
        fields = [member for member in members if isinstance(member, ast.Variable)]
        return ast.Class(self.at(name), str(name), fields, [member for member in members if member not in fields])

    def field(self, at: Location, ownership: Any, keyword: Any, name: Token, type: Any) -> ast.Variable:
        return ast.Variable(self.at(name), str(name), _word(keyword), type, _word(ownership))

    def deinit(self, at: Location, body: ast.Block) -> ast.Block:
        return body

    def function(self, at: Location, name: Token, generics: Any, parameters: Any, throws: Any, *rest: Any) -> Any:
        return ast.Function(self.at(name), str(name), [*map(str, generics or ())], parameters, bool(throws), *rest)

    def parameter(self, at: Location, name: Token, mode: Any, type: Any) -> ast.Variable:
        return ast.Variable(at, str(name), _word(mode), type)

    def type_name(self, at: Location, name: Token, question: Token | None) -> ast.TypeName:
        return ast.TypeName(at, str(name), bool(question))

    def function_of(self, at: Location, parameters: Any, throws: Any, result: Any) -> ast.FunctionOf:
        return ast.FunctionOf(at, [(_word(mode), type) for mode, type in parameters], bool(throws), result)

    def block(self, at: Location, *statements: ast.Statement) -> ast.Block:
        return ast.Block(at, list(statements), self.end)

    def declare(self, at: Location, ownership: Any, keyword: Any, name: Token, type: Any, value: Any) -> ast.Declare:
        return ast.Declare(self.at((ownership or keyword)[0]), self.field(at, ownership, keyword, name, type), value)

    def if_(self, at: Location, name: Token | None, *parts: Any) -> ast.If:
        return ast.If(at, ast.Variable(self.at(name), str(name), "let") if name else None, *parts)

    def switch(self, at: Location, subject: ast.Expression, *cases: ast.Case) -> ast.Switch:
        return ast.Switch(at, subject, list(cases))

    def case(self, at: Location, values: list[ast.Expression], *statements: ast.Statement) -> ast.Case:
        return ast.Case(at, values, self.block(at, *statements))

    def do(self, at: Location, body: ast.Block, name: Token | None, handler: ast.Block | None) -> ast.Statement:
        if handler is None:
            return body
        return ast.Catch(at, body, ast.Variable(handler.location, str(name or "error"), "let"), handler)

    def label(self, at: Location, name: Token) -> ast.Label:
        return ast.Label(at, str(name))

    def goto(self, at: Location, name: Token) -> ast.Goto:
        return ast.Goto(at, str(name))

    def computed_goto(self, at: Location, star: Token, target: ast.Expression) -> ast.Goto:
        return ast.Goto(at, target)

    def return_(self, at: Location, value: ast.Expression | None) -> ast.Leave:
        return ast.Leave(at, "return", value)

    def throw(self, at: Location, value: ast.Expression) -> ast.Leave:
        return ast.Leave(at, "throw", value)

    def break_(self, at: Location) -> ast.Leave:
        return ast.Leave(at, "break")

    def continue_(self, at: Location) -> ast.Leave:
        return ast.Leave(at, "continue")

    def choice(self, at: Location, condition: Any, question: Token, yes: Any, no: Any) -> ast.Choice:
        return ast.Choice(self.at(question), condition, yes, no)

    def binary(self, at: Location, left: Any, operator: Token, right: Any) -> ast.Binary:
        return ast.Binary(self.at(operator), str(operator), left, right)

    def prefix(self, at: Location, operator: Token, operand: ast.Expression) -> ast.Expression:
        # The least Int has no positive twin, so a minus sign must be part of its number.
        if operator == "-" and isinstance(operand, ast.Constant) and type(value := operand.value) is int:
            return ast.Constant(at, -value)
        return ast.Prefix(at, str(operator), operand)

    def label_value(self, at: Location, sign: Token, name: Token) -> ast.LabelValue:
        return ast.LabelValue(at, str(name))

    def member(self, at: Location, base: ast.Expression, name: Token) -> ast.Member:
        return ast.Member(self.at(name), base, str(name))

    def call(self, at: Location, callee: ast.Expression, *arguments: ast.Expression) -> ast.Call:
        return ast.Call(at, callee, list(arguments))

    def name(self, at: Location, name: Token) -> ast.Name:
        return ast.Name(at, str(name))

    def constant(self, at: Location, token: Token) -> ast.Constant:
        if token.type == "STRING":
            if unknown := set(re.findall(r"\\(.)", token)) - _ESCAPES.keys():
                raise Error(f'`\\{min(unknown)}` is no escape; a string may have \\n, \\t, \\" and \\\\', at)
            return ast.Constant(at, re.sub(r"\\(.)", lambda found: _ESCAPES[found[1]], token[1:-1]))
        if token.type != "NUMBER":
            return ast.Constant(at, _WORDS[token])
        if not re.fullmatch("[0-9_]{1,40}", token):
            raise Error(f"`{token[:40]}` is not a decimal number that fits in an Int", at)
        return ast.Constant(at, int(token.replace("_", "")))

    def closure(self, at: Location, parameters: Any, throws: Any, *rest: Any) -> ast.Closure:
        return ast.Closure(at, ast.Function(at, "closure", [], parameters, bool(throws), *rest))

    array_of, index, assign, evaluate = ast.ArrayOf, ast.Index, ast.Assign, ast.Evaluate
    while_, defer, pool = ast.While, ast.Defer, ast.Pool


def _word(tokens: list[Token] | None) -> str:
    return str(tokens[0]) if tokens else ""
