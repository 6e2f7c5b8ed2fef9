"""Random pairs of small functions on `i8`, with the verdict that trying every input gives.

The functions are run here on arrays of all inputs at once, by LLVM's LangRef, and with none of compilerlab's code.
"""

import random
from typing import NamedTuple

import numpy as np

FLAGS = {"add": "nsw nuw", "sub": "nsw nuw", "mul": "nsw nuw", "shl": "nsw nuw", "or": "disjoint", "and": "", "xor": ""}
FLAGS |= {"lshr": "exact", "ashr": "exact", "sdiv": "exact", "udiv": "exact", "srem": "", "urem": ""}
PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
CONSTANTS = [0, 1, 1, 2, 2, 3, 4, 7, 8, 16, 64, 127, -128, -1, -1, -2]


class Line(NamedTuple):
    """`kind` is an opcode, or "select" or "guard", which compare the first two operands and then use the others.

    A guard leaves the function with its third operand, or goes on with its fourth.
    """

    kind: str
    words: tuple[str, ...]
    operands: tuple


def random_operand(rng, line_number):
    names = ["%x", "%y", *(f"%v{n}" for n in range(line_number))]
    return rng.choice(CONSTANTS) if rng.random() < 0.35 else rng.choice([*names, names[-1]])


def random_line(rng, number):
    kind = rng.choice([*FLAGS, "select", "select", "guard", "guard"])
    if kind not in FLAGS:
        return Line(kind, (rng.choice(PREDICATES),), tuple(random_operand(rng, number) for _ in range(4)))
    flags = tuple(flag for flag in FLAGS[kind].split() if rng.random() < 0.25)
    return Line(kind, flags, (random_operand(rng, number), random_operand(rng, number)))


def rewritten(rng, lines):
    """A change that is often right, and often nearly so."""
    number = rng.randrange(len(lines))
    kind, words, operands = line = lines[number]
    a, b, *arms = operands
    options = [random_line(rng, number), line._replace(operands=(b, a, *arms))]
    options.append(line._replace(operands=(a, random_operand(rng, number), *arms)))
    if arms:
        other = (rng.choice(PREDICATES),)
        options += [Line(kind, other, (b, a, *arms)), Line(kind, other, (a, b, *arms[::-1]))]
    else:
        options += [line._replace(words=()), line._replace(words=tuple(FLAGS[kind].split()[:1]))]
        options.append(Line(rng.choice(list(FLAGS)), (), operands))
    if b in (2, 4, 8, 16, 64) and (shift := {"mul": "shl", "udiv": "lshr", "sdiv": "ashr"}.get(kind)):
        options += [Line(shift, words, (a, b.bit_length() - 1))] * 4
    changed = [*lines[:number], rng.choice(options), *lines[number + 1 :]]
    if number and rng.random() < 0.2 and f"%v{number - 1}" not in changed[number].operands:  # Move it up, as it is.
        names = {f"%v{number - 1}": f"%v{number}", f"%v{number}": f"%v{number - 1}"}
        changed[number - 1 : number + 1] = changed[number], changed[number - 1]
        changed = [line._replace(operands=tuple(names.get(v, v) for v in line.operands)) for line in changed]
    return changed


def text(lines):
    body = []
    for n, (kind, words, (a, b, *arms)) in enumerate(lines):
        if not arms:
            body.append(f"%v{n} = {' '.join([kind, *words])} i8 {a}, {b}")
            continue
        body.append(f"%c{n} = icmp {words[0]} i8 {a}, {b}")
        if kind == "select":
            body.append(f"%v{n} = select i1 %c{n}, i8 {arms[0]}, i8 {arms[1]}")
        else:
            body += [f"br i1 %c{n}, label %out{n}, label %on{n}", f"out{n}:", f"ret i8 {arms[0]}"]
            body += [f"on{n}:", f"%v{n} = add i8 {arms[1]}, 0"]
    return "define i8 @f(i8 %x, i8 %y) {\n" + "\n".join(body) + f"\nret i8 %v{len(lines) - 1}\n}}\n"


def signed(values):
    return ((values + 128) & 255) - 128


def holds(predicate, a, b):
    if predicate[0] == "u":
        a, b = a & 255, b & 255
    return getattr(a, f"__{predicate[-2:]}__")(b)


