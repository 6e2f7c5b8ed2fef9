"""A function's prologue and its two exits, and the module that holds the functions."""

import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from compilerlab.analysis.orders import unreachable_blocks
from compilerlab.cleanups import strategy
from compilerlab.cleanups.emitter import Emitter
from compilerlab.cleanups.entries import Exit
from compilerlab.cleanups.managed import Managed
from compilerlab.errors import Error, Location, Source
from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.functions import Function, Module
from compilerlab.ir.names import Namespace
from compilerlab.ir.surgery import erase_blocks
from compilerlab.ir.values import Argument, Value
from compilerlab.mini import syntax as ast
from compilerlab.mini import types
from compilerlab.mini.lowering.places import Place, stored_type
from compilerlab.mini.lowering.statements import Region, StatementLowering
from compilerlab.mini.parser import MAX_NESTING, parse
from compilerlab.mini.program import check
from compilerlab.tracing import Narrator, Trace

_FRAMES_PER_LEVEL = 20


def compile_source(
    source: Source, cleanups: str = "inline", narrator_for: Callable[[Function], Narrator] = lambda _: Narrator()
) -> Module:
    with _room_to_recurse():
        declarations = parse(replace(source, is_mini=True))
        functions = check(declarations)
        return _ModuleLowering(declarations, cleanups, narrator_for).lower(functions)


def trace_function(compiled: Function, cleanups: str) -> Trace:
    """Lower a function again from the source that it remembers, this time with a listener."""
    traces: list[Trace] = []

    def narrator_for(function: Function) -> Narrator:
        if function.name != compiled.name:
            return Narrator()
        traces.append(Trace(function))
        return traces[0]

    if compiled.location and compiled.location.source.is_mini:
        compile_source(compiled.location.source, cleanups, narrator_for)
    if not traces:
        raise Error(f"{compiled.spelling} was not compiled from Mini, so there is no lowering to show")
    return traces[0]


@contextmanager
def _room_to_recurse() -> Iterator[None]:
    """The checks and the lowering follow the tree by recursion, and the parser has bounded its depth."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + MAX_NESTING * _FRAMES_PER_LEVEL)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


class _ModuleLowering:
    def __init__(
        self, declarations: list[ast.Class | ast.Function], cleanups: str, narrator_for: Callable[[Function], Narrator]
    ) -> None:
        self.module, self.strategy, self.narrator_for = Module(), strategy(cleanups), narrator_for
        self.fields = {d.deinit: d.fields for d in declarations if isinstance(d, ast.Class)}
        self.functions: dict[object, Function] = {}
        self._names = Namespace()
        self._pending: deque[tuple[Function, Callable[[_FunctionLowering], None]]] = deque()

    def lower(self, functions: list[ast.Function]) -> Module:
        for function in functions:
            self.declare(function, function.name, tuple(map(ir.Generic, function.generics)))
        while self._pending:
            function_, write = self._pending.popleft()
            write(_FunctionLowering(self, function_))
        return self.module

    def declare(self, function: ast.Function, name: str, generics: tuple[ir.Generic, ...]) -> Function:
        """A closure's captures are its last parameters. A `var` comes as its box."""
        own = types.signature(function.type)
        captures = tuple(
            ir.Parameter(ir.Compound("box", (stored_type(v),)), "guaranteed")
            if v.is_in_memory
            else types.parameter(v.type)
            for v in function.captures
        )
        signature = replace(own, parameters=own.parameters + captures, generics=generics)
        return self.add(
            function, name, signature, function.location, lambda lowering: lowering.write_function(function)
        )

    def add(
        self, key: object, name: str, signature: ir.Signature, at: Location | None, write: "Callable[..., None]"
    ) -> Function:
        if key not in self.functions:
            function = self.functions[key] = self.module.add(Function(self._names.claim(name, key), signature))
            function.location = at
            self._pending.append((function, write))
        return self.functions[key]


