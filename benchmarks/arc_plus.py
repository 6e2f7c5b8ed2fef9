"""`arc-plus` beside opt-19, judged by native runs: the calls that each leaves to execute, and what each breaks.

uv run python -m benchmarks.arc_plus plain 1 20        # objc_programs.py, seeds 1 to 20
uv run python -m benchmarks.arc_plus O1 1 20           # objc_wide.py, in one of its builds
uv run python -m benchmarks.arc_plus owners 1 40       # owner_programs.py
"""

import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import compilerlab as cl
from tests.oracle import objc_programs, objc_wide, owner_programs, run_native

FUNCTIONS = 500  # To a seed.


def measure(text: str) -> Counter:
    with tempfile.TemporaryDirectory() as folder:
        clang, llvm, ours = (Path(folder, f"{name}.ll") for name in ("clang", "llvm", "ours"))
        clang.write_text(text)
        subprocess.run(["opt-19", "-S", "-passes=objc-arc", clang, "-o", llvm], check=True)
        cl.save(cl.optimize(cl.load(clang), "arc-plus"), ours)
        runs = {path.stem: run_native.execute(path) for path in (clang, llvm, ours)}
    totals = Counter({f"calls {name}": sum(run.calls for run in found) for name, found in runs.items()})
    totals["unsafe runs of the original"] = sum(run.verdict != "ok" for run in runs["clang"])
    for name in ("llvm", "ours"):
        broken = run_native.broken(runs["clang"], runs[name])
        totals[f"broken by {name}"] = len(broken)
        if broken and name == "ours":
            print(broken, flush=True)
    return totals


def main(build: str, first: str, last: str) -> None:
    totals = Counter()
    for seed in range(int(first), int(last) + 1):
        if build == "plain":
            totals.update(measure(objc_programs.module(seed, FUNCTIONS)))
        elif build == "owners":
            totals.update(measure(owner_programs.module(seed, FUNCTIONS)))
        else:
            totals.update(measure(objc_wide.module(seed, FUNCTIONS, build)))
    print(dict(totals))
    print(f"arc-plus executes {totals['calls ours'] / totals['calls llvm']:.3f} of LLVM's calls")


if __name__ == "__main__":
    main(*sys.argv[1:])
