"""One rule for each family of LLVM's instructions, other than calls and terminators.

A rule is given the instruction's first word, and reads the rest. If our opcode and attributes say all that the text
does, the writer needs nothing more. Otherwise the rule keeps the text as a template.
"""

from collections.abc import Callable

from compilerlab.ir import opcodes as op
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.names import unquote
from compilerlab.ir.opcodes import Opcode
from compilerlab.ir.types import BOOL, TOKEN, VOID, Float, Integer, Pointer, Type, is_pointer
from compilerlab.ir.values import Attribute, Literal, Value
from compilerlab.llvm.addresses import address_facts
from compilerlab.llvm.context import Context
from compilerlab.llvm.facts import Facts
from compilerlab.llvm.spellings import BINARY, CASTS, comparison, flags
from compilerlab.llvm.tokens import words
from compilerlab.llvm.types import Shape

_ORDERINGS = words("unordered monotonic acquire release acq_rel seq_cst")
_ACCESS_FLAGS = words("atomic volatile weak elementwise")
_SLOT_FLAGS = words("inalloca swifterror")


def read(cx: Context) -> Instruction:
    tokens = cx.tokens
    start, word = tokens.index, tokens.advance()
    instruction = RULES[word](cx, word)
    if instruction.opcode in _KEEP_TEXT:
        instruction.attrs = {**instruction.attrs, "llvm": tokens.template(start)}
    return instruction


def _make(opcode: Opcode, type: Type, *operands: Value, **attrs: Attribute) -> Instruction:
    return Instruction(opcode, operands, type=type, attrs=attrs)


def _other(word: str, type: Type, *operands: Value, **attrs: Attribute) -> Instruction:
    """What we do not model, such as arithmetic on vectors. None of these has an effect."""
    return _make(op.OTHER, type, *operands, variant=word, pure=True, **attrs)


def _is_scalar(*types: Type) -> bool:
    return all(isinstance(type, (Integer, Float, Pointer)) for type in types)


def _more(cx: Context) -> bool:
    """Pass a comma that leads to another operand, and not to an alignment or to metadata."""
    following = cx.tokens.peek()
    return following[:1] != "!" and following not in ("align", "addrspace") and cx.tokens.accept(",")


def _operands(cx: Context, count: int) -> list[Value]:
    found = [cx.operands.read()]
    while len(found) < count:
        if not _more(cx):
            raise cx.tokens.expected("`,` and another operand")
        found.append(cx.operands.read())
    return found


def _pair(cx: Context) -> tuple[Type, Value, Value]:
    """Two operands, after their one type."""
    type = cx.types.read()
    left = cx.operands.read(type)
    cx.tokens.expect(",")
    return type, left, cx.operands.read(type)


def _alignment(cx: Context) -> Facts:
    if cx.tokens.token != "," or cx.tokens.peek() != "align":
        return {}
    cx.tokens.expect(",", "align")
    return {"align": cx.tokens.integer()}


# Values


def _unary(cx: Context, word: str) -> Instruction:
    attrs, type = flags(cx.tokens), cx.types.read()
    value = cx.operands.read(type)
    if word == "fneg" and not _is_scalar(type):
        return _other(word, type, value)
    return _make(op.OPCODES[word], type, value, **attrs)


def _binary(cx: Context, word: str) -> Instruction:
    attrs = flags(cx.tokens)
    type, left, right = _pair(cx)
    return _make(BINARY[word], type, left, right, **attrs) if _is_scalar(type) else _other(word, type, left, right)


def _compare(cx: Context, word: str) -> Instruction:
    attrs = flags(cx.tokens)
    opcode, variant = comparison(word, cx.tokens)
    type, left, right = _pair(cx)
    if _is_scalar(type):
        return _make(opcode, BOOL, left, right, variant=variant, **attrs)
    return _other(word, cx.types.vector_like(type, BOOL), left, right)


def _cast(cx: Context, word: str) -> Instruction:
    attrs, value = flags(cx.tokens), cx.operands.read()
    cx.tokens.expect("to")
    type = cx.types.read()
    if word == "bitcast":
        return _make(op.CAST, type, value)
    if is_pointer(value.type) or _is_scalar(value.type, type):
        return _make(op.CONVERT, type, value, variant=word, **attrs)
    return _other(word, type, value)


