"""The functions that LLVM knows by name. It ignores the attributes written on their declarations."""

import re

from compilerlab.ir import opcodes as op
from compilerlab.ir.opcodes import Opcode
from compilerlab.ir.values import Attribute

RUNTIME: dict[str, Opcode] = {
    f"llvm.objc.{name}": opcode
    for opcode, names in {
        op.RETAIN: "retain",
        op.RELEASE: "release",
        op.AUTORELEASE: "autorelease",
        op.RETAIN_RV: "retainAutoreleasedReturnValue",
        op.AUTORELEASE_RV: "autoreleaseReturnValue",
        op.CLAIM_RV: "unsafeClaimAutoreleasedReturnValue",
        op.RETAIN_AUTORELEASE: "retainAutorelease retain.autorelease",
        op.RETAIN_AUTORELEASE_RV: "retainAutoreleaseReturnValue",
        op.RETAIN_BLOCK: "retainBlock",
        op.BRIDGE: "retainedObject unretainedObject unretainedPointer",
        op.STORE_STRONG: "storeStrong",
        op.POOL_PUSH: "autoreleasePoolPush",
        op.POOL_POP: "autoreleasePoolPop",
        op.KEEP_ALIVE: "clang.arc.use",
        op.KEEP_RESULT: "clang.arc.noop.use",
        op.INIT_WEAK: "initWeak",
        op.STORE_WEAK: "storeWeak",
        op.LOAD_WEAK: "loadWeak",
        op.LOAD_WEAK_RETAINED: "loadWeakRetained",
        op.COPY_WEAK: "copyWeak",
        op.MOVE_WEAK: "moveWeak",
        op.DESTROY_WEAK: "destroyWeak",
    }.items()
    for name in names.split()
}
USUAL_NAME = {opcode: name for name, opcode in reversed(RUNTIME.items())}
DEBUG_CALLS = frozenset(f"llvm.dbg.{name}" for name in ("declare", "value", "label", "assign", "addr"))

# The personality functions under which exception handlers are funclets.
FUNCLET_PERSONALITIES = (
    "__CxxFrameHandler3",
    "_except_handler3",
    "_except_handler4",
    "__C_specific_handler",
    "ProcessCLRException",
    "__gxx_wasm_personality_v0",
)

_Facts = dict[str, Attribute]
_RETURNS: _Facts = {"nounwind": True, "willreturn": True}
_PURE: _Facts = _RETURNS | {"reads": "nothing", "writes": "nothing"}
_ARGS: _Facts = _RETURNS | {"reads": "args", "writes": "args", "nocapture": "0 1 2"}
_FILLS: _Facts = _ARGS | {"reads": "nothing"}
_HIDDEN: _Facts = _RETURNS | {"reads": "hidden", "writes": "hidden"}
_IGNORED: _Facts = {"kind": "none"}  # The ARC optimizer passes over it, whatever its effects.
_USER: _Facts = {"kind": "user"}  # It uses its arguments, and changes no count.
_ALIASES: _Facts = {"points_into": 0}  # Its result points into the object that this argument does.

_FAMILIES: list[tuple[str, _Facts]] = [
    ("lifetime.start lifetime.end", _ARGS | _IGNORED | {"lifetime": True}),
    ("invariant.start invariant.end", _ARGS | _IGNORED),
    ("returnaddress addressofreturnaddress frameaddress objectsize eh.typeid.for", _PURE | _IGNORED),
    ("stackrestore stackprotector va_start va_copy va_end eh.return eh.dwarf.cfa", _RETURNS | _IGNORED),
    ("eh.sjlj.lsda eh.sjlj.functioncontext", _RETURNS | _IGNORED),
    ("init.trampoline", _ARGS | _IGNORED | {"nocapture": "0"}),
    ("adjust.trampoline", _PURE | _IGNORED | {"reads": "args"}),
    ("stacksave", _RETURNS | _IGNORED | {"pure": True}),
    ("prefetch", _ARGS | _IGNORED | {"reads": "args hidden", "writes": "args hidden"}),
    ("memcpy memmove", _ARGS | _USER),
    ("memset", _FILLS | _USER),
    ("memcpy.inline memcpy.element memmove.element", _ARGS),
    ("memset.inline memset.element", _FILLS),
    ("assume", _HIDDEN | {"reads": "nothing"}),
    ("trap", {"nounwind": True, "reads": "nothing", "writes": "hidden"}),
    ("sideeffect experimental.noalias.scope.decl var.annotation ptr.annotation annotation", _HIDDEN),
    ("launder.invariant.group", _HIDDEN | _ALIASES | {"same_address": True, "pure": True}),
    ("strip.invariant.group", _PURE | _ALIASES | {"same_address": True}),
    ("ptrmask threadlocal.address", _PURE | _ALIASES),
    ("expect is.constant donothing localrecover localaddress type.test ptrauth.sign", _PURE),
    ("abs smax smin umax umin bswap ctpop ctlz cttz fshl fshr sadd ssub smul uadd usub umul", _PURE),
    ("fabs sqrt sin cos pow exp log floor ceil trunc round fma fmuladd minnum maxnum copysign", _PURE),
]
_FACTS = {f"llvm.{name}": facts for names, facts in _FAMILIES for name in names.split()}
_OBJC_FACTS: dict[str, _Facts] = {
    **{name: {} for name in RUNTIME},
    **{f"llvm.objc.sync.{name}": _USER for name in ("enter", "exit")},
    **{
        f"llvm.objc.arc.annotation.{walk}.{end}": _IGNORED
        for walk in ("topdown", "bottomup")
        for end in ("bbstart", "bbend")
    },
}
_TYPE_SUFFIXES = re.compile(r"(\.((nx)?v[0-9]+)?(p|i|f|bf|ppcf)[0-9]+(i8)?)+$")
_OUR_NAMES = {
    "minnum": "fmin",
    "maxnum": "fmax",
    "roundeven": "rint",
    "memcpy.inline": "memcpy",
    "memset.inline": "memset",
}
# Parts of the Objective-C runtime that are called as ordinary functions.
_RUNTIME_BUILTINS = {
    **{f"_Block_{name}": f"block.{name}" for name in ("copy", "release", "object_assign", "object_dispose")},
    "objc_autoreleasePoolPush": "pool_push",
    "objc_autoreleasePoolPop": "pool_pop",
}
_SWIFT_COUNTING = re.compile(
    r"swift_(nonatomic_)?(retain|release|(bridgeObject|unknownObject|error)Re(tain|lease))(_n)?"
)


def facts_of(name: str, written: _Facts, triple: str) -> _Facts:
    """The facts about a function: LLVM's own if it is a listed intrinsic, otherwise those written."""
    if name in _OBJC_FACTS:
        return {"intrinsic": True, "nounwind": True} | _OBJC_FACTS[name]
    if name in _RUNTIME_BUILTINS:
        return written | {"builtin": _RUNTIME_BUILTINS[name]}
    if _SWIFT_COUNTING.fullmatch(name):
        return written | {"counts": True}
    if not name.startswith("llvm.") or name.startswith("llvm.objc."):
        return written
    # An overloaded name ends with its types: `llvm.memset.p0.i64`.
    builtin = _TYPE_SUFFIXES.sub("", name).removeprefix("llvm.")
    if builtin == "fmuladd" and triple.startswith(("arm64", "aarch64")):
        builtin = "fma"  # It leaves the choice to the machine, and these always round once.
    while name and name not in _FACTS:
        name = name.rpartition(".")[0]
    return {"intrinsic": True, "builtin": _OUR_NAMES.get(builtin, builtin), **_FACTS.get(name, written)}
