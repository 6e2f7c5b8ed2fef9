"""The checker's verdicts on arithmetic and memory, against trying every input and against LLVM's own passes.

uv run python -m benchmarks.verdicts pairs 1 5000   # seeds 1 to 5000
uv run python -m benchmarks.verdicts llvm 1 100
"""

import sys
from collections import Counter

import compilerlab as cl
from compilerlab.checker import search
from tests.oracle import c_programs, compare, small_pairs

PIPELINES = ["instcombine<no-verify-fixpoint>", "gvn", "sccp", "sccp,instcombine<no-verify-fixpoint>,gvn"]


def pairs(seed: int, totals: Counter) -> None:
    before, after, right = small_pairs.pair(seed)
    outcome = cl.check(cl.parse_llvm(before), cl.parse_llvm(after))["f"]
    totals[right if outcome.verdict == right else "not as trying every input"] += 1
    if outcome.verdict != right:
        print(f"seed {seed} should be {right}, but is {outcome}", flush=True)


def llvm(seed: int, totals: Counter) -> None:
    """Every other program has its variables in registers first."""
    before = c_programs.compiled(c_programs.program(seed), "-O1 -Xclang -disable-llvm-passes")
    before = compare.capture(["opt-19", "-S", f"-passes={'sroa' if seed % 2 else 'verify'}"], before)
    after = compare.capture(["opt-19", "-S", f"-passes={PIPELINES[seed // 2 % len(PIPELINES)]}"], before)
    for name, outcome in cl.check(cl.parse_llvm(before), cl.parse_llvm(after)).items():
        totals["unchanged" if "unchanged" in outcome.reason else outcome.verdict] += 1
        if outcome.verdict != "ok":
            print(f"seed {seed}, @{name}: {outcome}", flush=True)


if __name__ == "__main__":
    what, first, last = sys.argv[1:]
    counts: Counter = Counter()
    if what == "llvm":
        search.MAX_WORK = 100_000  # Many functions with a small budget find more faults than a few with a large one.
    for number in range(int(first), int(last) + 1):
        {"pairs": pairs, "llvm": llvm}[what](number, counts)
    print(dict(counts))