def _select(cx: Context, word: str) -> Instruction:
    attrs, condition = flags(cx.tokens), cx.operands.read()
    cx.tokens.expect(",")
    first = cx.operands.read(type := cx.types.read())
    cx.tokens.expect(",")
    second = cx.operands.read()
    if condition.type == BOOL:
        return _make(op.SELECT, type, condition, first, second, **attrs)
    return _other(word, type, condition, first, second, kind="none")


def _aggregate(cx: Context, word: str) -> Instruction:
    """`extractvalue` and `insertvalue`."""
    operands = _operands(cx, 2 if word == "insertvalue" else 1)
    whole = part = operands[0].type
    offsets = []
    while _more(cx):
        part, offset = cx.types.element(part, cx.tokens.integer())
        offsets.append(offset)
    opcode, type = (op.INSERT_AT, whole) if word == "insertvalue" else (op.EXTRACT_AT, part)
    if None in offsets:
        return _other(word, type, *operands)
    return _make(opcode, type, *operands, bytes=sum(filter(None, offsets)))


def _lane(cx: Context, word: str) -> Instruction:
    """`extractelement` and `insertelement`. Clang passes a struct of two floats as a vector, so C needs these."""
    *operands, index = _operands(cx, 3 if word == "insertelement" else 2)
    whole = operands[0].type
    lane = index.value if isinstance(index, Literal) and isinstance(index.value, int) else None
    part, offset = cx.types.element(whole, lane or 0)
    opcode, type = (op.INSERT_AT, whole) if word == "insertelement" else (op.EXTRACT_AT, part)
    if lane is None or offset is None or is_pointer(part):
        return _other(word, type, *operands, index, kind="none")
    cx.tokens.holes.pop()
    return _make(opcode, type, *operands, bytes=offset)


def _shuffle(cx: Context, word: str) -> Instruction:
    first, second, mask = _operands(cx, 3)
    element, stride = cx.types.element(first.type, 1)
    type = cx.types.vector_like(mask.type, element)
    picks = [pick.value for pick in mask.operands if isinstance(pick, Literal)]
    if not stride or not picks or str(len(picks)) != cx.types.shapes[type].length:
        return _other(word, type, first, second, mask, kind="none")
    cx.tokens.holes.pop()
    return _make(op.SHUFFLE, type, first, second, lanes=tuple(pick if isinstance(pick, int) else -1 for pick in picks))


# Memory


def _alloca(cx: Context, word: str) -> Instruction:
    cx.tokens.skip_words(_SLOT_FLAGS)
    held = cx.types.read()
    count = (cx.operands.read(),) if _more(cx) else ()
    attrs, space = _alignment(cx), 0
    if cx.tokens.peek() == "addrspace":
        cx.tokens.expect(",")
        space = cx.types.address_space()
    if layout := cx.types.layout(held):
        attrs["stride" if count else "size"] = layout.stride
        if count and isinstance(count[0], Literal) and isinstance(count[0].value, int):
            attrs["size"] = layout.stride * count[0].value
    return Instruction(op.ALLOC_STACK, count, type=Pointer(space), types=(held,), attrs=attrs)


def _access_flags(cx: Context) -> Facts:
    attrs: Facts = {}
    while cx.tokens.token in _ACCESS_FLAGS:
        attrs[cx.tokens.advance()] = True
    return attrs


def _ordering(cx: Context) -> Facts:
    """What ends an access: which threads it keeps in step with, how strictly, and its alignment."""
    tokens = cx.tokens
    attrs: Facts = {}
    if tokens.accept("syncscope"):
        tokens.expect("(")
        attrs["syncscope"] = unquote(tokens.string())
        tokens.expect(")")
    while tokens.token in _ORDERINGS:
        if (word := tokens.advance()) != "unordered":
            attrs.setdefault("ordered", word)
    return attrs | _alignment(cx)


def _load(cx: Context, word: str) -> Instruction:
    attrs, type = _access_flags(cx), cx.types.read()
    cx.tokens.expect(",")
    address = cx.operands.read()
    return _make(op.LOAD, type, address, **attrs, **_ordering(cx))


