"""Calls a function's values and instructions what its source calls them.

What cannot be quoted, such as a message inside a macro, is described. With no source at all, the IR is quoted.
"""

import re
from collections.abc import Iterable

from compilerlab.analysis.pointers import underlying_object
from compilerlab.analysis.uses import is_a, is_parameter, is_phi
from compilerlab.errors import Location
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.layout import number, pointer_size
from compilerlab.ir.printer import BARE
from compilerlab.ir.values import Global, Value
from compilerlab.llvm.debug_info import DebugInfo
from compilerlab.passes.arc.explain.phrases import owner_of
from compilerlab.passes.arc.roots import root_of
from compilerlab.survivors.ownership import origins, overwriter
from compilerlab.survivors.quotes import quote_assigned, quote_call, quote_message, quote_read
from compilerlab.survivors.source_text import text_of
from compilerlab.survivors.variables import Variables

_MOST_LINES = 4
# Functions that Clang calls in place of a message.
_SHORTCUTS = {
    "objc_alloc": "alloc",
    "objc_allocWithZone": "allocWithZone:",
    "objc_alloc_init": "init",
    "objc_opt_new": "new",
    "objc_opt_class": "class",
    "objc_opt_isKindOfClass": "isKindOfClass:",
    "objc_opt_respondsToSelector": "respondsToSelector:",
}
_HIDDEN_CALLS = {
    "countByEnumeratingWithState:objects:count:": "the `for` loop's request for items",
    "objc_enumerationMutation": "the `for` loop's check that its collection is unchanged",
    "objc_sync_enter": "the start of `@synchronized`",
    "objc_sync_exit": "the end of `@synchronized`",
    "objc_begin_catch": "the start of `@catch`",
    "objc_end_catch": "the end of `@catch`",
    "objc_exception_throw": "`@throw`",
    "_Block_object_dispose": "the end of a `__block` variable",
}
_WEAK_CALLS = {
    op.INIT_WEAK: "the setting of {}",
    op.STORE_WEAK: "the setting of {}",
    op.LOAD_WEAK: "the reading of {}",
    op.LOAD_WEAK_RETAINED: "the reading of {}",
    op.COPY_WEAK: "the copying of a weak reference",
    op.MOVE_WEAK: "the moving of a weak reference",
    op.DESTROY_WEAK: "the end of a weak reference",
}