class _FunctionLowering(StatementLowering):
    def __init__(self, module: _ModuleLowering, function: Function) -> None:
        emitter = Emitter(function.add_block("entry"))
        emitter.location = function.entry.location = function.location
        super().__init__(module.strategy(emitter, module.narrator_for(function)))
        self.module, self.function = module, function
        self.values, self.boxes, self.sizes, self._named = {}, {}, {}, set()
        self.region, self.breaks, self.continues = Region({}), [], []
        result = None if function.type.result == ir.VOID else function.type.result
        self.returning = self.stack.destination("return", Exit.RETURN, result)
        self.handlers = [self.stack.destination("rethrow", Exit.UNWIND, ir.INT)]
        self.out: Value | None = None  # Where a generic result goes.

    def function_for(self, function: ast.Function) -> Function:
        return self.module.declare(function, f"{self.function.name}.closure", self.function.type.generics)

    def thunk(self, inner: ir.Signature, outer: ir.Signature) -> Function:
        generics = self.function.type.generics if ir.is_generic(outer) else ()
        signature = replace(outer, parameters=(*outer.parameters, ir.Parameter(inner, "guaranteed")), generics=generics)
        return self.module.add(signature, "thunk", signature, self.emitter.location, _FunctionLowering.write_thunk)

    def write_function(self, function: ast.Function) -> None:
        self.result_type, variables = function.type.result, function.parameters + function.captures
        self.stack.narrator.begin("Prologue")
        with self.stack.scope():
            names = [v.name + ".box" * (v in function.captures and v.is_in_memory) for v in variables]
            for variable, parameter in zip(variables, self._prologue(names), strict=True):
                self.values[variable] = parameter.value
                if variable in function.captures and variable.is_in_memory:
                    self.open_box(variable, parameter.value)
            # A deinit's fields are cleanups, so that they are released after its body however that ends.
            for field in reversed(self.module.fields.get(function, [])):
                if types.needs_cleanup(field.type):
                    self.push(f"end self.{field.name}", partial(self._end_field, field))
            self.stack.narrator.begin("Body")
            self.body(function.body)
            self.emitter.location = function.body.end
            falls_off = (
                self.emit(op.UNREACHABLE) if self.emitter.is_reachable and self.result_type != types.VOID else None
            )
        self._epilogue()
        if falls_off and falls_off.placed:
            raise Error(f"`{function.name}` can get here without returning {self.result_type}", function.body.end)

    def write_thunk(self) -> None:
        with self.stack.scope():
            count = sum(parameter.convention != "out" for parameter in self.function.type.parameters)
            *arguments, inner = self._prologue(["argument"] * (count - 1) + ["inner"])
            result = self.apply(inner.value, (), arguments)
            wanted = self.out.type if self.out else self.function.type.result
            self.give_back(None if wanted == ir.VOID else self.adapt(result, wanted))
        self._epilogue()

    def _prologue(self, names: list[str]) -> list[Managed]:
        parameters, entry = list(self.function.type.parameters), self.function.entry
        if parameters and parameters[0].convention == "out":
            self.out = entry.add_argument(Argument(parameters.pop(0).type, "result"))
        values = [entry.add_argument(Argument(p.type, name)) for p, name in zip(parameters, names, strict=True)]
        self.stack.say("{:v} starts with an entry block, where its slots will go, and an empty stack.", self.function)
        return [
            self.own(value)
            if parameter.convention in ("owned", "in")
            else Managed(value, None, parameter.convention == "inout")
            for value, parameter in zip(values, parameters, strict=True)
        ]

    def _end_field(self, field: ast.Variable) -> None:
        self.destroy(self.field(self.function.parameters[0], field))

    def give_back(self, result: Managed | None) -> None:
        if result and self.out:
            held = ir.pointee(self.out.type)
            self.initialize(Place(self.out), result if isinstance(held, ir.Generic) else self.adapt(result, held))
        self.stack.branch(self.returning, result.forward(self.stack) if result and not self.out else None)

    def _epilogue(self) -> None:
        self.stack.narrator.begin("Epilogue")
        for destination, opcode in ((self.returning, op.RET), (self.handlers[0], op.THROW)):
            value = self.stack.enter_exit(destination)
            if self.emitter.is_reachable:
                self.emit(opcode, *filter(None, [value]))
        erase_blocks(unreachable_blocks(self.function))
        self.stack.say("Done: the stack is empty, and every path has run what it had to.")
