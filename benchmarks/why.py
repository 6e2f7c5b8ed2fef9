"""How long `compilerlab why` takes on a file of 2,000 lines, beside one plain build of it by Clang.

python -m benchmarks.why
"""

import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from compilerlab.clang.commands import OBJC_FLAGS
from compilerlab.compilers import CLANG
from tests.support import PROGRAMS

LINES = 2000
RUNS = 5


def long_file():
    """The class of idioms.m again and again. Nearly every line of it has counting calls."""
    head, _, feed = (PROGRAMS / "idioms.m").read_text().partition("@interface Feed")
    copies = -(-(LINES - head.count("\n")) // feed.count("\n"))
    return head + "".join(re.sub(r"\bFeed\b", f"Feed{number}", "@interface Feed" + feed) for number in range(copies))


def measure(command):
    """Seconds by the clock, and of CPU."""
    start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - start, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "long.m")
        path.write_text(long_file())
        commands = {
            "clang": [*CLANG.command(), *OBJC_FLAGS, "-S", "-emit-llvm", "-o", "-", path],
            "why": [sys.executable, "-m", "compilerlab", "why", path],
        }
        for name, command in commands.items():
            clock, cpu = map(statistics.median, zip(*(measure(command) for _ in range(RUNS)), strict=True))
            print(f"{name:6} {clock:5.2f} s by the clock, {cpu:5.2f} s of CPU")


if __name__ == "__main__":
    main()
