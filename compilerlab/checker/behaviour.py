"""What the world can see of a version, and how two versions differ in that."""

from typing import Any, NamedTuple

from compilerlab.checker.sides import Side
from compilerlab.checker.unknowns import Unknown
from compilerlab.ir.instructions import Instruction
from compilerlab.runtime.values import UNDEF, Address, Record, Ref, show


class Finding(NamedTuple):
    """What the new version did wrong. It counts only if the original then finishes safely."""

    kind: str
    message: str
    subject: Ref | None = None
    at: Instruction | None = None
    unknowns: tuple[Any, ...] = ()  # Two numbers that must be shown to differ.


def difference(before: Side, after: Side) -> Finding | None:
    """Both versions have stopped, at a call, a `print` or their end. An `undef` may become anything."""
    old, new = _behaviour(before), _behaviour(after)
    pairs = [(a, b) for a, b in zip(old, new, strict=False) if a != b and a is not UNDEF]
    is_alike = len(old) == len(new)
    if is_alike and not pairs:
        return None
    kind = "other calls" if before.machine.request or after.machine.request else "other result"
    message = f"the new version {_describe(after)}, where the original {_describe(before)}"
    is_symbolic = is_alike and all(map(_may_be_equal, pairs))
    return Finding(kind, message, None, after.machine.at, pairs[0] if is_symbolic else ())


def _may_be_equal(pair: tuple[Any, Any]) -> bool:
    return all(isinstance(value, (int, Unknown)) for value in pair) and any(isinstance(v, Unknown) for v in pair)


def _behaviour(side: Side) -> list[Any]:
    """All that the world can see of a version where it has stopped, as a flat list."""
    machine, seen = side.machine, list[Any]()
    if request := machine.request:
        pending = ["calls", request.callee, *request.arguments]
    else:
        pending = ["returns", machine.result] if machine.error is None else ["throws", machine.error]
    for address, value in sorted(side.written.items(), key=repr) if not request or request.callee else ():
        pending += [address, value]
    visited = set()
    for value in pending:
        base = value.base if isinstance(value, Address) else value
        if isinstance(value, Record):
            seen.append(value.case)
            pending += value.parts
        elif isinstance(base, Ref) and not side.is_outside(base):
            seen.append(base.label if base.kind == "object" else base.kind)
            cells = machine.heap.cells.get(base, {}) if base not in visited and base.kind != "closure" else {}
            pending += [cells[cell] for cell in sorted(cells, key=repr)]
            visited.add(base)
        else:
            seen.append(value)
    return seen


def _describe(side: Side) -> str:
    machine, request = side.machine, side.machine.request
    stores = "".join(f"stores {show(value)} in {address} and " for address, value in list(side.written.items())[:3])
    if request:
        listed = ", ".join(value if isinstance(value, str) else show(value) for value in request.arguments)
        return f"{stores}calls {request.callee}({listed})" if request.callee else f"prints {listed}"
    if machine.error is not None:
        return f"{stores}throws {show(machine.error)}"
    is_void = machine.at and not machine.at.operands
    return f"{stores}returns{'' if is_void else f' {show(machine.result)}'}"
