"""The arms of `?:`, `&&` and `||`, whose temporaries outlive the arm that made them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from compilerlab.cleanups.emitter import Point
from compilerlab.cleanups.entries import Arm, State
from compilerlab.cleanups.stack import CleanupStack
from compilerlab.ir.functions import Block
from compilerlab.ir.values import Argument, Value


class Branch(NamedTuple):
    block: Block
    emit: Callable[[], Value | None]  # Gives the arm's value, which must have no cleanup.


def merge_arms(stack: CleanupStack, fork: Point, branches: Sequence[Branch], name: str) -> Value | None:
    """Emit each arm, and go on at their join. `fork` is a place that every path passed before it chose."""
    emitter, join = stack.emitter, stack.emitter.new_block(name)
    arms, result = [], None
    with stack.restoring() as save:
        for block, emit in branches:
            if not block.branches:  # The condition was a constant.
                continue
            older = set(stack.entries)
            emitter.start(block)
            value = emit()
            if value and not result:
                result = join.add_argument(Argument(value.type, "value"))
            made = [entry for entry in stack.entries if entry not in older]
            arms.append(Arm(emitter.jump(join, [value] if value else []), made))
            # An error thrown in the next arm must not end what this one made.
            for entry in made:
                if entry.state is not State.DEAD:
                    save(entry, State.DORMANT)
        emitter.start(join)
    stack.make_conditional(fork, arms, join)
    return result
