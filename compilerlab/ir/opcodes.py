"""The opcode table: what each instruction takes, gives and may do.

The parser, the printer, the verifier, the cloner and docs/opcodes.md all work from it.

takes   One word for each operand: `ref`, `addr`, `int`, `float`, `bool`, `token`, `callee`, `unowned`, `any`,
        or `same` (the type of the operand before). A final `*` repeats the word and `?` makes it optional.
gives   The result's type: the name of a rule in `results.py`, `stated` if the instruction must say
        it, `several` if it has a list of `results`, or nothing.
edges   How many successors a terminator has; `MANY` for any number.
traits  `pure`: deleting it changes nothing if its result is unused. `runtime`: a call into the
        Objective-C runtime. `forwards`: its result is its first operand. `pad`: it opens its block, and
        receives what the edge brings, such as an exception. `typed`: it takes one type, as in `alloc_box<i64>`.
        `symbolic`: it is there to be cloned, and the interpreter declines it.
"""

from dataclasses import dataclass, field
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
    is_terminator: bool = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "is_terminator", self.edges is not None)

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

# Unowned references
TO_UNOWNED = define("to_unowned", "ref", "unowned", USER, "The reference as an unowned one.", "pure")
UNOWNED_RETAIN = define("unowned_retain", "unowned", "", NONE, "Keeps an object's memory, but not its life.")
UNOWNED_RELEASE = define("unowned_release", "unowned", "", NONE, "Undoes an `unowned_retain`.")
RETAIN_UNOWNED = define("retain_unowned", "unowned", "referent", RETAINER,
                        "The object, retained. It traps if the object has died.")

# Allocation
ALLOC_STACK = define("alloc_stack", "int?", "address", NONE, "Makes a slot in the function's frame.", "pure typed")
DEALLOC_STACK = define("dealloc_stack", "addr", "", NONE, "Frees a slot early. Such slots go last in, first out.")
STACK_SAVE = define("stack_save", "", "ptr", NONE, "Notes the top of the stack.", "pure")
STACK_RESTORE = define("stack_restore", "ref", "", NONE, "Frees every slot made since a `stack_save`.")
ALLOC_OBJECT = define("alloc_object", "callee?", "named", NONE,
                      "A new object with a count of one. The operand is its deinit.", "typed")
ALLOC_BOX = define("alloc_box", "", "box", NONE, "A counted cell, which destroys its value when it dies.", "typed")
ALLOC_ARRAY = define("alloc_array", "int", "array", NONE, "A box with room for several values.", "typed")
DEALLOC = define("dealloc", "ref", "", OPAQUE, "Frees an object, a box or an array without destroying its contents.")

# Memory
LOAD = define("load", "addr", "pointee", USER,
              "Reads memory. `[take]` empties it, `[copy]` retains the value, and `[borrow]` borrows it.", "pure")
STORE = define("store", "any addr", "", USER, "Writes memory. It neither retains nor releases.")
ASSIGN = define("assign", "any addr", "", OPAQUE, "Stores a value, and then destroys the old one.")
COPY_ADDR = define("copy_addr", "addr same", "", OPAQUE,
                   "Copies from the first to the second. `[take]` moves; `[init]` says there is no old value.")
DESTROY_ADDR = define("destroy_addr", "addr int?", "", OPAQUE, "Destroys the value, or values, in memory.")
ZERO = define("zero", "addr int?", "", USER, "Fills one value, or several, with zeros.")
MARK_UNINIT = define("mark_uninit", "addr", "same", USER, "The first `assign` here has no old value to destroy.")
MARK_ESCAPE = define("mark_escape", "addr*", "", USER, "The memory must be initialized by now.")
OFFSET = define("offset", "addr int*", "first", NONE,
                "The address of a later element, or with `[strides=...]` of a later byte.", "pure")
FIELD = define("field", "ref", "stated", USER, "The address of an object's field.", "pure", variants="*")
CONTENTS = define("contents", "ref", "contents", USER, "The address of what a box or an array holds.", "pure")
ATOMIC = define("atomic", "addr any", "same", USER, "Combines a value with memory in one step, and gives the old one.",
                variants="*")
COMPARE_SWAP = define("compare_swap", "addr any same", "stated", USER,
                      "Stores the third operand if memory holds the second. Gives the old value, and whether it did.")
FENCE = define("fence", "", "", NONE, "Orders accesses, as other threads see them.")
VA_ARG = define("va_arg", "addr", "stated", NONE, "The next of a function's variable arguments.")

