"""Brings a `.ir` file of format 0.1 up to date, if it holds code that came from LLVM IR.

That format kept sizes, offsets, flags, floats and initializers only inside the `llvm` templates. So each template is
read again, and what it means is added to a copy of the module. All else in the file stays as it is.
"""

from dataclasses import replace

from compilerlab.errors import Source
from compilerlab.ir import opcodes as op
from compilerlab.ir.cloner import Cloner
from compilerlab.ir.functions import Function, Module
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.types import Foreign, Parameter, Signature, Type
from compilerlab.ir.values import Attributes, Constant, Global, Value, is_constant
from compilerlab.llvm import calls, instructions, reader
from compilerlab.llvm.context import Context
from compilerlab.llvm.types import METADATA
from compilerlab.llvm.writer import fill, write_constant

_OUTDATED = ("llvm", "variant", "pure", "kind", "ordered", "initial")


def migrate(module: Module, name: str) -> Module:
    """Every module that is read from LLVM IR now has a `pointer_size`, which tells the two formats apart."""
    is_imported = any("llvm" in value.attrs for value in module.globals.values())
    return _Migration(module, name).run() if is_imported and "pointer_size" not in module.attrs else module


class _Migration(Cloner):
    def __init__(self, old: Module, name: str) -> None:
        super().__init__()
        self.old, self.name = old, f"{name}'s `llvm` attributes"
        lines = [str(old.attrs.get(key, "")) for key in ("llvm.head", "llvm.tail")]
        self.cx = Context(Source(self.name, "\n".join([*lines, *map(_without_body, old.globals.values())])))

    def run(self) -> Module:
        new = reader.read(self.cx)
        new.attrs = {**self.old.attrs, **new.attrs}
        self.values.update((value, new.globals[name]) for name, value in self.old.globals.items())
        for name, value in self.old.globals.items():
            copy = new.globals[name]
            copy.type = self.remap_type(value.type)
            if "llvm" in value.attrs:
                copy.attrs = _updated(value.attrs, copy.attrs)
            else:
                copy.attrs = value.attrs
                copy.mention(tuple(map(self.remap_value, value.operands)))
            if isinstance(value, Function) and isinstance(copy, Function):
                self._copy_body(value, copy)
        return new

    def _copy_body(self, function: Function, copy: Function) -> None:
        copy.location, facts = function.location, []
        if copy.blocks:
            facts = [parameter.attrs for parameter in copy.parameters]
            copy.entry.erase()
            copy.block_names.clear()
            copy.value_names.clear()
        self.clone_blocks(function.blocks, copy)
        for parameter, attrs in zip(copy.parameters if facts else (), facts, strict=True):
            parameter.attrs = {**parameter.attrs, **attrs}
        for argument in (argument for block in copy.blocks for argument in block.arguments):
            if "llvm" in argument.attrs:
                argument.attrs = _updated(argument.attrs, {"fast": argument.attrs["llvm"]})

    def _start_on(self, text: str) -> Context:
        self.cx.tokens.restart(Source(self.name, text))
        return self.cx

    def remap_type(self, type: Type) -> Type:
        if isinstance(type, Signature):
            parameters = tuple(Parameter(self.remap_type(p.type), p.convention) for p in type.parameters)
            return replace(type, parameters=parameters, result=self.remap_type(type.result))
        return self._start_on(type.text).types.read() if isinstance(type, Foreign) else type

    def remap_value(self, value: Value) -> Value:
        if isinstance(value, Constant) and value.type != METADATA:
            type = self.remap_type(value.type)
            return self._start_on(value.name).operands.value(type)
        return super().remap_value(value)

    def post_process(self, original: Instruction, clone: Instruction) -> None:
        if "metadata" in clone.attrs:
            clone.set(**self._start_on(str(clone.attrs["metadata"])).metadata.attachments())
        is_a_note = clone.opcode is op.DEBUG or any(value.type == METADATA for value in clone.operands)
        if "llvm" not in clone.attrs or is_a_note or "runtime" in clone.opcode.traits:
            return
        spelled = [write_constant(value) if is_constant(value) else "poison" for value in clone.operands]
        cx = self._start_on(fill(str(clone.attrs["llvm"]), spelled, clone))
        again = calls.read(cx) if clone.opcode in op.CALLS else instructions.read(cx)
        clone.update(
            opcode=again.opcode if clone.opcode is op.OTHER else clone.opcode,
            operands=clone.operands[: len(again.operands)],
            attrs=_updated(clone.attrs, again.attrs),
        )


def _without_body(value: Global) -> str:
    if not isinstance(value, Function):
        return f"{value.spelling} = {value.attrs.get('llvm', 'external global i8')}"
    if "llvm" not in value.attrs:
        return f"declare void {value.spelling}()"
    parameters = [f"%p{number}" for number in range(len(value.parameters))] if value.blocks else []
    header = fill(str(value.attrs["llvm"]), [value.spelling, *parameters], value)
    return f"define {header} {{ unreachable }}" if value.blocks else f"declare {header}"


def _updated(old: Attributes, new: Attributes) -> Attributes:
    return {**{key: value for key, value in old.items() if key not in _OUTDATED}, **new}
