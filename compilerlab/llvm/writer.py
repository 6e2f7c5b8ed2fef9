"""Writes a module as LLVM IR, by filling each template with the operands as they are now."""

import math
import re
from collections.abc import Iterator, Sequence

from compilerlab.errors import Error
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block, Function, Module
from compilerlab.ir.instructions import Bundle, Instruction
from compilerlab.ir.names import Namespace, is_number, quote, spell
from compilerlab.ir.types import VOID
from compilerlab.ir.values import Argument, Attributes, Constant, Literal, Text, Value
from compilerlab.llvm import templates, traps
from compilerlab.llvm.intrinsics import RUNTIME, USUAL_NAME
from compilerlab.llvm.numbers import write_float
from compilerlab.llvm.spellings import ATTACHED_CALL, FLAGS, IMPRECISE, TAIL_KINDS
from compilerlab.llvm.tokens import HOLE
from compilerlab.llvm.types import write_type

_CALL_WORDS = re.compile(rf"^call( ({'|'.join(FLAGS)})\b)*")
_CLANG_VERSION = re.compile(r"clang version ([0-9]{1,3})\.")
_TAIL_WORDS = {kind: f"{word} " for word, kind in TAIL_KINDS.items()}


def write_module(module: Module) -> str:
    if needy := next((function for function in module if "needs" in function.attrs), None):
        raise Error(
            f"{needy.spelling} cannot be written as LLVM IR without {needy.attrs['needs']}; save it as .sil or .ir"
        )
    needed: dict[str, str] = {}  # The text of each function that the code calls without naming it as an operand.
    variables, functions = [], []
    version = _CLANG_VERSION.search(str(module.attrs.get("llvm.tail", "")))
    allows_gaps = version is None or int(version[1]) >= 18  # Before that, the numbers of values could skip none.
    for value in module.globals.values():
        if isinstance(value, Function):
            functions.append(_FunctionWriter(value, needed, allows_gaps).text())
        else:
            template = str(value.attrs.get("llvm") or templates.of_variable(value))
            variables.append(f"{value.spelling} = {fill(template, [*map(write_constant, value.operands)], value)}")
    functions += [text for name, text in needed.items() if name not in module.globals]
    parts = [module.attrs.get("llvm.head"), "\n".join(variables), *functions, module.attrs.get("llvm.tail")]
    return "\n\n".join(str(part) for part in parts if part) + "\n"


def write_constant(value: Value) -> str:
    if isinstance(value, Constant):
        is_template = value.form == "aggregate"
        return fill(value.name, [*map(write_constant, value.operands)], value) if is_template else value.name
    if isinstance(value, Literal) and isinstance(value.value, float):
        return write_float(value.value)
    return f"c{value.spelling}" if isinstance(value, Text) else value.spelling