def _store(cx: Context, word: str) -> Instruction:
    attrs, operands = _access_flags(cx), _operands(cx, 2)
    return _make(op.STORE, VOID, *operands, **attrs, **_ordering(cx))


def _atomic(cx: Context, word: str) -> Instruction:
    attrs, variant, operands = _access_flags(cx), cx.tokens.advance(), _operands(cx, 2)
    return _make(op.ATOMIC, _stored_type(operands[1]), *operands, variant=variant, **attrs, **_ordering(cx))


def _compare_swap(cx: Context, word: str) -> Instruction:
    attrs, operands = _access_flags(cx), _operands(cx, 3)
    type = cx.types.shaped(Shape("struct", (_stored_type(operands[1]), BOOL)))
    return _make(op.COMPARE_SWAP, type, *operands, **attrs, **_ordering(cx))


def _stored_type(value: Value) -> Type:
    return Pointer() if is_pointer(value.type) and not isinstance(value.type, Pointer) else value.type


def _fence(cx: Context, word: str) -> Instruction:
    return _make(op.FENCE, VOID, **_ordering(cx))


def _getelementptr(cx: Context, word: str) -> Instruction:
    attrs, start = flags(cx.tokens), cx.tokens.index
    element = cx.types.read()
    cx.tokens.expect(",")
    base = cx.operands.read(type := cx.types.read())
    indices = []
    while _more(cx):
        indices.append(cx.operands.read())
    if not isinstance(type, Pointer) or not all(isinstance(index.type, Integer) for index in indices):
        for index in indices:
            type = cx.types.vector_like(index.type, type) if isinstance(type, Pointer) else type
        return _other(word, type, base, *indices, kind="none")
    if facts := address_facts(cx.types, element, indices):
        attrs["strides"] = facts.strides
        if facts.bytes:
            attrs["bytes"] = facts.bytes
    # The writer puts the flags back, so that a pass can drop one.
    return _make(op.OFFSET, type, base, *indices, **attrs, llvm=f"{word} {cx.tokens.template(start)}")


def _va_arg(cx: Context, word: str) -> Instruction:
    arguments = cx.operands.read()
    cx.tokens.expect(",")
    return _make(op.VA_ARG, cx.types.read(), arguments)


# Exceptions


def _landing_pad(cx: Context, word: str) -> Instruction:
    type = cx.types.read()
    cx.tokens.accept("cleanup")
    clauses = []
    while cx.tokens.accept("catch") or cx.tokens.accept("filter"):
        clauses.append(cx.operands.read())
    return _make(op.LANDING_PAD, type, *clauses)


def _funclet_pad(cx: Context, word: str) -> Instruction:
    cx.tokens.expect("within")
    parent = cx.operands.read(TOKEN)
    cx.tokens.expect("[")
    arguments = cx.tokens.separated(cx.operands.read, "]")
    return _make(op.CATCH_PAD if word == "catchpad" else op.CLEANUP_PAD, TOKEN, parent, *arguments)


RULES: dict[str, Callable[[Context, str], Instruction]] = {
    **dict.fromkeys(BINARY, _binary),
    **dict.fromkeys(sorted(CASTS), _cast),
    **dict.fromkeys(("fneg", "freeze"), _unary),
    **dict.fromkeys(("icmp", "fcmp"), _compare),
    **dict.fromkeys(("extractvalue", "insertvalue"), _aggregate),
    **dict.fromkeys(("extractelement", "insertelement"), _lane),
    **dict.fromkeys(("cleanuppad", "catchpad"), _funclet_pad),
    "select": _select,
    "shufflevector": _shuffle,
    "alloca": _alloca,
    "load": _load,
    "store": _store,
    "atomicrmw": _atomic,
    "cmpxchg": _compare_swap,
    "fence": _fence,
    "getelementptr": _getelementptr,
    "va_arg": _va_arg,
    "landingpad": _landing_pad,
}
_KEEP_TEXT = {op.OTHER, op.ALLOC_STACK, op.EXTRACT_AT, op.INSERT_AT, op.ATOMIC, op.COMPARE_SWAP, op.FENCE}
_KEEP_TEXT |= {op.SHUFFLE, op.LANDING_PAD, op.CATCH_PAD, op.CLEANUP_PAD}
