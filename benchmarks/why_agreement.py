"""Whether `why` lists the calls that Clang's own output has, function by function, and on the same lines.

python -m benchmarks.why_agreement [FILE...]
"""

import sys
from collections import Counter
from itertools import product

import compilerlab as cl
from tests.oracle.counting_calls import differences
from tests.support import LESSONS, PROGRAMS

TARGET = "-target arm64-apple-macos13 -fobjc-arc -fblocks -w"


def main():
    paths = sys.argv[1:] or [PROGRAMS / "idioms.m", *sorted(LESSONS.glob("*.m")), *sorted(PROGRAMS.glob("apps/*.m*"))]
    totals = Counter()
    for path, level, debug in product(paths, ("-O1", "-O2", "-Os"), ("", "-g")):
        flags = f"{TARGET} {level} {debug}"
        report = cl.why(path, flags)
        if wrong := differences(report, path, flags):
            print(path, flags, wrong)
        totals.update(builds=1, functions=len({s.function for s in report}), calls=len(report), wrong=wrong.total())
        totals.update(survivor.kind for survivor in report)
    print(f"{len(paths)} files:", ", ".join(f"{count:,} {what}" for what, count in totals.items()))


if __name__ == "__main__":
    main()
