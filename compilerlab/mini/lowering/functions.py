"""Lowers a program, a function at a time. A closure or a thunk joins the queue when it is first needed."""

import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from compilerlab.cleanups import strategy
from compilerlab.cleanups.emitter import Emitter
from compilerlab.errors import Error, Location, Source
from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.functions import Function, Module
from compilerlab.ir.names import Namespace
from compilerlab.mini import syntax as ast
from compilerlab.mini import types
from compilerlab.mini.lowering.calls import Calls
from compilerlab.mini.lowering.expressions import Expressions
from compilerlab.mini.lowering.frame import Frame
from compilerlab.mini.lowering.memory import Memory, stored_type
from compilerlab.mini.lowering.statements import Statements
from compilerlab.mini.lowering.variables import Variables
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
        self.module = Module()
        self.strategy = strategy(cleanups)
        self.narrator_for = narrator_for
        self.fields = {d.deinit: d.fields for d in declarations if isinstance(d, ast.Class)}
        self.functions: dict[ast.Function | ir.Signature, Function] = {}  # A thunk goes by its signature.
        self._names = Namespace()
        self._queue: deque[ast.Function | ir.Signature] = deque()

    def lower(self, functions: list[ast.Function]) -> Module:
        for function in functions:
            self._declare(function, function.name, tuple(map(ir.Generic, function.generics)))
        while self._queue:
            key = self._queue.popleft()
            frame = self._open(self.functions[key])
            if isinstance(key, ast.Function):
                self._write_function(frame, key)
            else:
                _write_thunk(frame)
        return self.module

    def _declare(self, function: ast.Function, name: str, generics: tuple[ir.Generic, ...]) -> Function:
        """A closure's captures are its last parameters."""
        own = types.signature(function.type)
        captures = tuple(map(_capture_parameter, function.captures))
        signature = replace(own, parameters=own.parameters + captures, generics=generics)
        return self._add(function, name, signature, function.location)

    def _thunk(self, emitter: Emitter, inner: ir.Signature, outer: ir.Signature) -> Function:
        generics = emitter.function.type.generics if ir.is_generic(outer) else ()
        signature = replace(outer, parameters=(*outer.parameters, ir.Parameter(inner, "guaranteed")), generics=generics)
        return self._add(signature, "thunk", signature, emitter.location)

    def _add(
        self, key: ast.Function | ir.Signature, name: str, signature: ir.Signature, location: Location | None
    ) -> Function:
        if key not in self.functions:
            self.functions[key] = self.module.add(Function(self._names.claim(name, key), signature))
            self.functions[key].location = location
            self._queue.append(key)
        return self.functions[key]

    def _open(self, function: Function) -> Frame:
        emitter = Emitter(function.add_block("entry"))
        emitter.location = function.entry.location = function.location
        memory = Memory(self.strategy(emitter, self.narrator_for(function)))
        return Frame(Calls(memory, partial(self._thunk, emitter)))

    def _write_function(self, frame: Frame, source: ast.Function) -> None:
        stack, emitter, function = frame.stack, frame.emitter, frame.function
        variables, result_type = Variables(frame.memory), source.type.result
        function_for = partial(self._declare, name=f"{function.name}.closure", generics=function.type.generics)
        statements = Statements(Expressions(frame.calls, variables, function_for), frame, result_type)
        falls_off = None
        stack.narrator.begin("Prologue")
        with stack.scope():
            _bind_parameters(frame, variables, source)
            # A deinit's fields are cleanups, so that they are released after its body however that ends.
            for field in reversed(self.fields.get(source, [])):
                if types.needs_cleanup(field.type):
                    frame.memory.push(f"end self.{field.name}", partial(_end_field, frame, field))
            stack.narrator.begin("Body")
            statements.body(source.body)
            emitter.location = source.body.end
            if emitter.is_reachable and result_type != types.VOID:
                falls_off = emitter.emit(op.UNREACHABLE)
        frame.epilogue()
        if falls_off and falls_off.placed:  # The epilogue has erased the blocks that nothing reaches.
            raise Error(f"`{source.name}` can get here without returning {result_type}", source.body.end)


def _capture_parameter(variable: ast.Variable) -> ir.Parameter:
    if variable.is_in_memory:  # A `var` comes as its box.
        return ir.Parameter(ir.Compound("box", (stored_type(variable),)), "guaranteed")
    return types.parameter(variable.type)


def _bind_parameters(frame: Frame, variables: Variables, source: ast.Function) -> None:
    parameters = source.parameters + source.captures
    boxed = {variable for variable in source.captures if variable.is_in_memory}
    names = [f"{variable.name}.box" if variable in boxed else variable.name for variable in parameters]
    for variable, given in zip(parameters, frame.prologue(names), strict=True):
        if variable in boxed:
            variables.open_box(variable, given.value)
        else:
            variables.values[variable] = given.value


def _end_field(frame: Frame, field: ast.Variable) -> None:
    frame.memory.destroy(frame.memory.field(frame.function.parameters[0], field))


def _write_thunk(frame: Frame) -> None:
    """It calls its last argument with the others."""
    signature = frame.function.type
    with frame.stack.scope():
        names = ["argument" for parameter in signature.parameters[:-1] if parameter.convention != "out"]
        *arguments, inner = frame.prologue([*names, "inner"])
        result = frame.calls.apply(inner.value, (), arguments)
        wanted = frame.out.type if frame.out else signature.result
        frame.give_back(None if wanted == ir.VOID else frame.calls.adapt(result, wanted))
    frame.epilogue()
