"""Runs the phases of `arc-plus` in rounds, since a release that goes was a threat to other pairs."""

from collections.abc import Callable, Iterator
from functools import partial

from compilerlab.analysis.orders import postorder, unreachable_blocks
from compilerlab.ir.functions import Function, Module
from compilerlab.ir.surgery import erase_blocks
from compilerlab.passes.arc_plus import events, pairs, pools, single_calls
from compilerlab.passes.arc_plus.callees import Callees, callees_of
from compilerlab.passes.arc_plus.editor import Editor
from compilerlab.tracing import Narrator

MAX_ROUNDS = 8

_PHASES = {
    "Single calls": (
        single_calls.missing_weak_slots,
        single_calls.known_weak_loads,
        single_calls.unread_weak_slots,
        single_calls.idle_calls,
        single_calls.inlined_handshakes,
    ),
    "Pairs": (pairs.retain_then_release, pairs.release_then_retain),
    "Pools": (pools.passed_on_results, pools.repeated_autoreleases, pools.empty_pools),
}


def arc_plus(function: Function, narrator: Narrator | None = None) -> None:
    """Optimize a function in place.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%x: ptr) {\\n retain %x\\n release %x\\n ret\\n}")["f"]
    >>> arc_plus(f)
    >>> f.entry.start.opcode.name
    'ret'
    """
    _optimize(function, narrator or Narrator(), Callees())


def over_module(module: Module) -> Iterator[tuple[Function, Callable[[Function, Narrator], None]]]:
    """Callees go first: one that has lost its last release is no threat to its callers."""
    rewrite = partial(_optimize, callees=Callees())
    for function in postorder(module, callees_of):
        yield function, rewrite


def _optimize(function: Function, narrator: Narrator, callees: Callees) -> None:
    dead = unreachable_blocks(function)
    editor = Editor(function, narrator, callees)
    if dead and "labels_taken" in function.attrs:
        editor.report(events.UnreachableKept(dead))
        return
    if dead:  # Its paths would count against every region that they join.
        erase_blocks(dead)
        editor.report(events.UnreachableDeleted(dead))
    for _ in range(MAX_ROUNDS):
        deleted = editor.deleted
        editor.markers.update(dict.fromkeys(editor.markers, False))
        for name, rewrites in _PHASES.items():
            narrator.begin(name)
            for rewrite in rewrites:
                rewrite(editor)
        if editor.deleted == deleted:
            break
    # A marker that has kept a pair stays, or a later pass would delete that pair.
    for marker, is_needed in editor.markers.items():
        if not is_needed:
            marker.erase()
    editor.report(events.Finished(function))
    narrator.statistics["runtime calls deleted"] += editor.deleted