# Ownership
COPY_VALUE = define("copy_value", "any", "same", RETAINER, "Retains every reference in a value.")
DESTROY_VALUE = define("destroy_value", "any", "", OPAQUE, "Releases every reference in a value.")
MOVE_VALUE = define("move_value", "any", "same", USER, "Hands an owned value on, under a new name. No count changes.")
BEGIN_BORROW = define("begin_borrow", "any", "same", USER, "Lends a value until an `end_borrow`. No count changes.")
END_BORROW = define("end_borrow", "any", "", USER, "Ends a borrow.")

# Tuples, structs and enums. The variant is the number of a part or a case.
TUPLE = define("tuple", "any*", "tuple", USER, "Puts values together.", "pure")
STRUCT = define("struct", "any*", "named", USER, "Puts values together under a name.", "pure typed")
ENUM = define("enum", "any?", "named", USER, "One case of an enum, with its payload.", "pure typed", variants="*")
EXTRACT = define("extract", "any", "part", USER, "A part, or a case's payload.", "pure", variants="*")
DESTRUCTURE = define("destructure", "any", "several", USER, "Every part of a tuple or a struct at once.", "pure")
PART_ADDR = define("part_addr", "addr", "part", USER, "The address of a part or a payload.", "pure", variants="*")
INJECT = define("inject", "addr", "", USER, "Sets the case of an enum in memory.", variants="*")
EXTRACT_AT = define("extract_at", "any", "stated", NONE, "What lies `[bytes=...]` into an imported aggregate.", "pure")
INSERT_AT = define("insert_at", "any any", "first", USER, "The aggregate, with another value there.", "pure")
SHUFFLE = define("shuffle", "any same", "stated", NONE, "The `[lanes=...]` of two vectors, as a third.", "pure")

# Classes and protocols
CLASS_CAST = define("class_cast", "any", "named", USER, "Casts along the class hierarchy.", "typed symbolic",
                    variants="up down")
METHOD = define("method", "any", "named", USER, "Looks up the method `[name=...]`.", "typed symbolic",
                variants="class super protocol generic dynamic")
EXISTENTIAL = define("existential", "any", "named", OPAQUE, "Works on a value known only by its protocol.",
                     "typed symbolic", variants="init project upcast downcast deinit")
METATYPE = define("metatype", "any?", "meta", USER, "A type as a value: the operand's, if any.", "typed symbolic")

# Values
ADD = define("add", "int same", "same", NONE, "The sum. It wraps, unless a [flag](ir.md#arithmetic) says not.", "pure")
SUB = define("sub", "int same", "same", NONE, "The difference.", "pure")
MUL = define("mul", "int same", "same", NONE, "The product.", "pure")
DIV = define("div", "int same", "same", NONE, "The signed quotient, rounded towards zero.", "pure")
REM = define("rem", "int same", "same", NONE, "The remainder that goes with `div`.", "pure")
UDIV = define("udiv", "int same", "same", NONE, "The unsigned quotient.", "pure")
UREM = define("urem", "int same", "same", NONE, "The remainder that goes with `udiv`.", "pure")
SHL = define("shl", "int same", "same", NONE, "Shifts left. Shifting by the width or more gives poison.", "pure")
LSHR = define("lshr", "int same", "same", NONE, "Shifts right, and fills with zeros.", "pure")
ASHR = define("ashr", "int same", "same", NONE, "Shifts right, and fills with the sign.", "pure")
AND = define("and", "int same", "same", NONE, "Bitwise and.", "pure")
OR = define("or", "int same", "same", NONE, "Bitwise or.", "pure")
XOR = define("xor", "int same", "same", NONE, "Bitwise exclusive or.", "pure")
CMP = define("cmp", "any same", "i1", USER, "Compares integers or pointers; `u` is unsigned.", "pure",
             variants="eq ne lt le gt ge ult ule ugt uge")
FADD = define("fadd", "float same", "same", NONE, "The floating-point sum.", "pure")
FSUB = define("fsub", "float same", "same", NONE, "The floating-point difference.", "pure")
FMUL = define("fmul", "float same", "same", NONE, "The floating-point product.", "pure")
FDIV = define("fdiv", "float same", "same", NONE, "The floating-point quotient.", "pure")
FREM = define("frem", "float same", "same", NONE, "The remainder, as C's `fmod` gives it.", "pure")
FNEG = define("fneg", "float", "same", NONE, "The opposite sign.", "pure")
FCMP = define("fcmp", "float same", "i1", NONE, "Compares floats; `u` is also true of a NaN, and `o` is not.", "pure",
              variants="oeq one olt ole ogt oge ord ueq une ult ule ugt uge uno true false")
