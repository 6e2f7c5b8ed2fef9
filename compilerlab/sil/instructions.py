"""Makes one of our instructions from a statement, still without its operands."""

import re

from compilerlab.errors import counted
from compilerlab.ir import opcodes as op
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.opcodes import Opcode
from compilerlab.ir.types import VOID, Named
from compilerlab.ir.values import Attribute, Result
from compilerlab.sil import meanings
from compilerlab.sil.statements import Statement, callee_type, read_call
from compilerlab.sil.text import Malformed
from compilerlab.sil.types import UNKNOWN, FunctionType

Attrs = dict[str, Attribute]

_MEMBER = re.compile(r"#(?:[\w`]+\.)*`?(\w+)|, (\d+)$")
_CASE = re.compile(r"case #(?:[\w`]+\.)*`?(\w+)[^:]*: \^|(default):? \^")
_STATED = re.compile(r"(?:forwarding:| to) @(owned|guaranteed|unowned|none)$")
_MARKS = ("take", "copy", "init", "lexical")


def blank_instruction(statement: Statement, caller: FunctionType) -> Instruction:
    opcode = _opcode(statement)
    attrs = _spelling(statement, opcode) | _meaning(statement, opcode, caller)
    unknown = Named(UNKNOWN)
    if len(statement.results) > 1 or opcode is op.DESTRUCTURE or statement.word == "begin_apply":
        kinds = _kinds_of_results(statement)
        results = tuple(Result(unknown, name[1:], kind) for name, kind in zip(statement.results, kinds, strict=True))
        return Instruction(opcode, type=VOID, attrs=attrs, results=results)
    has_result = bool(statement.results) or opcode in op.CALLS
    name = statement.results[0][1:] if statement.results else ""
    return Instruction(opcode, type=unknown if has_result else VOID, name=name, attrs=attrs)


def _opcode(statement: Statement) -> Opcode:
    if statement.word == "store" and statement.has("assign"):
        return op.ASSIGN
    if statement.word in ("alloc_ref", "alloc_stack", "alloc_box") and statement.operands:
        return op.OTHER  # An object with elements at its tail, which ours cannot have.
    return meanings.OPCODES.get(statement.word, op.OTHER_BR if statement.targets else op.OTHER)


def _spelling(statement: Statement, opcode: Opcode) -> Attrs:
    """What the writer needs. The inliner knows `debug_loc` and `metadata`, which speak of their own function."""
    attrs: Attrs = {}
    if statement.word not in meanings.PLAIN:
        attrs["sil"] = statement.word + statement.flags + statement.rest
    elif statement.flags:
        attrs["sil.flags"] = statement.flags
    if statement.word in meanings.CALLS and (substitutions := read_call(statement).substitutions):
        attrs |= {"sil.substitutions": substitutions, "recast": True}
    if statement.place:
        attrs["debug_loc"] = statement.place
    if statement.variable:
        attrs["metadata"] = statement.variable
    if opcode.variants:
        attrs["variant"] = _variant(statement, opcode)
    return attrs


def _variant(statement: Statement, opcode: Opcode) -> str:
    member = _MEMBER.search(statement.rest)
    if opcode not in (op.OTHER, op.OTHER_BR):
        return (member[1] or member[2]) if member else "0"
    if statement.word == "builtin" and (name := re.match(r' *"(\w+)"', statement.rest)):
        return f"builtin.{name[1]}"
    return (
        f"{statement.word}.{member[1]}"
        if member and member[1] and statement.word.endswith("method")
        else statement.word
    )


def _meaning(statement: Statement, opcode: Opcode, caller: FunctionType) -> Attrs:
    word = statement.word
    attrs: Attrs = {mark: True for mark in _MARKS if statement.has(mark)}
    if roles := _roles(statement, opcode, caller):
        attrs["uses"] = " ".join(roles)
    if kind := _kind_of_result(statement, opcode):
        attrs[kind] = True
    if word == "load_borrow":
        attrs["borrow"] = True
    elif word == "store_borrow":
        attrs["scope"] = True
    elif word in ("begin_access", "end_access"):
        attrs[word] = True
    elif word == "apply":
        attrs["nounwind"] = True  # Only `try_apply` lets an error out.
    elif word == "alloc_stack":
        attrs["scoped"] = True  # Even where no path lives to free it.
    elif opcode is op.SWITCH_ENUM:
        attrs["cases"] = " ".join(case or default for case, default in _CASE.findall(statement.rest))
    return attrs


def _roles(statement: Statement, opcode: Opcode, caller: FunctionType) -> list[str]:
    """Nothing where the opcode says it all."""
    word, count = statement.word, len(statement.operands)
    if word in meanings.CALLS:
        return _roles_in_call(statement)
    if word == "yield":
        return ["consume" if entry.convention == "owned" else "use" for entry in caller.yields]
    if (word == "return" and not caller.gives_owned) or (word == "store" and statement.has("trivial")):
        return ["use"]
    if word == "mark_dependence" and statement.has("nonescaping"):
        return ["forward", "borrow"]
    listed = meanings.ROLES.get(_variant(statement, opcode) if word == "builtin" else word)
    if listed is None and opcode not in (op.OTHER, op.OTHER_BR):
        return []
    words = (listed or "unknown").split()
    return [words[min(index, len(words) - 1)] for index in range(count)]


def _roles_in_call(statement: Statement) -> list[str]:
    callee, given = callee_type(statement), len(statement.operands) - 1
    if given != len(callee.arguments) and (statement.word != "partial_apply" or given > len(callee.arguments)):
        raise Malformed(f"this function takes {counted(len(callee.arguments), 'argument')}, but is given {given}")
    if statement.word == "partial_apply":
        return ["borrow" if statement.has("on_stack") else "consume"] * (1 + given)
    # A coroutine goes on using what it is lent until it is resumed.
    lent = "borrow" if statement.word == "begin_apply" else "use"
    roles = {"owned": "consume", "guaranteed": lent}
    return ["consume" if callee.consumes_itself else lent, *(roles.get(a.convention, "use") for a in callee.arguments)]


def _kind_of_result(statement: Statement, opcode: Opcode) -> str:
    """Nothing where the opcode or the operands say."""
    word = statement.word
    if stated := _STATED.search(statement.rest):
        return "" if statement.targets else stated[1].replace("none", "trivial")
    if word in ("apply", "try_apply"):
        return "owned" if callee_type(statement).gives_owned else "trivial"
    if word == "load":
        return "" if statement.has("take") or statement.has("copy") else "trivial"
    if word == "store_borrow":
        return "guaranteed"
    if word == "copyable_to_moveonlywrapper":  # It may wrap a trivial value.
        return "owned" if statement.has("owned") else ""
    if word in meanings.RESULTS or opcode is not op.OTHER or len(statement.results) != 1:
        return meanings.RESULTS.get(word, "")
    return "" if meanings.ROLES.get(word, "").startswith(("forward", "project")) else "trivial"


def _kinds_of_results(statement: Statement) -> list[Attrs]:
    if statement.word == "begin_apply":
        kinds = [
            e.convention if e.convention in ("owned", "guaranteed") else "trivial"
            for e in callee_type(statement).yields
        ]
        known: list[Attrs] = [{kind: True} for kind in kinds]
        known.append({"guaranteed": True, "scope": True})  # The token, which ends the coroutine.
    elif statement.word == "begin_cow_mutation":
        known = [{"trivial": True}, {"owned": True}]
    elif statement.word.startswith("destructure"):
        return [{} for _ in statement.results]
    else:
        known = []
    return [known[index] if index < len(known) else {"trivial": True} for index in range(len(statement.results))]
