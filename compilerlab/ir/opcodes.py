"""The opcode table: what each instruction takes, gives and may do.

The parser, the printer, the verifier, the cloner and docs/opcodes.md all work from it.

takes   One word for each operand: `ref`, `addr`, `int`, `bool`, `token`, `callee`, `any`, or `same`
        (the type of the operand before). A final `*` repeats the word and `?` makes it optional.
gives   The result's type: a type's name, `same` (that of the last operand), `pointee`, `address`,
        `callee` (what the callee returns), `stated` (the instruction must say), or nothing.
edges   How many successors a terminator has; `MANY` for any number.
traits  `pure`: deleting it changes nothing if its result is unused. `runtime`: a call into the
        Objective-C runtime. `forwards`: its result is its first operand. `pad`: it opens a block that
        is entered by unwinding.
"""

from dataclasses import dataclass
from enum import Enum

MANY = -1


class Kind(Enum):
    """What the ARC optimizer must assume of an instruction. LLVM's `ARCInstKind` has finer grades."""

    NONE = "neither uses an object nor changes a count"
    USER = "may use its operands, but changes no count"
    RETAINER = "may use its operands and raise counts"
    OPAQUE = "may use its operands, and may run code that releases any object"


@dataclass(frozen=True, eq=False, slots=True)
class Opcode:
    name: str
    takes: tuple[str, ...]
    gives: str
    kind: Kind
    summary: str
    traits: frozenset[str]
    edges: int | None
    variants: tuple[str, ...]  # Written `opcode.variant`. ("*",) allows any.

    def __repr__(self) -> str:
        return self.name


OPCODES: dict[str, Opcode] = {}


def define(
    name: str,
    takes: str,
    gives: str,
    kind: Kind,
    summary: str,
    traits: str = "",
    edges: int | None = None,
    variants: str = "",
) -> Opcode:
    """Add a row to the table."""
    words = tuple(takes.split())
    opcode = Opcode(name, words, gives, kind, summary, frozenset(traits.split()), edges, (*variants.split(),))
    OPCODES[name] = opcode
    return opcode


NONE, USER, RETAINER, OPAQUE = Kind

# fmt: off
# Counting
RETAIN = define("retain", "ref", "same", RETAINER, "Adds one to an object's count.", "runtime forwards")
RELEASE = define("release", "ref", "", OPAQUE, "Takes one off the count; at zero the object dies.", "runtime")
AUTORELEASE = define("autorelease", "ref", "same", USER,
                     "Releases the object when the innermost pool is popped.", "runtime forwards")
RETAIN_RV = define("retain_rv", "ref", "same", RETAINER,
                   "The caller's half of the return handshake: retains a call's result.", "runtime forwards")
AUTORELEASE_RV = define("autorelease_rv", "ref", "same", USER,
                        "The callee's half: autoreleases a value about to be returned.", "runtime forwards")
CLAIM_RV = define("claim_rv", "ref", "same", OPAQUE,
                  "Ends the handshake without keeping the result.", "runtime forwards")
RETAIN_AUTORELEASE = define("retain_autorelease", "ref", "same", RETAINER,
                            "`retain` and `autorelease` in one call.", "runtime forwards")
RETAIN_AUTORELEASE_RV = define("retain_autorelease_rv", "ref", "same", RETAINER,
                               "`retain` and `autorelease_rv` in one call.", "runtime forwards")
RETAIN_BLOCK = define("retain_block", "ref", "same", OPAQUE,
                      "Retains a closure, first copying it to the heap if it is on the stack.", "runtime")
BRIDGE = define("bridge", "ref", "same", RETAINER,
                "A cast between ownership rules, which does nothing at run time.", "runtime forwards")
STORE_STRONG = define("store_strong", "addr ref", "", OPAQUE,
                      "Retains the object, stores it, and releases the old value.", "runtime")
POOL_PUSH = define("pool_push", "", "ptr", OPAQUE, "Opens an autorelease pool.", "runtime")
POOL_POP = define("pool_pop", "ref", "", OPAQUE, "Closes a pool and releases all that is in it.", "runtime")
KEEP_ALIVE = define("keep_alive", "any*", "", USER, "Its operands must live at least until here.", "runtime")
KEEP_RESULT = define("keep_result", "any*", "", NONE,
                     "Stops a call with an attached handshake from looking unused.", "runtime")

# Weak references
INIT_WEAK = define("init_weak", "addr ref", "same", OPAQUE, "Makes fresh memory a weak slot.", "runtime")
STORE_WEAK = define("store_weak", "addr ref", "same", OPAQUE, "Points a weak slot at an object.", "runtime")
LOAD_WEAK = define("load_weak", "addr", "pointee", OPAQUE,
                   "Reads a weak slot: the object, autoreleased, or null if it has died.", "runtime")
