"""`arc-plus` and the checker, against opt-19 and against native runs.

uv run python -m benchmarks.checking optimizer 1 20   # seeds 1 to 20
uv run python -m benchmarks.checking mutants 1 3
"""

import gc
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import compilerlab as cl
from compilerlab.checker.reports import explore
from tests.oracle import objc_programs, run_native


def delete_a_pair(function: cl.ir.Function, rng: random.Random) -> None:
    """Any retain and any release of one value, whether or not they belong together."""
    calls = {name: [i for i in function.instructions() if i.opcode.name == name] for name in ("retain", "release")}
    pairs = [(a, b) for a in calls["retain"] for b in calls["release"] if a.operands == b.operands]
    for call in rng.choice(pairs) if pairs else ():
        call.replace_uses(call.operands[0])
        call.erase()


def judge(seed: int, passes, functions: int, totals: Counter, seconds: list[float]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        before, after, llvm = (Path(folder, f"{name}.ll") for name in ("before", "after", "llvm"))
        before.write_text(objc_programs.module(seed, functions))
        subprocess.run(["opt-19", "-S", "-passes=objc-arc", before, "-o", llvm], check=True)
        module = cl.load(before)
        cl.save(rewritten := cl.optimize(module, passes), after)
        runs = {path.stem: run_native.execute(path) for path in (before, after, llvm)}
    totals.update({f"calls {name}": sum(run.calls for run in found) for name, found in runs.items()})
    broken = run_native.broken(runs["before"], runs["after"])
    for function in module:
        start = time.process_time()
        outcome = explore(function, rewritten[function.name])
        seconds.append(time.process_time() - start)
        totals[outcome.verdict] += 1
        totals["broken natively"] += function.name in broken
        if function.name in broken and outcome.verdict != "counterexample":
            totals["broken but not flagged"] += 1
            print(seed, function.name, broken[function.name], outcome, flush=True)
        elif passes == "arc-plus" and outcome.counterexample:
            print(seed, function.name, outcome, flush=True)


def main(what: str, first: str, last: str) -> None:
    gc.set_threshold(200_000)
    totals, seconds, rng = Counter(), [], random.Random(0)
    passes = "arc-plus" if what == "optimizer" else lambda function: delete_a_pair(function, rng)
    for seed in range(int(first), int(last) + 1):
        judge(seed, passes, 500, totals, seconds)
    print(dict(totals))
    if what == "optimizer":
        print(f"{1 - totals['calls after'] / totals['calls llvm']:.1%} fewer calls executed than after opt-19")
    print(f"median {statistics.median(seconds):.3f} s, longest {max(seconds):.1f} s of CPU for a function")


if __name__ == "__main__":
    main(*sys.argv[1:])