class Phrases:
    def __init__(self, function: Function, debug: DebugInfo, opening_retains: set[Instruction]) -> None:
        self.function, self._debug = function, debug
        self.variables = Variables(function, debug)
        # Those that ARC gives each parameter.
        self.entry_retains = {call for call in opening_retains if self.variables.is_object(call.operands[0])}
        self.has_source = bool(function.location and function.location.source.is_compiled)
        self.places: dict[Instruction, Location] = {}  # For the counting calls: where the report has them.

    # Places

    def place(self, instruction: Instruction) -> Location | None:
        return self.places.get(instruction) or instruction.location

    def own_place(self, instruction: Instruction) -> Location | None:
        """Its place by debug information. Others only have a neighbour's."""
        node = instruction.attrs.get("debug_loc")
        return self._debug.location(str(node)) if node and self.has_source else None

    def lines(self, instructions: Iterable[Instruction], joint: str = "or") -> str:
        """As in "line 7", "line 7 or 9" and "lines 7 and 9"."""
        return self.lines_at(filter(None, map(self.place, instructions)), joint)

    def lines_at(self, places: Iterable[Location], joint: str = "or") -> str:
        home = self.function.location.source if self.function.location else None
        # One in a header comes first, since "line 9 or 3 of Kit.h" would put both there.
        found = sorted({(place.source is home, place.source.name, place.line) for place in places})
        numbers = [str(line) if is_home else f"{line} of {name}" for is_home, name, line in found]
        if len(numbers) < 2:
            return f"line {numbers[0]}" if numbers else "another line"
        if len(numbers) > _MOST_LINES:
            numbers[_MOST_LINES - 1 :] = [f"{len(numbers) - _MOST_LINES + 1} others"]
        return f"{'line' if joint == 'or' else 'lines'} {', '.join(numbers[:-1])} {joint} {numbers[-1]}"

    def where(self, instruction: Instruction) -> str:
        """As in "on line 7", or "near line 7" if it has only a neighbour's place."""
        is_exact = not self.has_source or instruction in self.places or self.own_place(instruction)
        return f"{'on' if is_exact else 'near'} {self.lines([instruction])}"

    def cite(self, instruction: Instruction) -> str:
        """As in "`[all has:item]` on line 37"."""
        instruction = owner_of(instruction) or instruction
        if not instruction.placed:
            return f"a {instruction.opcode.name} near {self.lines([instruction])} that LLVM has since deleted"
        return f"{self.action(instruction)} {self.where(instruction)}"

    # Values

    def value(self, value: Value) -> str:
        root = root_of(value)
        if root in self.variables:
            return f"`{self.variables[root].name}`"
        if is_a(root, op.ALLOC_STACK) and is_block(root):
            return "the block"
        if not self.has_source:
            return f"`{BARE.value(root)}`"
        if is_phi(root) or is_a(root, op.SELECT):
            names = list(dict.fromkeys(map(self.value, origins(root))))
            return " or ".join(names) if 0 < len(names) <= 2 else "one of several objects"
        if is_a(root, op.LOAD) and root.operands[0].name.startswith("OBJC_SELECTOR_REFERENCES_"):
            return "the message's selector"
        if is_a(root, op.LOAD) and root.operands[0].name.startswith(("OBJC_CLASSLIST_", "._OBJC_REF_CLASS_")):
            return "a class object"
        if is_a(root, op.LOAD, op.LOAD_WEAK, op.LOAD_WEAK_RETAINED):
            return self.slot(root.operands[0], root) or "an object read from memory"
        if is_a(root, op.RETAIN_BLOCK):
            return self.value(root.operands[0])
        if is_a(root, op.INIT_WEAK, op.STORE_WEAK):
            return self.value(root.operands[1])
        if is_a(root, *op.CALLS):
            if root.operands[0].name == "objc_begin_catch":
                return "the exception"
            action = self.action(root)
            return action if action.startswith("`") else f"the result of {action}"
        if is_parameter(root):
            return f"`{root.name}`" if root.name.isidentifier() else "a parameter"
        if root.name.startswith(("_unnamed_cfstring_", ".objc_str")):
            return "a string literal"
        return "a constant" if isinstance(root, Global) else "an object"

    def slot(self, address: Value, access: Instruction) -> str:
        """The variable at an address, or nothing if that cannot be told."""
        base = underlying_object(address)
        if not self.has_source:
            return f"`{BARE.value(address)}`"
        if path := self.variables.at(address):
            return f"`{path.text}`"
        if is_a(base, op.ALLOC_STACK):
            return self._on_stack(address, base)
        if isinstance(base, Global):
            name = _name_of_global(base)
            is_whole = number(base.attrs, "size") <= pointer_size(self.function.module) and address is base
            return name and (f"`{name}`" if is_whole else f"a part of `{name}`")
        holder = self.variables[base].name if base in self.variables else ""
        if address is base and is_parameter(base) and holder not in ("", "self", "this"):
            return f"`*{holder}`"
        place = self.own_place(access)
        is_read = access.opcode in (op.LOAD, op.LOAD_WEAK, op.LOAD_WEAK_RETAINED) and not overwriter(access)
        if quote := place and (quote_read if is_read else quote_assigned)(text_of(place.source), place.offset):
            return f"`{quote}`"
        return "an instance variable" if holder == "self" else ""

    def _on_stack(self, address: Value, slot: Value) -> str:
        if slot in self.variables:
            return f"`{self.variables[slot].name}`" if address is slot else f"a part of `{self.variables[slot].name}`"
        if is_block(slot):
            for user in address.users:
                if name := self._captured(user, address):
                    return f"the block's {name}"
            return "what the block captured"
        is_byref = "__block_byref" in str(slot.attrs.get("llvm"))  # Clang names it after its variable.
        return f"`{slot.name.partition('.')[0]}`" if is_byref and not slot.name.isdigit() else ""

    def _captured(self, user: Value, address: Value) -> str:
        """The variable that an instruction copies into a block."""
        if is_a(user, op.COPY_WEAK) and user.operands[0] is address and user.operands[1] in self.variables:
            return self.value(user.operands[1])
        if not is_a(user, op.STORE) or user.operands[1] is not address:
            return ""
        root = root_of(user.operands[0])
        is_named = root in self.variables or (is_a(root, op.LOAD) and self.variables.at(root.operands[0]))
        return self.value(root) if is_named else ""

    # Instructions

    def action(self, instruction: Instruction) -> str:
        opcode, operands = instruction.opcode, instruction.operands
        if not self.has_source:
            return f"`{BARE.operation(instruction)}`"
        if opcode in op.CALLS:
            return self._call(instruction)
        if opcode in _WEAK_CALLS:
            return _WEAK_CALLS[opcode].format(self.slot(operands[0], instruction) or "a weak reference")
        if opcode in (op.POOL_PUSH, op.POOL_POP):
            return f"the {'start' if opcode is op.POOL_PUSH else 'end'} of the `@autoreleasepool`"
        if opcode is op.KEEP_ALIVE:
            return "Clang's mark that an object is still in use"
        if opcode in (op.STORE, op.STORE_STRONG):
            slot = self.slot(operands[1 if opcode is op.STORE else 0], instruction)
            return f"the store to {slot}" if slot else "a store"
        if opcode is op.LOAD:
            return f"the reading of {self.slot(operands[0], instruction) or 'memory'}"
        if "runtime" in opcode.traits and operands:
            return f"the {opcode.name} of {self.value(operands[0])}"
        return {op.CMP: "the comparison", op.RET: "the `return`"}.get(opcode, "the code")

    def _call(self, call: Instruction) -> str:
        callee, place = call.operands[0], self.own_place(call)
        name = callee.name.removeprefix("\1") if isinstance(callee, Global) else ""
        selector = str(call.attrs.get("selector") or _SHORTCUTS.get(name, ""))
        if name.startswith(("-[", "+[")):  # A direct method.
            selector = name[:-1].partition(" ")[2]
        macro = ""
        if place:
            text = text_of(place.source)
            quote = quote_message(text, place.offset, selector) if selector else quote_call(text, place.offset, name)
            if quote:
                return f"`{quote}`"
            word = text.word(place.offset)
            if word[:1].isupper() and text.char(place.offset + len(word)) == "(":
                macro = f" in `{word}`"
        if hidden := _HIDDEN_CALLS.get(selector or name):
            return hidden
        if selector:
            return f"the message `{selector}`{macro}"
        return f"the call of `{name}`{macro}" if name else f"a call through a block or a pointer{macro}"


def _name_of_global(variable: Global) -> str:
    """Nothing for one of Clang's own. One inside a function has that function's name in front, mangled in C++."""
    name = variable.name.rpartition(".")[2]
    if name.startswith("_Z"):
        ends = re.finditer(r"(?=([0-9]{1,3})([^\W\d]\w*?)E?$)", name)
        return next((end[2] for end in ends if int(end[1]) == len(end[2])), "")
    return name if name.isidentifier() and not variable.name.startswith(("OBJC_", "_OBJC_", "._OBJC_")) else ""


def is_block(slot: Value) -> bool:
    """Whether a slot on the stack is a block, as its first field says. One that cannot escape poses as global."""
    classes = ("_NSConcreteStackBlock", "_NSConcreteGlobalBlock")
    return any(is_a(user, op.STORE) and user.operands[0].name in classes for user in slot.users)