def binary(kind, flags, a, b):
    """The result, where it is poison, and where the instruction is undefined."""
    ua, ub, never = a & 255, b & 255, np.zeros(a.shape, bool)
    places, divisor, unsigned_divisor = np.minimum(ub, 7), np.where(b == 0, 1, b), np.maximum(ub, 1)
    towards_zero = np.sign(a) * np.sign(divisor) * (abs(a) // abs(divisor))
    exact, exact_unsigned = {
        "add": lambda: (a + b, ua + ub),
        "sub": lambda: (a - b, ua - ub),
        "mul": lambda: (a * b, ua * ub),
        "shl": lambda: (a << places, ua << places),
        "and": lambda: (a & b, None),
        "or": lambda: (a | b, None),
        "xor": lambda: (a ^ b, None),
        "lshr": lambda: (ua >> places, None),
        "ashr": lambda: (a >> places, None),
        "sdiv": lambda: (towards_zero, None),
        "srem": lambda: (a - towards_zero * divisor, None),
        "udiv": lambda: (ua // unsigned_divisor, None),
        "urem": lambda: (ua % unsigned_divisor, None),
    }[kind]()
    poison = ub > 7 if "sh" in kind else never
    if "nsw" in flags:
        poison = poison | (exact != signed(exact))
    if "nuw" in flags:
        poison = poison | (exact_unsigned != exact_unsigned & 255)
    if "disjoint" in flags:
        poison = poison | (ua & ub != 0)
    if "exact" in flags:
        lost = {"sdiv": a % divisor, "udiv": ua % unsigned_divisor}.get(kind, ua & ((1 << places) - 1))
        poison = poison | (lost != 0)
    undefined = b == 0 if kind[1:] in ("div", "rem") else never
    if kind in ("sdiv", "srem"):
        undefined = undefined | ((a == -128) & (b == -1))
    return signed(exact), poison, undefined


def run(lines):
    """For every input: the result, whether it is poison, and whether the run is undefined."""
    inputs = np.arange(65536, dtype=np.int32)
    never = np.zeros(inputs.shape, bool)
    values = {"%x": (signed(inputs), never), "%y": (signed(inputs >> 8), never)}
    result, is_poison, is_undefined, is_running = inputs * 0, never, never, ~never
    for n, (kind, words, operands) in enumerate(lines):
        (a, a_poison), (b, b_poison), *arms = (values.get(v) or (inputs * 0 + v, never) for v in operands)
        if not arms:
            value, poison, undefined = binary(kind, words, a, b)
            if kind[1:] in ("div", "rem"):
                undefined = undefined | b_poison | (a_poison & (b == -1) & (kind[0] == "s"))
            values[f"%v{n}"], is_undefined = (
                (value, poison | a_poison | b_poison),
                is_undefined | is_running & undefined,
            )
            continue
        (yes, yes_poison), (no, no_poison), condition = *arms, holds(words[0], a, b)
        if kind == "select":
            values[f"%v{n}"] = (
                np.where(condition, yes, no),
                a_poison | b_poison | np.where(condition, yes_poison, no_poison),
            )
            continue
        is_undefined, leaves = is_undefined | is_running & (a_poison | b_poison), is_running & condition
        result, is_poison = np.where(leaves, yes, result), np.where(leaves, yes_poison, is_poison)
        values[f"%v{n}"], is_running = arms[1], is_running & ~condition
    last, last_poison = values[f"%v{len(lines) - 1}"]
    return np.where(is_running, last, result), np.where(is_running, last_poison, is_poison), is_undefined


def pair(seed):
    """Two functions as LLVM IR, and the right verdict. The first is defined for at least one input."""
    rng = random.Random(seed)
    while True:
        before = [random_line(rng, number) for number in range(rng.randint(1, 5))]
        after = rewritten(rng, before)
        old, old_poison, old_undefined = run(before)
        if before != after and not old_undefined.all():
            break
    new, new_poison, new_undefined = run(after)
    is_wrong = ~old_undefined & (new_undefined | (~old_poison & (new_poison | (old != new))))
    return text(before), text(after), "counterexample" if is_wrong.any() else "ok"