LOAD_WEAK_RETAINED = define("load_weak_retained", "addr", "pointee", OPAQUE,
                            "Reads a weak slot: the object, retained, or null if it has died.", "runtime")
COPY_WEAK = define("copy_weak", "addr addr", "", OPAQUE, "Starts the first slot as a copy.", "runtime")
MOVE_WEAK = define("move_weak", "addr addr", "", OPAQUE, "Like `copy_weak`; ends the second slot.", "runtime")
DESTROY_WEAK = define("destroy_weak", "addr", "", OPAQUE, "Ends a weak slot.", "runtime")

# Memory
ALLOC_STACK = define("alloc_stack", "int?", "address", NONE, "Makes a slot in the function's frame.", "pure")
LOAD = define("load", "addr", "pointee", USER, "Reads memory. It does not retain.", "pure")
STORE = define("store", "any addr", "", USER, "Writes memory. It neither retains nor releases.")
OFFSET = define("offset", "addr int*", "same", NONE, "The address of a field or an element.", "pure")

# Values
ADD = define("add", "int same", "same", NONE, "The sum.", "pure")
SUB = define("sub", "int same", "same", NONE, "The difference.", "pure")
MUL = define("mul", "int same", "same", NONE, "The product.", "pure")
DIV = define("div", "int same", "same", NONE, "The signed quotient, rounded towards zero.", "pure")
REM = define("rem", "int same", "same", NONE, "The remainder that goes with `div`.", "pure")
AND = define("and", "int same", "same", NONE, "Bitwise and.", "pure")
OR = define("or", "int same", "same", NONE, "Bitwise or.", "pure")
XOR = define("xor", "int same", "same", NONE, "Bitwise exclusive or.", "pure")
CMP = define("cmp", "any same", "i1", USER, "Compares integers or pointers; `u` is unsigned.", "pure",
             variants="eq ne lt le gt ge ult ule ugt uge")
SELECT = define("select", "bool any same", "same", NONE, "The second operand or the third.", "pure")
CAST = define("cast", "any", "stated", NONE, "The same bits as another type.", "pure")
CONVERT = define("convert", "any", "stated", USER, "Changes a value's width or representation.", "pure",
                 variants="zext sext trunc ptrtoint inttoptr addrspacecast")

# Calls and exceptions
CALL = define("call", "callee any*", "callee", OPAQUE, "Calls a function.")
LANDING_PAD = define("landing_pad", "any*", "stated", NONE, "Receives an exception.", "pad")
CLEANUP_PAD = define("cleanup_pad", "token any*", "token", USER, "Opens a funclet that cleans up.", "pad")
CATCH_PAD = define("catch_pad", "token any*", "token", USER, "Opens a funclet that catches.", "pad")

# Imported instructions that no pass looks inside
OTHER = define("other", "any*", "stated", USER, "An imported instruction, named by its variant.",
               variants="*")
DEBUG = define("debug", "any*", "", NONE, "Tells a debugger where a variable is. It is not a use.")

# Terminators
BR = define("br", "", "", NONE, "Jumps.", edges=1)
COND_BR = define("cond_br", "bool", "", NONE, "Jumps to the first block if true, else the second.", edges=2)
SWITCH = define("switch", "int same*", "", NONE, "Jumps to a case, or to the first block.", edges=MANY)
RET = define("ret", "any?", "", NONE, "Returns.", edges=0)
UNREACHABLE = define("unreachable", "", "", NONE, "Control never gets here.", edges=0)
INVOKE = define("invoke", "callee any*", "callee", OPAQUE,
                "Calls, then goes to the first block, or to the second if the callee throws.", edges=2)
RESUME = define("resume", "any", "", USER, "Passes an exception on to the caller.", edges=0)
CATCH_SWITCH = define("catch_switch", "token", "token", NONE,
                      "Picks a `catch_pad`. With `[unwinds]`, the first edge is for no match.", "pad", MANY)
CATCH_RET = define("catch_ret", "token", "", NONE, "Leaves a catching funclet.", edges=1)
CLEANUP_RET = define("cleanup_ret", "token", "", NONE, "Ends a cleanup and goes on unwinding.", edges=MANY)
INDIRECT_BR = define("indirect_br", "addr", "", NONE, "Jumps to a block's address.", edges=MANY)
ASM_BR = define("asm_br", "callee any*", "callee", USER, "Assembly code that may jump.", edges=MANY)
# fmt: on

CALLS = frozenset({CALL, INVOKE, ASM_BR})


def is_counting(opcode: Opcode) -> bool:
    """Whether it costs a call into the runtime. The two markers only restrain the optimizer."""
    return "runtime" in opcode.traits and opcode not in (KEEP_ALIVE, KEEP_RESULT)
