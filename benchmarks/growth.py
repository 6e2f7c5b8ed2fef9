"""What ten times the input costs each pass, on inputs that give it ten times the work.

uv run python -m benchmarks.growth [PASS ...]

Only the pass is timed: reading, copying and verifying are linear, and would flatter it.
"""

import gc
import statistics
import sys
import time
import tracemalloc

from compilerlab.collector import collecting_rarely
from compilerlab.ir import Cloner
from compilerlab.passes.pipeline import resolve, run_passes
from compilerlab.tracing import Narrator
from tests.oracle.shapes import WORKLOADS

TURNS = 7


def seconds(module, passes, repeats):
    """The CPU time of one run, on a fresh copy."""
    copies = [Cloner().clone_module(module) for _ in range(repeats)]
    gc.collect()
    with collecting_rarely():
        start = time.process_time()
        for copy in copies:
            run_passes(copy, passes, lambda _: Narrator())
        return (time.process_time() - start) / repeats


def work_and_memory(workload, module, passes):
    copy = Cloner().clone_module(module)
    tracemalloc.start()
    run_passes(copy, passes, lambda _: Narrator())
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return workload.work(module, copy), peak


def measure(workload):
    passes, sizes = resolve(workload.passes), (workload.size, 10 * workload.size)
    small, large = map(workload.build, sizes)
    (little, low), (much, high) = (work_and_memory(workload, module, passes) for module in (small, large))
    if little < sizes[0] or much < sizes[1]:
        sys.exit(f"{workload.passes} did too little on {workload.shape}: {little} and {much}")
    # They take turns, and do as much work each, so that a slow spell of the machine falls on both.
    turns = [(seconds(small, passes, 10), seconds(large, passes, 1)) for _ in range(TURNS)]
    growth = statistics.median(long / short for short, long in turns)
    print(
        f"{workload.passes} on {workload.shape} {sizes[0]} to {sizes[1]}: work {little} to {much}; "
        f"{min(long for _, long in turns) * 1000:.0f} ms; time {growth:.1f} (at most 13), memory {high / low:.1f}"
    )


if __name__ == "__main__":
    for workload in WORKLOADS:
        if workload.passes in (sys.argv[1:] or [workload.passes]):
            measure(workload)