class _FunctionWriter:
    def __init__(self, function: Function, needed: dict[str, str], allows_gaps: bool = True) -> None:
        self.function = function
        self.needed = needed
        self.names = _names(function, allows_gaps)
        self.positions = {block: number for number, block in enumerate(function.blocks)}

    def text(self) -> str:
        function = self.function
        if "llvm" not in function.attrs and (personality := templates.personality(function)):
            self.needed[personality] = f"declare i32 @{personality}(...)"
        template = str(function.attrs.get("llvm") or templates.of_header(function))
        if function.is_declaration:
            return f"declare {fill(template, [function.spelling], function)}"
        header = fill(template, [function.spelling, *map(self.value, function.parameters)], function)
        return f"define {header} {{\n" + "\n\n".join("\n".join(self.block(b)) for b in function.blocks) + "\n}"

    def block(self, block: Block) -> Iterator[str]:
        yield f"{self.names[block][1:]}:"
        if block is not self.function.entry:
            yield from map(self.phi, block.arguments)
        for instruction in block.instructions:
            if instruction.opcode is op.DEBUG and "llvm" not in instruction.attrs:
                continue  # Without LLVM's debug metadata it has nothing to tell a debugger.
            result = f"{self.names[instruction]} = " if instruction in self.names else ""
            yield f"  {result}{self.instruction(instruction)}{_attachments(instruction.attrs)}"

    def phi(self, argument: Argument) -> str:
        inputs: dict[Block, Value] = {}
        for source, value in argument.inputs():
            if inputs.setdefault(source, value) is not value:
                raise Error(
                    f"`{source}` passes two different values for {argument.spelling}, which LLVM IR cannot "
                    "say; put a block on one of the two edges",
                    argument.block.location,
                )
        in_order = sorted(argument.inputs(), key=lambda given: self.positions[given[0]])
        listed = ", ".join(f"[ {self.value(value)}, {self.names[block]} ]" for block, value in in_order)
        text = (
            f"phi{templates.flags(argument.attrs)} {write_type(argument.type)} {listed}{_attachments(argument.attrs)}"
        )
        return f"  {self.names[argument]} = {text}"

    def instruction(self, instruction: Instruction) -> str:
        opcode, attrs = instruction.opcode, instruction.attrs
        if opcode.is_terminator and opcode not in op.CALLS:
            return self.terminator(instruction)
        template = self.template(instruction)
        operands = list(map(self.value, instruction.operands))
        if "runtime" in opcode.traits:
            operands.insert(0, self.runtime(str(attrs.get("llvm.callee", USUAL_NAME[opcode]))))
        elif opcode not in op.CALLS:
            return fill(template, operands, instruction)
        text = _TAIL_WORDS.get(attrs.get("tail", False), "") + fill(template, operands, instruction)
        if "nounwind" in attrs and "llvm.nounwind" not in attrs:
            text += " nounwind"
        if instruction.bundles:
            text += f" [ {', '.join(map(self.bundle, instruction.bundles))} ]"
        if instruction.successors:
            normal, *others = self.labels(instruction)
            text += f" to {normal} " + (f"unwind {others[0]}" if opcode is op.INVOKE else f"[{', '.join(others)}]")
        return text

    def template(self, instruction: Instruction) -> str:
        if traps.may_trap(instruction):
            return traps.template(instruction, self.needed)
        template = str(instruction.attrs.get("llvm") or templates.of_instruction(instruction))
        if instruction.opcode is op.OFFSET:
            return template.replace("getelementptr", f"getelementptr{templates.flags(instruction.attrs)}", 1)
        if instruction.opcode is op.INVOKE:  # It may have been a `call` until it was inlined under a handler.
            return _CALL_WORDS.sub("invoke", template)
        return template

    def terminator(self, instruction: Instruction) -> str:
        opcode, labels = instruction.opcode, self.labels(instruction)
        typed = [self.typed(operand) for operand in instruction.operands]
        word = opcode.name.replace("_", "")
        if opcode in (op.BR, op.COND_BR):
            return f"br {', '.join(typed + labels)}"
        if opcode is op.SWITCH:
            cases = "".join(f"    {case}, {label}\n" for case, label in zip(typed[1:], labels[1:], strict=True))
            return f"switch {typed[0]}, {labels[0]} [\n{cases}  ]"
        if opcode is op.INDIRECT_BR:
            return f"{word} {typed[0]}, [{', '.join(labels)}]"
        if opcode is op.RET and not typed:
            return "ret void"
        if opcode in (op.RET, op.RESUME, op.UNREACHABLE):
            return " ".join([word, *typed])
        if opcode not in (op.CATCH_RET, op.CLEANUP_RET, op.CATCH_SWITCH):
            raise templates.no_counterpart(instruction)
        pad = self.value(instruction.operands[0])
        if opcode is op.CATCH_RET:
            return f"{word} from {pad} to {labels[0]}"
        unwinds = "unwinds" in instruction.attrs if opcode is op.CATCH_SWITCH else bool(labels)
        unwind = f"unwind {labels.pop(0) if unwinds else 'to caller'}"
        if opcode is op.CLEANUP_RET:
            return f"{word} from {pad} {unwind}"
        return f"{word} within {pad} [{', '.join(labels)}] {unwind}"

    def bundle(self, bundle: Bundle) -> str:
        if bundle.tag in (op.RETAIN_RV.name, op.CLAIM_RV.name):
            return f'"{ATTACHED_CALL}"(ptr {self.runtime(USUAL_NAME[op.OPCODES[bundle.tag]])})'
        tag = ATTACHED_CALL if bundle.tag == "attached" else bundle.tag
        return f"{quote(tag)}({', '.join(map(self.typed, bundle.values))})"

    def runtime(self, name: str) -> str:
        if name not in self.needed and name in RUNTIME:
            self.needed[name] = _FunctionWriter(Function(name, templates.runtime_signature(RUNTIME[name])), {}).text()
        return f"@{name}"

    def labels(self, terminator: Instruction) -> list[str]:
        return [f"label {self.names[edge.block]}" for edge in terminator.successors]

    def typed(self, value: Value) -> str:
        return f"{write_type(value.type)} {self.value(value)}"

    def value(self, value: Value) -> str:
        return self.names.get(value) or write_constant(value)


def _names(function: Function, allows_gaps: bool) -> dict[Value | Block, str]:
    """LLVM has one namespace for values and blocks, numbers that must rise, and no unnamed result."""
    items: list[Value | Block] = []
    for block in function.blocks:
        items += [*block.arguments, block] if block is function.entry else [block, *block.arguments]
        items += [instruction for instruction in block.instructions if instruction.type is not VOID]
    namespace, names, highest = Namespace(), {}, -1
    # A `blockaddress` spells out its block's name, so whatever a pass has put above that block must give way.
    labels = {user.attrs["block"] for user in function.users if isinstance(user, Constant) and user.form == "label"}
    fixed = [block for block in function.blocks if block.name in labels]
    for block in fixed:
        namespace.claim(block.name, block)
    ahead = [block for block in reversed(fixed) if is_number(block.name)]
    for item in items:
        if ahead and item is ahead[-1]:
            ahead.pop()
        ceiling = int(ahead[-1].name) if ahead else math.inf
        if not allows_gaps and item not in fixed:
            ceiling = min(ceiling, highest + 2)
        name = item.name or "t"
        if is_number(name):
            if highest < int(name) < ceiling:
                highest, names[item] = int(name), f"%{name}"
                continue
            name = f"v{name}"
        names[item] = "%" + spell(namespace.claim(name, item))
    return names


def fill(template: str, operands: Sequence[str], owner: Value) -> str:
    if template.count(HOLE) != len(operands):
        location = owner.location if isinstance(owner, (Instruction, Function)) else None
        raise Error(f"the `llvm` attribute of `{owner!r}` does not fit its operands", location)
    return template.replace("%", "%%").replace(HOLE, "%s") % tuple(operands)


def _attachments(attrs: Attributes) -> str:
    text = f", !dbg {attrs['debug_loc']}" if "debug_loc" in attrs else ""
    if node := attrs.get("imprecise"):
        text += f", {IMPRECISE} {'!{}' if node is True else node}"
    return text + str(attrs.get("metadata", ""))
