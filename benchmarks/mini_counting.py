"""How many counting operations `arc` saves on generated Mini programs. Each run must print what its twin in C does.

uv run python -m benchmarks.mini_counting
"""

from collections import Counter

import compilerlab as cl
from tests.oracle import mini_programs


def main() -> None:
    totals = Counter()
    for seed in range(1, 21):
        source, expected = mini_programs.twins(seed, 30)
        for cleanups in ("inline", "shared"):
            module = cl.compile(source, cleanups)
            for passes in ("", "arc"):
                run = cl.run(cl.optimize(module, passes))
                assert (run.output, run.faults) == (expected, []), (seed, cleanups, passes)
                totals[cleanups, passes] += run.counting
    for cleanups in ("inline", "shared"):
        before, after = totals[cleanups, ""], totals[cleanups, "arc"]
        print(f"{cleanups}: {before:,} before, {after:,} after, {1 - after / before:.1%} fewer")


if __name__ == "__main__":
    main()