FREEZE = define("freeze", "any", "same", USER, "Its operand, or some fixed value if that is undefined.", "pure")
SELECT = define("select", "bool any same", "same", NONE, "The second operand or the third.", "pure")
CAST = define("cast", "any", "stated", NONE, "The same bits as another type.", "pure")
CONVERT = define("convert", "any", "stated", USER, "Changes a value's width or representation.", "pure",
                 variants="zext sext trunc fpext fptrunc sitofp uitofp fptosi fptoui "
                          "ptrtoint ptrtoaddr inttoptr addrspacecast")
TRAP_IF = define("trap_if", "bool", "", NONE, "Stops the program if true, with `[cause=...]`.")
PRINT = define("print", "any", "", NONE, "Writes a number, a truth value or a string, and a newline.")

# Calls and exceptions
CALL = define("call", "callee any*", "callee", OPAQUE, "Calls a function.")
PARTIAL_APPLY = define("partial_apply", "callee any*", "closure", USER,
                       "A closure, which owns these values and passes them as the last arguments.")
SPECIALIZE = define("specialize", "callee", "closure", NONE, "A generic function at the given types.", "pure")
LANDING_PAD = define("landing_pad", "any*", "stated", NONE, "Receives an exception.", "pad")
CLEANUP_PAD = define("cleanup_pad", "token any*", "token", USER, "Opens a funclet that cleans up.", "pad")
CATCH_PAD = define("catch_pad", "token any*", "token", USER, "Opens a funclet that catches.", "pad")

# Imported instructions that no pass looks inside
OTHER = define("other", "any*", "stated", USER, "An imported instruction, named by its variant.",
               variants="*")
PAYLOAD = define("payload", "", "stated", NONE, "What an imported terminator hands to this block.", "pad symbolic")
DEBUG = define("debug", "any*", "", NONE, "Tells a debugger where a variable is. It is not a use.")

# Terminators
BR = define("br", "", "", NONE, "Jumps.", edges=1)
COND_BR = define("cond_br", "bool", "", NONE, "Jumps to the first block if true, else the second.", edges=2)
SWITCH = define("switch", "int same*", "", NONE, "Jumps to a case, or to the first block.", edges=MANY)
SWITCH_ENUM = define("switch_enum", "any", "", USER, "Jumps on an enum, or one in memory: an edge a case.", edges=MANY)
CAST_BR = define("cast_br", "any", "named", USER, "A checked cast; the second edge is for failure.",
                 "typed symbolic", 2)
METHOD_BR = define("method_br", "ref", "named", USER, "Looks up a method; the second edge is for none.",
                   "typed symbolic", 2)
RET = define("ret", "any?", "", NONE, "Returns.", edges=0)
UNREACHABLE = define("unreachable", "", "", NONE, "Control never gets here.", edges=0)
INVOKE = define("invoke", "callee any*", "callee", OPAQUE,
                "Calls, then goes to the first block, or to the second if the callee throws.", edges=2)
THROW = define("throw", "any", "", USER, "Leaves a function that `throws`, with an error.", edges=0)
RESUME = define("resume", "any", "", USER, "Passes an exception on to the caller.", edges=0)
CATCH_SWITCH = define("catch_switch", "token", "token", NONE,
                      "Picks a `catch_pad`. With `[unwinds]`, the first edge is for no match.", "pad", MANY)
CATCH_RET = define("catch_ret", "token", "", NONE, "Leaves a catching funclet.", edges=1)
CLEANUP_RET = define("cleanup_ret", "token", "", NONE, "Ends a cleanup and goes on unwinding.", edges=MANY)
INDIRECT_BR = define("indirect_br", "addr", "", NONE, "Jumps to a block's address.", edges=MANY)
ASM_BR = define("asm_br", "callee any*", "callee", USER, "Assembly code that may jump.", edges=MANY)
OTHER_BR = define("other_br", "any*", "", OPAQUE, "An imported terminator, named by its variant.", "symbolic",
                  MANY, "*")
# fmt: on

CALLS = frozenset({CALL, INVOKE, ASM_BR})
APPLICATIONS = CALLS | {PARTIAL_APPLY}  # Written `@f(arguments)`.
EXITS = frozenset({RET, THROW, RESUME})
ALLOCATIONS = frozenset({ALLOC_OBJECT, ALLOC_BOX, ALLOC_ARRAY, PARTIAL_APPLY})
_ALSO_COUNTING = {COPY_VALUE, DESTROY_VALUE, COPY_ADDR, DESTROY_ADDR, UNOWNED_RETAIN, UNOWNED_RELEASE, RETAIN_UNOWNED}


def is_counting(opcode: Opcode) -> bool:
    """Whether it costs a call into the runtime. The two markers only restrain the optimizer."""
    return opcode in _ALSO_COUNTING or ("runtime" in opcode.traits and opcode not in (KEEP_ALIVE, KEEP_RESULT))
