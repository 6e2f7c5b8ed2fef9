"""What can be told from the code of the two versions, so that the search tries only choices that could matter."""

from functools import cache

from compilerlab.analysis.calls import reachable_from
from compilerlab.analysis.dataflow import LIVENESS
from compilerlab.analysis.orders import postorder, retreating_edges
from compilerlab.analysis.uses import is_a, uses
from compilerlab.checker.globals import Globals, mentioned
from compilerlab.checker.loops import headers_of_walks
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.types import Float, is_pointer
from compilerlab.ir.values import Argument, Global, Value

_READS = (op.LOAD, op.LOAD_WEAK, op.LOAD_WEAK_RETAINED)
_WRITES = (op.STORE, op.STORE_STRONG, op.INIT_WEAK, op.STORE_WEAK)
_COPIES = (op.COPY_WEAK, op.MOVE_WEAK)
_ALSO_COUNTING = {*op.ALLOCATIONS, op.ASSIGN, op.DEALLOC, op.KEEP_ALIVE}
_HARMLESS = (
    op.RELEASE,
    op.KEEP_ALIVE,
    op.KEEP_RESULT,
    op.SELECT,
    op.CAST,
    op.FIELD,
    op.DESTROY_WEAK,
    *_READS,
    *_COPIES,
)


class Code:
    def __init__(self, *functions: Function) -> None:
        body = [i for top in functions for function in reachable_from(top) for i in function.instructions()]
        self._functions = {instruction.block.function for instruction in body}
        tests = [i for i in body if i.opcode is op.CMP and is_pointer(i.operands[0].type)]
        self.compares_pointers = bool(tests) or any(i.variant.startswith("ptrto") for i in body)
        conventions = {parameter.convention for f in self._functions for parameter in f.type.parameters}
        passes_references = bool(conventions & {"owned", "guaranteed"})
        self.counts_references = passes_references or any(
            op.is_counting(i.opcode) or i.opcode in _ALSO_COUNTING or _shakes_hands(i) for i in body
        )
        self.has_floats = any(isinstance(value.type, Float) for i in body for value in i.operands)
        self.is_whole_program = functions[0].name == "main" and not any(
            "constructor" in function.attrs for function in functions[0].module
        )
        self.globals = Globals(*(function.module for function in functions))
        self.changed_variables = self._changed_variables(functions[0], functions[-1])
        self.compares_objects = any(all(isinstance(v, (Instruction, Argument)) for v in i.operands) for i in tests)
        places = [v for i in body for v, word in zip(i.operands, i.opcode.takes, strict=False) if word == "addr"]
        is_shared = (not isinstance(place, Global) and not is_a(place, op.ALLOC_STACK) for place in places)
        self.can_tell_aliases = self.compares_objects or any(is_shared)
        self._tops = [function for function in functions if not any(map(_is_call, function.users))]
        self.loops = cache(lambda function: set(retreating_edges(function)))
        self.walks = cache(headers_of_walks)
        self.live, self.is_tested = cache(self._live), cache(self._is_tested)

    def _changed_variables(self, before: Function, after: Function) -> list[str]:
        """The variables that the code names, and that start with other contents in the new module."""
        names = dict.fromkeys(value.name for value in mentioned(sorted(self._functions, key=lambda f: f.name)))
        changed = []
        for name in names:
            old, new = before.module.globals.get(name), after.module.globals.get(name)
            is_variable = old and not isinstance(old, Function) and not self.globals.is_constant(old)
            if is_variable and new and self.globals.contents(old) != self.globals.contents(new):
                changed.append(name)
        return changed

    def _live(self, function: Function) -> dict[Instruction, tuple[Value, ...]]:
        """The values that are still needed in front of each instruction, in a fixed order."""
        live = {}
        for block, values in LIVENESS(function).bottom.items():
            for instruction in reversed(block.instructions):
                values = LIVENESS.transfer(instruction, values)
                live[instruction] = tuple(sorted(values, key=lambda value: value.name))
        return live

    def _is_tested(self, pointer: Value, is_thorough: bool) -> bool:
        """Null is worth trying only where the code could tell. To all else it is an object that cannot go wrong."""

        def receivers(value: Value) -> list[Value]:
            users = [user for user, _ in uses(value)]
            if isinstance(value, Global) or is_a(value, op.ALLOC_STACK):  # It holds the pointer.
                return [
                    u.operands[0] if u.opcode in _COPIES else u
                    for u in users
                    if is_a(u, *_READS, *_COPIES) and u.block.function in self._functions
                ]
            places = [_place_written(user) for user in users if is_a(user, *_WRITES)]
            return places + [u for u in users if isinstance(u, Argument) or is_a(u, op.SELECT, op.CAST) or _forwards(u)]

        names = postorder([pointer], receivers) if self.compares_pointers else []
        pointers = (name for name in names if not isinstance(name, Global))
        users = [user for name in pointers for user, _ in uses(name)]
        return any(self._may_test(user) if is_thorough else is_a(user, op.CMP, op.CONVERT) for user in users)

    def _may_test(self, user: Value) -> bool:
        if is_a(user, op.CALL, op.INVOKE):
            return not isinstance(user.operands[0], Function) or bool(user.operands[0].blocks)
        if is_a(user, *_WRITES):
            place = _place_written(user)
            return not isinstance(place, Global) and not is_a(place, op.ALLOC_STACK)
        if is_a(user, op.RET):
            return user.block.function not in self._tops
        return isinstance(user, Instruction) and user.opcode not in _HARMLESS and not _forwards(user)


def _place_written(write: Instruction) -> Value:
    return write.operands[1] if write.opcode is op.STORE else write.operands[0]


def _shakes_hands(call: Instruction) -> bool:
    return any(bundle.tag in (op.RETAIN_RV.name, op.CLAIM_RV.name) for bundle in call.bundles)


def _forwards(user: Value) -> bool:
    return isinstance(user, Instruction) and "forwards" in user.opcode.traits


def _is_call(user: Value) -> bool:
    return is_a(user, *op.APPLICATIONS)
